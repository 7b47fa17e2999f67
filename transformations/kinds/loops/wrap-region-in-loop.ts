import type { Block } from '../../../spirv/block.ts';
import { branch, loopMerge } from '../../../spirv/build.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { guardedBranch } from '../../shared/graph/dead-edges.ts';
import {
  drawRegion,
  findRegion,
  insertRegionHeader,
  insertRegionMerge,
  type Region,
} from '../../shared/graph/regions.ts';

interface LoopForm {
  readonly freshHeaderId: Id;
  readonly freshLatchId: Id;
  readonly freshMergeId: Id;
  readonly breaksOut: boolean;
  readonly inContinue?: boolean;
  readonly conditionValue?: boolean;
}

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
    if (!breaksOut && !findBoolConstant(context, message.conditionValue)) return refuse('no-such-constant');
    const region = findRegion(module, message.firstBlockId, message.lastBlockId);
    if (!region) return refuse('not-a-region');
    if (region.exits.length > 0) return refuse('region-has-exits');
    if (inContinue && (breaksOut || region.leavesFunction)) return refuse('leaves-continue-construct');
    return accept(region);
  },

  apply: wrapInLoop,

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

/** Builds the loop around the region, and answers its merge block. */
export function wrapInLoop(context: Context, region: Region, form: LoopForm): Block {
  const { edit, facts } = context;
  const { first, last } = region;
  const { breaksOut, inContinue = false, conditionValue = false } = form;
  const header = insertRegionHeader(context, first, form.freshHeaderId);
  const merge = insertRegionMerge(context, region, form.freshMergeId);
  const latch = edit.insertBlockAfter(last, form.freshLatchId);
  edit.append(header, loopMerge(merge.id, inContinue ? first.id : latch.id));
  edit.append(header, branch(first.id));
  if (breaksOut) edit.append(latch, branch(header.id));
  else {
    edit.retarget(last, merge.id, latch.id);
    edit.append(latch, guardedBranch(findBoolConstant(context, conditionValue), conditionValue, merge.id, header.id));
  }
  if (breaksOut || facts.isDead(first)) facts.markDead(latch);
  return merge;
}
