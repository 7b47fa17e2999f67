import type { Messages } from '../../../proto/messages.generated.ts';
import { edgeCountInto } from '../../compat/graph-readings.ts';
// The small steps that proposers take to bring control flow into the shape that they need.

import { canInsertBefore, firstInsertionPoint } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { descriptorOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { valuesStrandedBy } from './new-edges.ts';
import { passesFreely } from './phi-passage.ts';

const MAX_EXIT_PHIS = 8;

/** Cuts a block before an instruction, and answers the tail. */
export function splitAt({ declare, module }: Proposer, cut: Instruction): Block | undefined {
  return module.block(declare('split_block', { instructionToSplitBefore: descriptorOf(cut) }));
}

/** Cuts a block at some place, and answers the tail. Unless `wantsFullTail`, that may hold only the block's ending. */
export function splitAnywhere(proposer: Proposer, block: Block, wantsFullTail = false): Block | undefined {
  const { choose, sites } = proposer;
  // Few values live past a store, so a cut there leaves later steps the most room.
  const cut = choose.chance(0.7) && sites.instructionIn(block, choose.chance(0.7) ? followsStore : canInsertBefore);
  return (
    (cut && splitAt(proposer, cut)) ||
    (wantsFullTail && splitAt(proposer, firstInsertionPoint(block))) ||
    splitAt(proposer, block.end)
  );
}

function followsStore({ previous }: Instruction): boolean {
  return previous?.opcode === Op.Store;
}

/** Sees to it that the block ends in an OpBranch, by cutting it if need be or if `alwaysCut`. */
export function endWithBranch(proposer: Proposer, block: Block, alwaysCut = false): boolean {
  return (!alwaysCut && block.terminator.opcode === Op.Branch) || splitAnywhere(proposer, block) !== undefined;
}

/** Passes values through OpPhis at the start of `block`, and answers whether all of them could go. */
export function addExitPhis({ module, declare }: Proposer, values: readonly Instruction[], block: Block): boolean {
  if (values.length > MAX_EXIT_PHIS || !values.every((value) => passesFreely(module, value))) return false;
  return values.every(({ id }) => declare('add_exit_phi', { valueId: id, blockId: block.id }));
}

/** Sees to it that a new edge to a reachable block leaves every use dominated, and answers whether it could. */
export function makeRoomForEdge(proposer: Proposer, from: Block, to: Block): boolean {
  if (!from.isReachable || !to.isReachable) return true;
  const stranded = valuesStrandedBy(from, to);
  return stranded.length === 0 || (addExitPhis(proposer, stranded, to) && valuesStrandedBy(from, to).length === 0);
}

/** Puts a new dead block after `block`, or after its first part, and answers it. */
export function addDeadBlockAfter(proposer: Proposer, block: Block): Block | undefined {
  const { module, choose, supply, declare } = proposer;
  if (!endWithBranch(proposer, block, !canMergeAtSuccessor(block))) return undefined;
  const conditionValue = choose.chance();
  supply.bool(conditionValue);
  const fields = { existingBlock: block.id, conditionValue };
  return module.block(declare('add_dead_block', fields));
}

/** Whether the block's first successor could be the merge block of a selection that the block opens. */
export function canMergeAtSuccessor(block: Block): boolean {
  const [next] = block.successors;
  if (!next || next.isMergeOrContinueTarget || next.isLoopHeader || !block.dominates(next)) return false;
  // A merge block that never runs may lead there too.
  return block.fn.structuralDominators.dominates(block, next);
}

/** Moves a block's work into a loop that runs it once and then breaks. Answers the block that now holds the work. */
export function wrapWorkInLoop(proposer: Proposer, block: Block): Block | undefined {
  const { take, fresh } = proposer;
  const work = splitAt(proposer, firstInsertionPoint(block));
  if (!work || (work.merge && !splitAt(proposer, work.end))) return undefined;
  const labels = { freshHeaderId: fresh(), freshLatchId: fresh(), freshMergeId: fresh() };
  const form = { conditionValue: false, breaksOut: true, inContinue: false };
  return take('wrap_region_in_loop', { firstBlockId: work.id, lastBlockId: work.id, ...labels, ...form })
    ? work
    : undefined;
}

/** A block that `suits`. Where none is found, regions are wrapped in loops until one does. */
export function blockInLoop({ module, sites, enable }: Proposer, suits: (block: Block) => unknown): Block | undefined {
  let block = sites.block(suits);
  for (let tries = 0; !block && tries < 3; tries++) {
    const wrapped = module.block(enable('wrap_region_in_loop')?.lastBlockId ?? 0);
    if (wrapped && suits(wrapped)) block = wrapped;
  }
  return block;
}

export function preheaderFor(header: Block, fresh: () => Id): Messages['add_loop_preheader'] {
  return {
    loopHeaderBlock: header.id,
    freshId: fresh(),
    phiId: edgeCountInto(header) > 2 ? header.phis.map(fresh) : [],
  };
}
