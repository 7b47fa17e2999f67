// Picks code to outline, and cuts blocks so that it forms a region.

import { canInsertBefore, firstInsertionPoint } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPlainData, isPointerType } from '../../../spirv/types.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { isFunctionDefinition } from '../../shared/calls/debug-instructions.ts';
import { canBeCut } from '../../shared/graph/branch-rules.ts';
import { splitAt } from '../../shared/graph/enabling-steps.ts';
import { isMemoryObject } from '../../shared/pointers/pointers.ts';

const LONGEST_RUN = 24;

/** The entry and the exit of what is likely to be a region that can be outlined. */
export function drawOutlineRegion(proposer: Proposer, suits: (block: Block) => boolean): [Block, Block] | undefined {
  const { module, sites, choose } = proposer;
  const canCut = (block: Block): boolean => canBeCut(block) && suits(block);
  const start = choose.chance() && sites.block((block) => canCut(block) && nextOnSpine(block) !== undefined);
  if (start) return regionOfBlocks(proposer, start);
  const length = choose.between(1, LONGEST_RUN);
  let end: Instruction | undefined;
  const first = sites.instruction((at) => {
    end = canInsertBefore(at) && canCut(at.block) ? endOfRun(module, at, length) : undefined;
    return end;
  });
  if (!first || !end) return undefined;
  const entry = cutBefore(proposer, first);
  // What the terminator uses is handed back, which needs no cut.
  return entry && (end === entry.end || splitAt(proposer, end)) && [entry, entry];
}

function cutBefore(proposer: Proposer, first: Instruction): Block | undefined {
  const block = first.block as Block;
  const canStay = first === block.first && !block.isMergeOrContinueTarget;
  return canStay ? block : splitAt(proposer, first);
}

/** The block that all paths from this one come to next, at the same depth. */
function nextOnSpine(block: Block): Block | undefined {
  const [only] = block.successors;
  const isStraight = block.terminator.opcode === Op.Branch && !only.isMergeOrContinueTarget && block.dominates(only);
  const next = block.mergeBlock ?? (isStraight ? only : undefined);
  return next?.isReachable && next.index > block.index && block.fn.postDominators.dominates(next, block)
    ? next
    : undefined;
}

function regionOfBlocks(proposer: Proposer, start: Block): [Block, Block] | undefined {
  const { choose } = proposer;
  let last = start;
  for (let left = choose.between(1, 4), next = nextOnSpine(last); next; next = nextOnSpine(last)) {
    if (left-- <= 0 && !last.isLoopHeader) break;
    last = next;
  }
  if (last.isLoopHeader) return undefined;
  const first = firstInsertionPoint(start);
  const entry = cutBefore(proposer, start.index > 0 && choose.chance() ? first : start.end);
  const exit = entry && last.isMergeOrContinueTarget ? splitAt(proposer, firstInsertionPoint(last)) : last;
  return entry && exit && [entry, exit];
}

/** The instruction after the longest run from `first`, of at most `length`, whose border only plain values cross. */
function endOfRun(module: Module, first: Instruction, length: number): Instruction | undefined {
  const { end: limit } = first.block as Block;
  const inside = new Set<Instruction>();
  let confined: Instruction[] = [];
  let end: Instruction | undefined;
  const canEnter = (used: Instruction | undefined): boolean =>
    !used?.block ||
    inside.has(used) ||
    (isPointerType(module, used.typeId) ? isMemoryObject(used) : isPlainData(module, used.typeId));
  for (let at = first; at !== limit && inside.size < length; at = at.next as Instruction) {
    const { operands, idSlots } = at;
    if (isFunctionDefinition(module, at) || !idSlots.every((slot) => canEnter(module.definition(operands[slot]))))
      break;
    inside.add(at);
    if (at.id !== 0 && !isPlainData(module, at.typeId)) confined.push(at);
    if (confined.length > 0)
      confined = confined.filter(({ id }) => module.usersOf(id).some((user) => user.block && !inside.has(user)));
    if (confined.length === 0) end = at.next;
  }
  return end;
}
