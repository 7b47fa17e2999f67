import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { idsDefinedIn, idsOf } from '../../shared/graph/block-copies.ts';
import { checkSimpleLoop, drawSimpleLoop, dropLoopPromises, type SimpleLoop } from './simple-loops.ts';
import { checkTrip, continuesFromSwitch, copyTrip, proposeTrip, tripIds } from './trip-copies.ts';

/**
 * Puts a copy of a loop's body and continue construct at the start of its body, so that each trip does the work
 * of two. The copy comes first, so that no fact about an old id can be read for the wrong trip.
 *
 * Meaning is preserved: the copy keeps every exit, and hands its last values to the original.
 */
export const unrollLoop = defineTransformation({
  kind: 'unroll_loop',
  summary: 'Makes each trip of a loop do the work of two.',
  weight: 4,
  freshIds: ({ trip }) => tripIds(trip),

  check(context, { headerId, trip }) {
    const loopVerdict = checkSimpleLoop(context.module, headerId);
    if (loopVerdict.refusal !== undefined) return loopVerdict;
    const loop = loopVerdict.plan;
    const claimed: Id[] = [];
    const idsVerdict = checkTrip(context, loop, trip, copiedIds(loop), claimed);
    if (idsVerdict.refusal !== undefined) return idsVerdict;
    const ids = idsVerdict.plan;
    return context.module.areFresh(claimed) ? accept({ loop, ids }) : refuse('id-in-use');
  },

  apply(context, { loop, ids }, { trip }) {
    const { edit } = context;
    const { header, start } = loop;
    const { phis } = header;
    // Right after the header, it precedes every use of the OpPhis that are about to move there.
    edit.moveBlock(start, header.fn, header.index + 1);
    const phiValues = new Map(phis.map(({ id }) => [id, ids.idFor(id)]));
    const { entry, end, nextValueOf } = copyTrip(context, loop, trip, ids, { before: header, phiValues, next: start });
    const handedOver = phis.map((phi) => value(Op.Phi, phi.typeId, phi.id, nextValueOf(phi), end.id));
    for (const phi of phis) {
      edit.copyDecorations(phi.id, ids.idFor(phi.id));
      edit.setId(phi, ids.idFor(phi.id));
    }
    for (const phi of handedOver) edit.prepend(start, phi);
    edit.retarget(header, start.id, entry.id);
    dropLoopPromises(edit, header);
  },

  propose(proposer) {
    const loop = drawSimpleLoop(proposer, (header) => !continuesFromSwitch(header));
    return loop && { headerId: loop.header.id, trip: proposeTrip(proposer, loop, copiedIds(loop)) };
  },
});

function copiedIds({ header, body }: SimpleLoop): Id[] {
  return [...idsOf(header.phis), ...idsDefinedIn(body)];
}
