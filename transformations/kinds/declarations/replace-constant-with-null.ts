import { Op } from '../../../spirv/enums.generated.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { applyRespelling, checkRespelling, drawRespelling } from '../../shared/values/equal-constants.ts';
import { supplyFixedConstant } from '../../shared/values/spec-constant-trees.ts';

/** Replaces one use of a constant by OpConstantNull, or by a composite with null parts, that has the same bits. */
export const replaceConstantWithNull = defineTransformation({
  kind: 'replace_constant_with_null',
  summary: 'Spells the zeros of a constant as OpConstantNull.',
  weight: 6,
  freshIds: () => [],

  check(context, message) {
    const opcode = context.module.opcodeOf(message.replacementId);
    if (opcode !== Op.ConstantNull && opcode !== Op.ConstantComposite) return refuse('not-a-null-constant');
    return message.replacementId === message.use.idOfInterest
      ? refuse('same-constant')
      : checkRespelling(context, message);
  },

  apply: applyRespelling,

  propose: (proposer) =>
    drawRespelling(
      proposer,
      (words) => (words.length > 2 ? words.includes(0) : words.every((word) => word === 0)),
      (type, words) => supplyFixedConstant(proposer, type, words, words.length > 1 ? 0.8 : 1),
    ),
});
