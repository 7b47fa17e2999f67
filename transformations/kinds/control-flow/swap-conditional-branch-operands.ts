import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';

/**
 * Negates the condition of an OpBranchConditional and swaps its targets and their weights.
 *
 * Meaning is preserved: the two changes cancel.
 */
export const swapConditionalBranchOperands = defineTransformation({
  kind: 'swap_conditional_branch_operands',
  summary: 'Negates the condition of a branch and swaps its targets.',
  weight: 4,
  freshIds: freshIdOf,

  check({ module }, { instructionDescriptor, freshId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const branch = locate(module, instructionDescriptor);
    return branch?.opcode === Op.BranchConditional ? accept(branch) : refuse('not-a-conditional-branch');
  },

  apply({ module, edit }, branch, { freshId }) {
    const [condition, whenTrue, whenFalse, ...weights] = branch.operands;
    edit.insertBefore(branch.block.end, value(Op.LogicalNot, module.typeOf(condition), freshId, condition));
    edit.setOperands(branch, [freshId, whenFalse, whenTrue, ...weights.reverse()]);
  },

  propose({ sites, fresh }) {
    const branch = sites.withOpcode([Op.BranchConditional]);
    return branch && { instructionDescriptor: descriptorOf(branch), freshId: fresh() };
  },
});
