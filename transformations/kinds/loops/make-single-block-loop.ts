import { loopMerge } from '../../../spirv/build.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { guardedBranch } from '../../shared/graph/dead-edges.ts';
import { drawRegion, findRegion } from '../../shared/graph/regions.ts';

/**
 * Makes a block a loop that runs once and is its own continue target.
 *
 * Meaning is preserved: a constant keeps the back edge from being taken.
 */
export const makeSingleBlockLoop = defineTransformation({
  kind: 'make_single_block_loop',
  summary: 'Makes a block a loop of its own that runs once.',
  weight: 4,
  freshIds: ({ freshMergeId }) => [freshMergeId],

  check(context, { blockId, freshMergeId, conditionValue }) {
    if (!context.module.isFresh(freshMergeId)) return refuse('id-in-use');
    const condition = findBoolConstant(context, conditionValue);
    if (!condition) return refuse('no-such-constant');
    const region = findRegion(context.module, blockId, blockId);
    return region ? accept({ block: region.first, condition }) : refuse('not-a-region');
  },

  apply({ edit, facts }, { block, condition }, { freshMergeId, conditionValue }) {
    const merge = edit.splitBefore(block.terminator, freshMergeId);
    edit.append(block, loopMerge(freshMergeId, block.id));
    edit.append(block, guardedBranch(condition, conditionValue, freshMergeId, block.id));
    if (facts.isDead(block)) facts.markDead(merge);
  },

  propose(proposer) {
    const { choose, supply, fresh } = proposer;
    const region = drawRegion(proposer, ({ first, last }) => first === last);
    if (!region) return undefined;
    const conditionValue = choose.chance(0.3);
    supply.bool(conditionValue);
    return { blockId: region.first.id, freshMergeId: fresh(), conditionValue };
  },

  followUp({ recommend }, { blockId }) {
    recommend(['inline_function', 'add_swapping_phis'], blockId);
  },
});
