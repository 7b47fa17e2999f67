import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';

const MAX_SUM = 0xffffffff;

/** Gives an OpBranchConditional new weights. Meaning is preserved: they are only a hint. */
export const adjustBranchWeights = defineTransformation({
  kind: 'adjust_branch_weights',
  summary: 'Sets the weights of a conditional branch.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { instructionDescriptor, branchWeights: { first, second } }) {
    const branch = locate(module, instructionDescriptor);
    if (branch?.opcode !== Op.BranchConditional) return refuse('not-a-conditional-branch');
    return accept(branch, (first + second === 0 || first + second > MAX_SUM) && 'weights-out-of-range');
  },

  apply({ edit }, branch, { branchWeights: { first, second } }) {
    edit.setOperands(branch, [...branch.operands.slice(0, 3), first, second]);
  },

  propose({ sites, choose }) {
    const branch = sites.withOpcode([Op.BranchConditional]);
    if (!branch) return undefined;
    const sum = choose.oneOf([1, 100, MAX_SUM]);
    const first = Math.round(choose.fraction() * sum);
    return { instructionDescriptor: descriptorOf(branch), branchWeights: { first, second: sum - first } };
  },
});
