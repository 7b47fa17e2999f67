// Loops in the one shape that peeling, unrolling, splitting and rotation start from, and the steps that lead to it.

import type { Block } from '../../../spirv/block.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { LoopControl, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { definitionsIn, sizeOfBlocks } from '../../shared/graph/block-copies.ts';
import { endsInPlainBranch, entrancesOf } from '../../shared/graph/branch-rules.ts';
import { addExitPhis, preheaderFor } from '../../shared/graph/enabling-steps.ts';
import { isUsedIn } from '../../shared/graph/new-edges.ts';
import { phisHideNegativeIndex, phiValueFrom } from '../../shared/graph/phi-values.ts';

/** Its header holds only OpPhis and a plain branch, and its values leave only through OpPhis in its merge block. */
export interface SimpleLoop {
  readonly preheader: Block;
  readonly header: Block;
  /** The block that the header branches to. */
  readonly start: Block;
  readonly continueTarget: Block;
  /** The block that holds the back edge. */
  readonly latch: Block;
  readonly merge: Block;
  /** The blocks of the body and the continue construct, in layout order. */
  readonly body: readonly Block[];
  /** The body and the header. */
  readonly blocks: ReadonlySet<Block>;
}

const MAX_COPIED = 250;

/** The header and all that it holds, in the order of a walk. */
function blocksOfLoop(header: Block): Set<Block> {
  const blocks = new Set([header]);
  for (const { structuralSuccessors } of blocks) {
    for (const next of structuralSuccessors) if (next !== header.mergeBlock) blocks.add(next);
  }
  return blocks;
}

function valuesLeaving(module: Module, blocks: ReadonlySet<Block>): Instruction[] {
  return definitionsIn(blocks).filter(({ id }) =>
    isUsedIn(module, id, (site) => !blocks.has(site) && site.isReachable),
  );
}

function isBare(header: Block): boolean {
  const [start] = header.successors;
  const holdsOnlyPhis = header.terminator.opcode === Op.Branch && header.body.size === header.phis.length + 2;
  return holdsOnlyPhis && start !== header.mergeBlock && start.predecessors.length === 1 && start.phis.length === 0;
}

function preheaderOf(header: Block): Block | undefined {
  const [entrance, another] = entrancesOf(header);
  return entrance && !another && endsInPlainBranch(entrance) && !header.isMergeOrContinueTarget ? entrance : undefined;
}

/** The loop, or the reason why it is not simple. */
export function checkSimpleLoop(module: Module, headerId: Id): Verdict<SimpleLoop> {
  const header = module.block(headerId);
  if (!header?.isLoopHeader || !header.isReachable || !module.isShader) return refuse('not-a-reachable-loop');
  if (!isBare(header)) return refuse('header-does-work');
  if (phisHideNegativeIndex(header)) return refuse('negative-constant-index');
  const preheader = preheaderOf(header);
  const latch = header.predecessors.find((block) => block !== preheader);
  if (!preheader || !latch) return refuse('no-preheader-or-no-back-edge');
  const blocks = blocksOfLoop(header);
  const body = [...blocks].slice(1).sort((a, b) => a.index - b.index);
  if (body.some(({ predecessors }) => predecessors.some((from) => !blocks.has(from))))
    return refuse('entered-from-outside');
  if (valuesLeaving(module, blocks).length > 0) return refuse('value-leaves-without-a-phi');
  const { continueTarget, mergeBlock, successors } = header;
  return accept({
    preheader,
    header,
    start: successors[0],
    continueTarget: continueTarget as Block,
    latch,
    merge: mergeBlock as Block,
    body,
    blocks,
  });
}

/** A reachable loop header that `suits`. Where none is found, a region is first put into a loop. */
export function drawLoopHeader(proposer: Proposer, suits: (header: Block) => unknown = () => true): Block | undefined {
  const { module, sites, choose, enable } = proposer;
  const found = sites.withOpcode([Op.LoopMerge], ({ block }) => block.isReachable && suits(block))?.block;
  if (found) return found;
  const made = module.block(
    enable(choose.chance(0.8) ? 'run_regions_in_loop' : 'wrap_region_in_loop')?.freshHeaderId ?? 0,
  );
  return made && suits(made) ? made : undefined;
}

/** Picks a loop that is small enough to copy, and takes the steps that make it simple. */
export function drawSimpleLoop(
  proposer: Proposer,
  suits: (header: Block) => unknown = () => true,
): SimpleLoop | undefined {
  const { module, declare, take, fresh, room } = proposer;
  const isCopyable = (at: Block): unknown =>
    module.isShader &&
    entrancesOf(at).length < at.predecessors.length &&
    suits(at) &&
    sizeOfBlocks(blocksOfLoop(at)) <= Math.min(MAX_COPIED, room());
  const header = drawLoopHeader(proposer, isCopyable);
  if (!header) return undefined;
  if (!isBare(header)) declare('split_loop_header', { headerId: header.id });
  if (!preheaderOf(header)) take('add_loop_preheader', preheaderFor(header, fresh));
  if (header.mergeBlock?.isLoopHeader) take('add_loop_preheader', preheaderFor(header.mergeBlock, fresh));
  addExitPhis(proposer, valuesLeaving(module, blocksOfLoop(header)), header.mergeBlock as Block);
  return checkSimpleLoop(module, header.id).plan;
}

/** Drops what the loop promises about its trips and dependencies, as those are about to change. */
export function dropLoopPromises(edit: Editor, header: Block): void {
  const merge = header.merge as Instruction;
  const [mergeBlock, continueTarget, control] = merge.operands;
  edit.setOperands(merge, [mergeBlock, continueTarget, control & (LoopControl.Unroll | LoopControl.DontUnroll)]);
}

/** Makes each OpPhi of the header take `valueFor` it from `entrance`, in place of what it took from the preheader. */
export function reenter(edit: Editor, loop: SimpleLoop, entrance: Block, valueFor: (phi: Instruction) => Id): void {
  const { header, latch } = loop;
  const { phis } = header;
  const values = phis.map(valueFor);
  for (const [at, phi] of phis.entries())
    edit.setOperands(phi, [values[at], entrance.id, phiValueFrom(phi, latch.id), latch.id]);
}
