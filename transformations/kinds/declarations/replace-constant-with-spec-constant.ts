import { isSpecConstant } from '../../../spirv/opcodes.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { applyRespelling, checkRespelling, drawRespelling } from '../../shared/values/equal-constants.ts';
import { supplySpecConstant } from '../../shared/values/spec-constant-trees.ts';

/**
 * Replaces one use of a constant by a tree of specialisation constants. None of them has
 * a SpecId, so a pipeline cannot override any, and the tree is checked to give the same bits.
 */
export const replaceConstantWithSpecConstant = defineTransformation({
  kind: 'replace_constant_with_spec_constant',
  summary: 'Replaces a use of a constant by an equal tree of specialisation constants.',
  weight: 6,
  freshIds: () => [],

  check: (context, message) =>
    isSpecConstant(context.module.opcodeOf(message.replacementId))
      ? checkRespelling(context, message)
      : refuse('not-a-spec-constant'),

  apply: applyRespelling,

  propose: (proposer) =>
    drawRespelling(
      proposer,
      () => true,
      (type, words) => supplySpecConstant(proposer, type, words, proposer.choose.below(3)),
    ),
});
