import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { opcodesFrom } from '../../../spirv/opcode-ranges.ts';
import { componentTypeOf, isScalarType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { drawUnexecutedInstruction } from './unexecuted-code.ts';

/** Opcodes that take the same operands and are defined for all of them, so that folding constants is safe. */
const FAMILIES: readonly (readonly Op[])[] = [
  [Op.IAdd, Op.ISub, Op.IMul, Op.BitwiseAnd, Op.BitwiseOr, Op.BitwiseXor],
  [Op.FAdd, Op.FSub, Op.FMul],
  opcodesFrom(Op.LogicalEqual, Op.LogicalAnd),
  opcodesFrom(Op.IEqual, Op.SLessThanEqual),
  opcodesFrom(Op.FOrdEqual, Op.FUnordGreaterThanEqual),
];

const familyOf = (opcode: Op): readonly Op[] | undefined => FAMILIES.find((family) => family.includes(opcode));

/**
 * Gives a binary operation in a dead block another opcode, and may swap its operands.
 *
 * Meaning is preserved: it never runs.
 */
export const mutateUnexecutedInstruction = defineTransformation({
  kind: 'mutate_unexecuted_instruction',
  summary: 'Changes the operation of an instruction that never runs.',
  weight: 5,
  needsPinnedInputs: true,
  freshIds: () => [],

  check({ module, facts }, { resultId, opcode }) {
    const at = placedDefinition(module, resultId);
    if (!at || !facts.isDead(at.block)) return refuse('not-in-a-dead-block');
    if (!familyOf(at.opcode)?.includes(opcode)) return refuse('not-a-like-opcode');
    // A cooperative matrix or vector has only some of a family's operations.
    if (!isScalarType(module, componentTypeOf(module, at.typeId))) return refuse('not-a-scalar-or-vector');
    // NoSignedWrap and its kin suit only some opcodes.
    return isDecorated(module, resultId) || facts.synonyms.hasAny(resultId) ? refuse('has-promises') : accept(at);
  },

  apply({ edit }, at, { opcode, swapsOperands }) {
    edit.rewrite(at, opcode, swapsOperands ? at.operands.toReversed() : at.operands);
  },

  propose(proposer) {
    const { choose } = proposer;
    const at = drawUnexecutedInstruction(proposer, ({ opcode }) => familyOf(opcode));
    const others = at && familyOf(at.opcode)?.filter((opcode) => opcode !== at.opcode);
    return others && { resultId: at.id, opcode: choose.oneOf(others), swapsOperands: choose.chance() };
  },
});
