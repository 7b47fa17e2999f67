import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';

const COMMUTATIVE = [
  Op.IAdd,
  Op.FAdd,
  Op.IMul,
  Op.FMul,
  Op.Dot,
  Op.IAddCarry,
  Op.UMulExtended,
  Op.SMulExtended,
  Op.BitwiseOr,
  Op.BitwiseXor,
  Op.BitwiseAnd,
  Op.Ordered,
  Op.Unordered,
  Op.LogicalEqual,
  Op.LogicalNotEqual,
  Op.LogicalOr,
  Op.LogicalAnd,
  Op.IEqual,
  Op.INotEqual,
  Op.FOrdEqual,
  Op.FUnordEqual,
  Op.FOrdNotEqual,
  Op.FUnordNotEqual,
  Op.PtrEqual,
  Op.PtrNotEqual,
];

/** Swaps the operands of an operation whose result does not depend on their order. */
export const swapCommutableOperands = defineTransformation({
  kind: 'swap_commutable_operands',
  summary: 'Swaps the operands of a commutative operation.',
  weight: 3,
  freshIds: () => [],

  check({ module }, { instructionDescriptor }) {
    const instruction = locate(module, instructionDescriptor);
    if (!instruction) return refuse('no-such-instruction');
    return COMMUTATIVE.includes(instruction.opcode) ? accept(instruction) : refuse('not-commutative');
  },

  apply({ edit }, instruction) {
    edit.setOperands(instruction, instruction.operands.toReversed());
  },

  propose({ sites }) {
    const instruction = sites.withOpcode(COMMUTATIVE, ({ operands }) => operands[0] !== operands[1]);
    return instruction && { instructionDescriptor: descriptorOf(instruction) };
  },
});
