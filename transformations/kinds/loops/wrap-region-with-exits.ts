import type { Messages } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { branchIf, value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { findBoolType } from '../../../spirv/types.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse, type Verdict } from '../../engine/contract.ts';
import { pairsFor, secondsOf } from '../../engine/descriptors.ts';
import { IdMap } from '../../engine/message-ids.ts';
import { definitionsIn, idsOf } from '../../shared/graph/block-copies.ts';
import { findFiller, passesFreely, supplyFillers } from '../../shared/graph/phi-passage.ts';
import { extendPhis, phiValueFrom } from '../../shared/graph/phi-values.ts';
import {
  drawRegion,
  findRegion,
  isUsedAfter,
  nextAtSameLevel,
  type Region,
  replaceUsesAfter,
} from '../../shared/graph/regions.ts';
import { isBreakOrContinueTarget } from '../../shared/graph/structured-exits.ts';
import { passOnNonUniform } from '../../shared/values/value-decorations.ts';
import { wrapInLoop } from './wrap-region-in-loop.ts';

interface RegionWithExits {
  readonly region: Region;
  /** Where the exits lead, in order of discovery. */
  readonly targets: readonly Block[];
  /** The values of the region that are used after it. */
  readonly escaping: readonly Instruction[];
  /** The OpPhis of the targets. */
  readonly targetPhis: readonly Instruction[];
}

const MAX_CARRIED = 12;

/**
 * Puts a region that has breaks or continues into a loop that runs once. Each such exit now breaks out of the new
 * loop with a flag set, and a test after the loop takes it on: a break over two levels. Values follow in OpPhis.
 *
 * Meaning is preserved: each path leaves the loop at once and then goes where it went before.
 */
export const wrapRegionWithExits = defineTransformation({
  kind: 'wrap_region_with_exits',
  summary: 'Puts a region into a loop that runs once, and takes its breaks and continues out through flags.',
  weight: 6,
  freshIds: (message) => [...labelsOf(message), ...secondsOf(message.idToPhiId), ...secondsOf(message.targetToLabel)],

  check(context, message) {
    const { module } = context;
    const verdict = checkRegionWithExits(module, message.firstBlockId, message.lastBlockId);
    if (verdict.refusal !== undefined) return verdict;
    const wrapped = verdict.plan;
    const carried = [...wrapped.escaping, ...wrapped.targetPhis];
    const hasFillers = carried.every(({ typeId }) => findFiller(module, typeId, message.fillsWithUndef));
    if (!hasFillers || !findBoolConstant(context, true) || !findBoolConstant(context, false))
      return refuse('no-such-constant');
    const phis = new IdMap(context, message.idToPhiId);
    const labels = new IdMap(context, message.targetToLabel);
    const claimed = labelsOf(message);
    const isCovered =
      phis.covers(idsOf([...wrapped.targets, ...carried]), claimed) && labels.covers(idsOf(wrapped.targets), claimed);
    if (!isCovered) return refuse('too-few-ids');
    return module.areFresh(claimed) ? accept({ phis, labels, ...wrapped }) : refuse('id-in-use');
  },

  apply(context, { region, targets, escaping, targetPhis, phis, labels }, message) {
    const { module, edit, facts } = context;
    const { exits, last } = region;
    const filler = ({ typeId }: Instruction): Id => findFiller(module, typeId, message.fillsWithUndef);
    // Each new OpPhi, with what it takes from each exit and then from the region's end. This needs the old graph.
    const sources = [...exits.map(({ from }) => from), last];
    const flags = targets.map((target) => ({
      id: target.id,
      typeId: findBoolType(module),
      values: sources.map((_, at) => findBoolConstant(context, exits[at]?.to === target)),
    }));
    const forTargets = targetPhis.map((phi) => ({
      id: phi.id,
      typeId: phi.typeId,
      values: sources.map((from, at) => (exits[at]?.to === phi.block ? phiValueFrom(phi, from.id) : filler(phi))),
    }));
    const forLater = escaping.map((definition) => ({
      id: definition.id,
      typeId: definition.typeId,
      values: sources.map((from) => (definition.block?.dominates(from) ? definition.id : filler(definition))),
    }));

    const merge = wrapInLoop(context, region, message);
    const parents = [...exits.map(({ from }) => from.id), merge.predecessors[0].id];
    for (const { from, to } of exits) {
      edit.retarget(from, to.id, merge.id);
      edit.removePhiParent(to, from.id);
    }
    for (const { id } of escaping) replaceUsesAfter(edit, id, phis.idFor(id), region, merge);
    for (const { id, typeId, values } of [...forLater, ...forTargets, ...flags]) {
      edit.prepend(
        merge,
        value(Op.Phi, typeId, phis.idFor(id), ...flatMapped(values, (each, at) => [each, parents[at]])),
      );
      passOnNonUniform(edit, id, phis.idFor(id));
    }
    let test = merge;
    for (const target of targets) {
      const rest = edit.splitBefore(test.terminator, labels.idFor(target.id));
      edit.append(test, branchIf(phis.idFor(target.id), target.id, rest.id));
      extendPhis(
        edit,
        test,
        target,
        target.phis.map(({ id }) => phis.idFor(id)),
      );
      if (facts.isDead(merge)) facts.markDead(rest);
      test = rest;
    }
  },

  propose(proposer) {
    const { module, sites, choose, supply, fresh, enable } = proposer;
    const exit =
      sites.block(hasExit) ??
      module.block(enable(choose.oneOf(['add_dead_break', 'add_dead_continue'] as const))?.fromBlock ?? 0);
    const drawn = exit && drawRegion(proposer, ({ exits }) => exits.length > 0, startBefore(exit));
    const wrapped = drawn && checkRegionWithExits(module, drawn.first.id, drawn.last.id).plan;
    if (!wrapped) return undefined;
    const carried = [...wrapped.escaping, ...wrapped.targetPhis];
    if (carried.length > MAX_CARRIED) return undefined;
    const fillsWithUndef = choose.chance();
    supplyFillers(proposer, carried, fillsWithUndef);
    supply.bool(true);
    supply.bool(false);
    return {
      firstBlockId: wrapped.region.first.id,
      lastBlockId: wrapped.region.last.id,
      freshHeaderId: fresh(),
      freshLatchId: fresh(),
      freshMergeId: fresh(),
      breaksOut: choose.chance(),
      fillsWithUndef,
      idToPhiId: pairsFor(idsOf([...wrapped.targets, ...carried]), fresh),
      targetToLabel: pairsFor(idsOf(wrapped.targets), fresh),
    };
  },

  followUp({ recommend }, { freshMergeId }) {
    recommend(['add_selection_merge', 'wrap_region_with_exits'], freshMergeId);
  },
});

function labelsOf({ freshHeaderId, freshLatchId, freshMergeId }: Messages['wrap_region_with_exits']): Id[] {
  return [freshHeaderId, freshLatchId, freshMergeId];
}

/** Whether the block ends in a conditional exit, or ends an arm with a break or a continue. */
function hasExit(block: Block): boolean {
  if (block.isLoopHeader || !block.isReachable) return false;
  if (nextAtSameLevel(block)) return !block.merge && block.successors.length > 1;
  const header = block.fn.constructs.headerOf(block);
  return (
    header?.isLoopHeader === false &&
    block.successors.some((to) => to !== header.mergeBlock && isBreakOrContinueTarget(to))
  );
}

function startBefore(exit: Block): Block | undefined {
  const start = nextAtSameLevel(exit) ? exit : exit.fn.constructs.headerOf(exit);
  return start?.isLoopHeader ? undefined : start;
}

function checkRegionWithExits(module: Module, firstId: Id, lastId: Id): Verdict<RegionWithExits> {
  const region = findRegion(module, firstId, lastId);
  if (!region?.last.isReachable) return refuse('not-a-region');
  const { first, last, blocks, exits } = region;
  const sources = new Set(exits.map(({ from }) => from));
  if (sources.size === 0 || sources.size < exits.length || exits.some(({ from }) => !from.isReachable))
    return refuse('unsuitable-exits');
  // The tests go after the last block, and come to dominate all that the region dominated.
  const { dominators, blocks: layout } = first.fn;
  const isEarly = (block: Block): boolean => !blocks.has(block) && dominators.dominates(first, block);
  if (layout.slice(first.index, last.index).some(isEarly)) return refuse('breaks-dominance');

  const targets = [...new Set(exits.map(({ to }) => to))];
  const targetPhis = flatMapped(targets, ({ phis }) => phis);
  const escaping = definitionsIn(blocks).filter(({ id }) => isUsedAfter(module, id, region));
  const canCarry = [...escaping, ...targetPhis].every((carried) => passesFreely(module, carried));
  return canCarry ? accept({ region, targets, escaping, targetPhis }) : refuse('value-cannot-pass-a-phi');
}
