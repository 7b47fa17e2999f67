// One trip of a loop, copied out as straight code that still breaks to the loop's merge block.

import type { TripCopy } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { selectionMerge, statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { copyBlocks } from '../../shared/graph/block-copies.ts';
import { entrancesOf } from '../../shared/graph/branch-rules.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { fixedWordOf } from '../../shared/values/constant-values.ts';
import type { SimpleLoop } from './simple-loops.ts';

interface Trip {
  readonly entry: Block;
  /** The copy of the latch, whose back edge now leads on. */
  readonly end: Block;
  /** What an OpPhi of the header would take from the latch after this trip. */
  readonly nextValueOf: (phi: Instruction) => Id;
}

export function tripIds({ originalIdToCopyId, freshSwitchId }: TripCopy): Id[] {
  return [freshSwitchId, ...secondsOf(originalIdToCopyId)];
}

/** Whether the body continues from anywhere but its end, which only a break out of a switch can stand for. */
function needsSwitch({ header, start, continueTarget }: SimpleLoop): boolean {
  if (start === continueTarget) return false;
  const [from, another] = entrancesOf(continueTarget);
  if (another || from.merge || header.fn.constructs.headerOf(from) !== header) return true;
  return from.successors.some((to) => to !== continueTarget && to !== header.mergeBlock);
}

/** A continue inside a switch would become a break over two levels. */
export function continuesFromSwitch(header: Block): boolean {
  const { constructs } = header.fn;
  return entrancesOf(header.continueTarget as Block).some((from) => constructs.switchOf(from) && from !== header);
}

export function proposeTrip({ supply, choose, fresh }: Proposer, loop: SimpleLoop, keys: readonly Id[]): TripCopy {
  const usesSwitch = needsSwitch(loop) || (loop.start !== loop.continueTarget && choose.chance(0.2));
  return {
    originalIdToCopyId: pairsFor(keys, fresh),
    freshSwitchId: usesSwitch ? fresh() : 0,
    selectorId: usesSwitch ? supply.integer(0) : 0,
  };
}

/** The ids of the copy, which are added to `claimed`, or the reason to refuse it. */
export function checkTrip(
  context: Context,
  loop: SimpleLoop,
  trip: TripCopy,
  keys: readonly Id[],
  claimed: Id[],
): Verdict<IdMap> {
  if (continuesFromSwitch(loop.header)) return refuse('continues-from-a-switch');
  if (trip.freshSwitchId) {
    if (loop.start === loop.continueTarget || fixedWordOf(context, trip.selectorId) === undefined)
      return refuse('wrong-switch');
    claimed.push(trip.freshSwitchId);
  } else if (needsSwitch(loop)) return refuse('needs-a-switch');
  const ids = new IdMap(context, trip.originalIdToCopyId);
  return ids.covers(keys, claimed) ? accept(ids) : refuse('too-few-ids');
}

/** Lays the copy out after `before`. `phiValues` stand for the header's OpPhis, and the back edge leads to `next`. */
export function copyTrip(
  context: Context,
  loop: SimpleLoop,
  { freshSwitchId, selectorId }: TripCopy,
  ids: IdMap,
  place: { readonly before: Block; readonly phiValues: ReadonlyMap<Id, Id>; readonly next: Block },
): Trip {
  const { module, edit, facts } = context;
  const { header, body, blocks, latch, merge } = loop;
  const rename = (id: Id): Id => {
    const home = module.definition(id)?.block;
    if (home === header) return place.phiValues.get(id) ?? place.next.id;
    return home && blocks.has(home) ? ids.idFor(id) : id;
  };
  const exits = merge.predecessors.filter((block) => blocks.has(block));
  const copies = copyBlocks(context, body, place.before.index + 1, rename);
  for (const phi of merge.phis) {
    edit.appendOperands(phi, ...flatMapped(exits, ({ id }) => [rename(phiValueFrom(phi, id)), rename(id)]));
  }
  let entry = copies[body.indexOf(loop.start)];
  if (freshSwitchId) {
    const start = entry;
    entry = edit.insertBlockAfter(place.before, freshSwitchId);
    edit.append(entry, selectionMerge(rename(loop.continueTarget.id)));
    edit.append(entry, statement(Op.Switch, selectorId, start.id));
    if (facts.isDead(header)) facts.markDead(entry);
  }
  return { entry, end: copies[body.indexOf(latch)], nextValueOf: (phi) => rename(phiValueFrom(phi, latch.id)) };
}
