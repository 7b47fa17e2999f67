import { branch, loopMerge } from '../../spirv/build.ts';
import { findBoolConstant } from '../constants.ts';
import { accept, defineTransformation, refuse } from '../contract.ts';
import { guardedBranch } from '../control-flow/dead-edges.ts';
import { drawRegion, findRegion, insertRegionHeader, insertRegionMerge } from '../control-flow/regions.ts';

/**
 * Puts a region into a loop that runs once: `do { region } while (false)`. With `breaksOut` the region ends in
 * a break and the continue target is unreachable. With `inContinue` the region is the continue construct.
 *
 * Meaning is preserved: the back edge is never taken, and the region has no break or continue to capture.
 */
export const wrapRegionInLoop = defineTransformation({
  kind: 'wrap_region_in_loop',
  summary: 'Puts a region into the body or the continue construct of a loop that runs once.',
  weight: 8,
  freshIds: ({ freshHeaderId, freshLatchId, freshMergeId }) => [freshHeaderId, freshLatchId, freshMergeId],

  check(context, message) {
    const { module } = context;
    const { breaksOut, inContinue } = message;
    if (!module.areFresh([message.freshHeaderId, message.freshLatchId, message.freshMergeId]))
      return refuse('id-in-use');
    const condition = findBoolConstant(context, message.conditionValue);
    if (!condition && !breaksOut) return refuse('no-such-constant');
    const region = findRegion(module, message.firstBlockId, message.lastBlockId);
    if (!region) return refuse('not-a-region');
    if (region.exits.length > 0) return refuse('region-has-exits');
    if (inContinue && (breaksOut || region.leavesFunction)) return refuse('leaves-continue-construct');
    return accept({ region, condition });
  },

  apply(context, { region, condition }, message) {
    const { edit, facts } = context;
    const { first, last } = region;
    const header = insertRegionHeader(context, first, message.freshHeaderId);
    const merge = insertRegionMerge(context, region, message.freshMergeId);
    const latch = edit.insertBlockAfter(last, message.freshLatchId);
    edit.append(header, loopMerge(merge.id, message.inContinue ? first.id : latch.id));
    edit.append(header, branch(first.id));
    if (message.breaksOut) edit.append(latch, branch(header.id));
    else {
      edit.retarget(last, merge.id, latch.id);
      edit.append(latch, guardedBranch(condition, message.conditionValue, merge.id, header.id));
    }
    if (message.breaksOut || facts.isDead(first)) facts.markDead(latch);
  },

  propose(proposer) {
    const { choose, supply, fresh } = proposer;
    const inContinue = choose.chance(0.25);
    const breaksOut = !inContinue && choose.chance(0.35);
    const region = drawRegion(
      proposer,
      ({ exits, leavesFunction }) => exits.length === 0 && !(inContinue && leavesFunction),
    );
    if (!region) return undefined;
    const conditionValue = !breaksOut && choose.chance(0.3);
    if (!breaksOut) supply.bool(conditionValue);
    return {
      firstBlockId: region.first.id,
      lastBlockId: region.last.id,
      freshHeaderId: fresh(),
      freshLatchId: fresh(),
      freshMergeId: fresh(),
      conditionValue,
      breaksOut,
      inContinue,
    };
  },

  followUp({ recommend }, { firstBlockId }) {
    recommend(['add_dead_break', 'add_dead_continue', 'merge_blocks'], firstBlockId);
  },
});
