// Runs of whole constructs at one level of nesting, which kinds wrap, copy or move.
import type { Block } from '../../../spirv/block.ts';
import { branch } from '../../../spirv/build.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import type { Context } from '../../engine/context.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { canBeCut, switchNaming } from './branch-rules.ts';
import { splitAnywhere } from './enabling-steps.ts';

interface Edge {
  readonly from: Block;
  readonly to: Block;
}

/**
 * Blocks that are entered only at the first. How `last` ends is no part of the region, and counts neither as an exit
 * nor as leaving the function.
 */
export interface Region {
  readonly first: Block;
  readonly last: Block;
  readonly blocks: ReadonlySet<Block>;
  /** The breaks, continues and fall-throughs that leave them. */
  readonly exits: readonly Edge[];
  /** Whether one of them ends in a return, a kill or OpUnreachable. */
  readonly leavesFunction: boolean;
}

/** How many constructs and plain blocks in a row a drawn region may span. */
const MAX_SPAN = 8;
const NO_BLOCKS: ReadonlySet<Block> = new Set();

/** Whether a header outside `inside` names the block as its merge block, continue target or case. */
function belongsOutside(block: Block, inside: ReadonlySet<Block>): boolean {
  const owner = block.mergeOf ?? switchNaming(block) ?? block.continueOf;
  return owner !== undefined && owner !== block && !inside.has(owner);
}

/** The block that follows at the same level of nesting, if one does. */
export function nextAtSameLevel(block: Block): Block | undefined {
  if (block.merge) return block.mergeBlock;
  const inner = block.successors.filter((next) => !belongsOutside(next, NO_BLOCKS));
  return inner.length === 1 ? inner[0] : undefined;
}

/** All that follows `first` within its construct, up to `last`. Undefined if another block branches into that. */
function regionUpTo(first: Block, last: Block): Region | undefined {
  const blocks = new Set([first]);
  const exits: Edge[] = [];
  let leavesFunction = false;
  for (const block of blocks) {
    if (block === last) continue;
    const { mergeBlock, continueTarget, successors } = block;
    if (mergeBlock) blocks.add(mergeBlock);
    if (continueTarget) blocks.add(continueTarget);
    leavesFunction ||= successors.length === 0;
    for (const to of successors) {
      if (blocks.has(to) || !belongsOutside(to, blocks)) blocks.add(to);
      else exits.push({ from: block, to });
    }
  }
  for (const block of blocks) {
    if (block !== first && block.predecessors.some((from) => from === last || !blocks.has(from))) return undefined;
  }
  return { first, last, blocks, exits, leavesFunction };
}

export function regionBetween(first: Block, last: Block): Region | undefined {
  let at: Block | undefined = first;
  for (let left = first.fn.blocks.length; at && at !== last && left > 0; left--) at = nextAtSameLevel(at);
  return at === last ? regionUpTo(first, last) : undefined;
}

/** Whether it is a region that every path runs through to its end. */
export function isClosed(region: Region | undefined): boolean {
  return region !== undefined && region.exits.length === 0 && !region.leavesFunction;
}

/** Whether a new header can take the place of the block: one edge leads there, and no construct names it. */
export function canOpenRegion(block: Block): boolean {
  return (
    !block.isLoopHeader && !block.isMergeOrContinueTarget && block.predecessors.length === 1 && block.phis.length === 0
  );
}

/** The reachable region between two labels, if it can be put into a construct of its own. */
export function findRegion(module: Module, firstId: Id, lastId: Id): Region | undefined {
  const first = module.block(firstId);
  const last = module.block(lastId);
  if (!first || !last || last.merge || !canOpenRegion(first) || !first.isReachable) return undefined;
  return regionBetween(first, last);
}

/** Picks a region that `suits`, and cuts blocks so that `findRegion` takes it. */
export function drawRegion(
  proposer: Proposer,
  suits: (region: Region) => boolean,
  start: Block | undefined = proposer.sites.block(canBeCut),
): { first: Block; last: Block } | undefined {
  const { choose } = proposer;
  if (!start) return undefined;
  const ends = [start];
  for (
    let at = nextAtSameLevel(start), left = choose.below(MAX_SPAN);
    at && left > 0;
    at = nextAtSameLevel(at), left--
  ) {
    if (!at.isLoopHeader) ends.push(at);
  }
  const end = ends.findLast((at) => {
    const region = regionBetween(start, at);
    return region && suits(region);
  });
  if (!end) return undefined;
  const first = canOpenRegion(start) && choose.chance(0.8) ? start : splitAnywhere(proposer, start, end === start);
  if (!first) return undefined;
  const last = end === start ? first : end;
  return last.merge && !splitAnywhere(proposer, last) ? undefined : { first, last };
}

/** Puts an empty block in the place of the region's first, for the caller to make a header of. */
export function insertRegionHeader({ edit, facts }: Context, first: Block, label: Id): Block {
  edit.retarget(first.predecessors[0], first.id, label);
  const header = edit.insertBlockBefore(first, label);
  if (facts.isDead(first)) facts.markDead(header);
  return header;
}

/** Moves the terminator of the region's last block into a new block, which it branches to instead. */
export function insertRegionMerge({ edit, facts }: Context, { first, last }: Region, label: Id): Block {
  const merge = edit.splitBefore(last.terminator, label);
  edit.append(last, branch(label));
  if (facts.isDead(first)) facts.markDead(merge);
  return merge;
}

/** Whether a value of the region is needed by how it ends or after it, other than by an OpPhi along an exit. */
export function isUsedAfter(module: Module, id: Id, { blocks, last }: Region): boolean {
  return module.usersOf(id).some((user) => {
    const { block, opcode, operands } = user;
    if (!block || blocks.has(block)) return user === last.terminator;
    if (opcode !== Op.Phi) return block.isReachable;
    return operands.some((operand, at) => {
      const parent = operand === id && module.block(operands[at + 1]);
      return parent && (parent === last || (!blocks.has(parent) && parent.isReachable));
    });
  });
}

/** Makes the uses outside the region take `to`, which is defined in `home`. Only an unreachable use comes before that. */
export function replaceUsesAfter(edit: Editor, from: Id, to: Id, { blocks }: Region, home: Block): void {
  edit.replaceUses(from, to, ({ block, opcode }) => {
    return block !== undefined && !blocks.has(block) && (opcode === Op.Phi || block.index >= home.index);
  });
}
