import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branch, branchIf, loopMerge, selectionMerge, statement, value } from '../../../spirv/build.ts';
import { LoopControl, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { findBoolType } from '../../../spirv/types.ts';
import { findScalarConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse, type Verdict } from '../../engine/contract.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { definitionsIn, idsOf } from '../../shared/graph/block-copies.ts';
import { switchNaming } from '../../shared/graph/branch-rules.ts';
import { splitAnywhere } from '../../shared/graph/enabling-steps.ts';
import { findFiller, passesFreely, supplyFillers } from '../../shared/graph/phi-passage.ts';
import {
  drawRegion,
  findRegion,
  insertRegionHeader,
  insertRegionMerge,
  isUsedAfter,
  type Region,
  replaceUsesAfter,
} from '../../shared/graph/regions.ts';
import { passOnNonUniform } from '../../shared/values/value-decorations.ts';
import { addCounter, counterIds, findCounter, supplyCounter } from './loop-counters.ts';

type Message = Messages['run_regions_in_loop'];

interface Part {
  readonly region: Region;
  /** Its values that later parts, or the code after them, use. */
  readonly carried: readonly Instruction[];
}

const MAX_CARRIED = 12;

/**
 * Turns regions that ran one after another into a counted loop in which each runs on a trip of its own:
 * `for (i = 0; i < n; i++) switch (i) { case k: first; break; case k + 1: second; break; }`, or for one region
 * `if (i == k) region`. Values that outlive their region go round the loop in OpPhis.
 *
 * Meaning is preserved: each region runs once, in the old order, and the other trips do nothing.
 */
export const runRegionsInLoop = defineTransformation({
  kind: 'run_regions_in_loop',
  summary: 'Runs consecutive regions on successive trips of a counted loop.',
  weight: 7,
  freshIds: (message) => [
    ...ownIds(message),
    ...secondsOf(message.valueToHeaderPhiId),
    ...secondsOf(message.valueToJoinPhiId),
  ],

  check(context, message) {
    const { module } = context;
    const { firstTrip, freshComparisonId } = message;
    const partsVerdict = checkParts(module, message.firstBlockId, message.lastBlockId);
    if (partsVerdict.refusal !== undefined) return partsVerdict;
    const parts = partsVerdict.plan;
    const counter = findCounter(context, message.counter);
    if (!counter || firstTrip + parts.length > counter.limit) return refuse('wrong-counter');
    const trip = findScalarConstant(context, counter.type, [firstTrip]);
    if (freshComparisonId && (parts.length > 1 || !trip)) return refuse('cannot-compare');
    const carried = flatMapped(parts, (part) => part.carried);
    if (!carried.every(({ typeId }) => findFiller(module, typeId, message.fillsWithUndef)))
      return refuse('no-such-constant');
    const headerPhis = new IdMap(context, message.valueToHeaderPhiId);
    const joinPhis = new IdMap(context, message.valueToJoinPhiId);
    const claimed = ownIds(message);
    if (![headerPhis, joinPhis].every((ids) => ids.covers(idsOf(carried), claimed))) return refuse('too-few-ids');
    return module.areFresh(claimed) ? accept({ parts, counter, trip, headerPhis, joinPhis }) : refuse('id-in-use');
  },

  apply(context, { parts, counter, trip, headerPhis, joinPhis }, message) {
    const { module, edit, facts } = context;
    const { freshComparisonId } = message;
    const regions = parts.map(({ region }) => region);
    const { first } = regions[0];
    const final = regions[regions.length - 1];
    const [entrance] = first.predecessors;
    const header = insertRegionHeader(context, first, message.freshHeaderId);
    const dispatch = edit.insertBlockAfter(header, message.freshDispatchId);
    const merge = insertRegionMerge(context, final, message.freshMergeId);
    const join = edit.insertBlockBefore(merge, message.freshJoinId);
    const latch = edit.insertBlockBefore(merge, message.freshLatchId);
    for (const { last } of regions) edit.setOperand(last.terminator, 0, join.id);
    edit.append(header, loopMerge(merge.id, latch.id));
    edit.append(header, branchIf(counter.freshTestId, dispatch.id, merge.id));
    edit.append(join, branch(latch.id));
    edit.append(latch, branch(header.id));
    addCounter(context, counter, entrance, header, latch);
    if (freshComparisonId)
      edit.append(dispatch, value(Op.IEqual, findBoolType(module), freshComparisonId, counter.freshPhiId, trip));
    edit.append(dispatch, selectionMerge(join.id));
    const cases = flatMapped(regions, (region, at) => [message.firstTrip + at, region.first.id]);
    edit.append(
      dispatch,
      freshComparisonId
        ? branchIf(freshComparisonId, first.id, join.id)
        : statement(Op.Switch, counter.freshPhiId, join.id, ...cases),
    );

    for (const { region, carried } of parts) {
      for (const { id, typeId } of carried) {
        const kept = headerPhis.idFor(id);
        const joined = joinPhis.idFor(id);
        replaceUsesAfter(edit, id, kept, region, header);
        const filler = findFiller(module, typeId, message.fillsWithUndef);
        edit.prepend(header, value(Op.Phi, typeId, kept, filler, entrance.id, joined, latch.id));
        const pairs = flatMapped(regions, (each) => [each === region ? id : kept, each.last.id]);
        edit.prepend(join, value(Op.Phi, typeId, joined, kept, dispatch.id, ...pairs));
        passOnNonUniform(edit, id, kept);
      }
    }
    if (facts.isDead(first)) for (const block of [dispatch, join, latch]) facts.markDead(block);
  },

  propose(proposer) {
    const { module, choose, supply, fresh } = proposer;
    const drawn = drawRegion(proposer, ({ exits, last }) => exits.length === 0 && last.isReachable);
    if (!drawn) return undefined;
    const lastBlockId = choose.chance() ? cutInParts(proposer, drawn.first, drawn.last) : [drawn.last.id];
    const parts = checkParts(module, drawn.first.id, lastBlockId).plan;
    if (!parts) return undefined;
    const carried = flatMapped(parts, (part) => part.carried);
    if (carried.length > MAX_CARRIED) return undefined;
    const fillsWithUndef = choose.chance();
    supplyFillers(proposer, carried, fillsWithUndef);
    const firstTrip = choose.below(2);
    const counter = supplyCounter(proposer, firstTrip + parts.length + choose.below(2));
    const compares =
      parts.length === 1 && choose.chance(0.8) && supply.scalar(module.typeOf(counter.limitId), [firstTrip]);
    return {
      firstBlockId: drawn.first.id,
      lastBlockId,
      counter,
      firstTrip,
      freshHeaderId: fresh(),
      freshDispatchId: fresh(),
      freshJoinId: fresh(),
      freshLatchId: fresh(),
      freshMergeId: fresh(),
      freshComparisonId: compares ? fresh() : 0,
      fillsWithUndef,
      valueToHeaderPhiId: pairsFor(idsOf(carried), fresh),
      valueToJoinPhiId: pairsFor(idsOf(carried), fresh),
    };
  },

  followUp({ choose, take, recommend }, { freshHeaderId }) {
    // Optimisers unroll only the loops that ask for it.
    const unroll = { blockId: freshHeaderId, loopControl: LoopControl.Unroll, peelCount: 0, partialCount: 0 };
    if (choose.chance()) take('set_loop_control', unroll);
    recommend(['add_dead_continue', 'add_swapping_phis', 'move_continue_target'], freshHeaderId);
  },
});

function ownIds(message: Message): Id[] {
  const { freshHeaderId, freshDispatchId, freshJoinId, freshLatchId, freshMergeId, freshComparisonId } = message;
  const ids = [freshHeaderId, freshDispatchId, freshJoinId, freshLatchId, freshMergeId, ...counterIds(message.counter)];
  return freshComparisonId ? [...ids, freshComparisonId] : ids;
}

function checkParts(module: Module, firstId: Id, lastIds: readonly Id[]): Verdict<Part[]> {
  const parts: Part[] = [];
  let next = firstId;
  for (const lastId of lastIds) {
    const region = findRegion(module, next, lastId);
    if (!region?.last.isReachable || (parts.length > 0 && switchNaming(region.first))) return refuse('not-a-region');
    if (region.exits.length > 0) return refuse('region-has-exits');
    const carried = definitionsIn(region.blocks).filter(({ id }) => isUsedAfter(module, id, region));
    if (!carried.every((definition) => passesFreely(module, definition))) return refuse('value-cannot-pass-a-phi');
    parts.push({ region, carried });
    const { opcode, operands } = region.last.terminator;
    next = opcode === Op.Branch ? operands[0] : 0;
  }
  return parts.length > 0 ? accept(parts) : refuse('not-a-region');
}

/** Cuts a region's first and last blocks, and answers the last block of each part. */
function cutInParts(proposer: Proposer, first: Block, last: Block): Id[] {
  const ends = first !== last && splitAnywhere(proposer, first) ? [first.id] : [];
  const tail = splitAnywhere(proposer, last);
  return tail ? [...ends, last.id, tail.id] : [...ends, last.id];
}
