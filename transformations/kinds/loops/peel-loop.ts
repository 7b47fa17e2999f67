import { branch, loopMerge } from '../../../spirv/build.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { idsDefinedIn } from '../../shared/graph/block-copies.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { addInnerMerge, checkInnerMerge, innerMergeIds, proposeInnerMerge } from './inner-merges.ts';
import { checkSimpleLoop, drawSimpleLoop, dropLoopPromises, reenter } from './simple-loops.ts';
import { checkTrip, continuesFromSwitch, copyTrip, proposeTrip, tripIds } from './trip-copies.ts';

/**
 * Copies the first trip of a loop out in front of it. Both lie in a new loop that runs once, so that a break in
 * the copy can skip what is left.
 *
 * Meaning is preserved: the copy starts from the loop's first values, and the loop goes on from the copy's last.
 */
export const peelLoop = defineTransformation({
  kind: 'peel_loop',
  summary: 'Copies the first trip of a loop out in front of it.',
  weight: 4,
  freshIds: ({ trip, innerMerge, freshHeaderId, freshLatchId }) => [
    freshHeaderId,
    freshLatchId,
    ...tripIds(trip),
    ...innerMergeIds(innerMerge),
  ],

  check(context, { headerId, trip, innerMerge, freshHeaderId, freshLatchId }) {
    const loopVerdict = checkSimpleLoop(context.module, headerId);
    if (loopVerdict.refusal !== undefined) return loopVerdict;
    const loop = loopVerdict.plan;
    const claimed = [freshHeaderId, freshLatchId];
    const idsVerdict = checkTrip(context, loop, trip, idsDefinedIn(loop.body), claimed);
    if (idsVerdict.refusal !== undefined) return idsVerdict;
    const ids = idsVerdict.plan;
    const mergePhis = checkInnerMerge(context, loop, innerMerge, claimed);
    if (!mergePhis) return refuse('no-inner-merge');
    return context.module.areFresh(claimed) ? accept({ loop, ids, mergePhis }) : refuse('id-in-use');
  },

  apply(context, { loop, ids, mergePhis }, { trip, innerMerge, freshHeaderId, freshLatchId }) {
    const { edit, facts } = context;
    const { preheader, header, merge } = loop;
    const outer = edit.insertBlockBefore(header, freshHeaderId);
    const phiValues = new Map(header.phis.map((phi) => [phi.id, phiValueFrom(phi, preheader.id)]));
    const { entry, end, nextValueOf } = copyTrip(context, loop, trip, ids, { before: outer, phiValues, next: header });
    reenter(edit, loop, end, nextValueOf);
    addInnerMerge(context, loop, innerMerge.freshId, mergePhis);
    dropLoopPromises(edit, header);

    const latch = edit.insertBlockBefore(merge, freshLatchId);
    edit.append(latch, branch(outer.id));
    edit.append(outer, loopMerge(merge.id, latch.id));
    edit.append(outer, branch(entry.id));
    edit.retarget(preheader, header.id, outer.id);
    facts.markDead(latch);
    if (facts.isDead(header)) facts.markDead(outer);
  },

  propose(proposer) {
    const { fresh } = proposer;
    const loop = drawSimpleLoop(proposer, (header) => !continuesFromSwitch(header));
    return (
      loop && {
        headerId: loop.header.id,
        trip: proposeTrip(proposer, loop, idsDefinedIn(loop.body)),
        innerMerge: proposeInnerMerge(loop, fresh),
        freshHeaderId: fresh(),
        freshLatchId: fresh(),
      }
    );
  },
});
