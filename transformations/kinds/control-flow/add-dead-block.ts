import { branch, selectionMerge } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { canBeCut, endsInPlainBranch } from '../../shared/graph/branch-rules.ts';
import { guardedBranch } from '../../shared/graph/dead-edges.ts';
import { canMergeAtSuccessor, endWithBranch } from '../../shared/graph/enabling-steps.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { leavesConstructAround } from '../../shared/graph/structured-exits.ts';

/**
 * Turns an OpBranch into a selection on a constant, whose untaken side is a new block that is known to be dead.
 * The old successor becomes the merge block. With `freshMergeId` a new block does, so any successor will do.
 * With `withoutMerge` no selection is opened, as the branch already leaves a construct.
 *
 * Meaning is preserved: the constant always picks the old path.
 */
export const addDeadBlock = defineTransformation({
  kind: 'add_dead_block',
  summary: 'Adds a block behind a condition that never holds.',
  weight: 10,
  freshIds: ({ freshId, freshMergeId = 0 }) => [freshId, freshMergeId],

  check(context, { freshId, existingBlock, conditionValue, freshMergeId, withoutMerge }) {
    const { module } = context;
    if (!module.areFresh(freshMergeId ? [freshId, freshMergeId] : [freshId])) return refuse('id-in-use');
    const condition = findBoolConstant(context, conditionValue);
    if (!condition) return refuse('no-such-constant');
    const block = module.block(existingBlock);
    if (!block?.isReachable) return refuse('no-such-reachable-block');
    if (!endsInPlainBranch(block)) return refuse('not-a-plain-branch');
    if (withoutMerge) {
      if (freshMergeId || !leavesConstructAround(block, block.successors[0]))
        return refuse('branch-leaves-no-construct');
    } else if (!freshMergeId) {
      if (!canMergeAtSuccessor(block)) return refuse('successor-cannot-merge');
      const firstValues = block.successors[0].phis.map(({ operands }) => module.definition(operands[0]));
      if (firstValues.some((value) => value?.block?.dominates(block) === false)) return refuse('breaks-dominance');
    }
    return accept({ block, condition });
  },

  apply({ edit, facts }, { block, condition }, { freshId, conditionValue, freshMergeId, withoutMerge }) {
    if (freshMergeId) {
      const merge = edit.splitBefore(block.terminator, freshMergeId);
      edit.append(block, branch(freshMergeId));
      if (facts.isDead(block)) facts.markDead(merge);
    }
    const [next] = block.successors;
    const dead = edit.insertBlockAfter(block, freshId);
    edit.append(dead, branch(next.id));
    if (!withoutMerge) edit.insertBefore(block.terminator, selectionMerge(next.id));
    const { operands } = guardedBranch(condition, conditionValue, next.id, freshId);
    edit.rewrite(block.terminator, Op.BranchConditional, operands);
    for (const phi of next.phis) {
      edit.appendOperands(phi, withoutMerge ? phiValueFrom(phi, block.id) : phi.operands[0], freshId);
    }
    facts.markDead(dead);
  },

  propose(proposer) {
    const { sites, choose, supply, fresh, portable } = proposer;
    const block = sites.block(canBeCut);
    if (!block) return undefined;
    const isAwkward = endsInPlainBranch(block) && !canMergeAtSuccessor(block);
    const widens = isAwkward && !portable && choose.chance(0.7);
    if (!widens && !endWithBranch(proposer, block, isAwkward)) return undefined;
    const withoutMerge = widens && leavesConstructAround(block, block.successors[0]) && choose.chance();
    const conditionValue = choose.chance();
    supply.bool(conditionValue);
    const freshMergeId = widens && !withoutMerge ? fresh() : 0;
    return { freshId: fresh(), existingBlock: block.id, conditionValue, freshMergeId, withoutMerge };
  },

  followUp({ recommend }, { freshId }) {
    recommend(['replace_branch_from_dead_block_with_exit', 'function_call', 'store', 'load'], freshId);
  },
});
