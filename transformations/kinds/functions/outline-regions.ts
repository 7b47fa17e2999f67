// The part of a function that can be outlined, and the values that cross its border.
import { canInsertBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';

export interface OutlineRegion {
  readonly entry: Block;
  readonly exit: Block;
  /** Those that the entry dominates and the exit post-dominates, in layout order. */
  readonly blocks: readonly Block[];
  /** Parameters and results from outside that it uses, in layout order. */
  readonly inputs: readonly Instruction[];
  /** Its results that are used outside or by the exit's terminator, in layout order. */
  readonly outputs: readonly Instruction[];
}

/** Control must enter by the entry alone and leave by the exit alone, and no construct may cross the border. */
export function checkRegion(entry: Block, exit: Block): Verdict<OutlineRegion> {
  const { fn } = entry;
  if (!canInsertBefore(entry.first) || entry.isLoopHeader) return refuse('wrong-entry');
  if (exit.isMergeOrContinueTarget || exit.isLoopHeader) return refuse('wrong-exit');
  if (!entry.dominates(exit) || !fn.postDominators.dominates(exit, entry)) return refuse('not-a-region');
  const holds = (block: Block): boolean => entry.dominates(block) && fn.postDominators.dominates(exit, block);
  const blocks = fn.blocks.filter(holds);
  for (const block of blocks) {
    const isInnerEdge = (from: Block): boolean => from !== exit && holds(from);
    if (!block.predecessors.every((from) => from.isReachable && isInnerEdge(from) === (block !== entry)))
      return refuse('edge-crosses-border');
    const { mergeBlock, continueTarget, mergeOf, continueOf } = block;
    const isClosed =
      block === exit || [mergeBlock, continueTarget, ...block.successors].every((to) => !to || holds(to));
    if (!isClosed || [mergeOf, continueOf].some((header) => header && !isInnerEdge(header)))
      return refuse('construct-crosses-border');
  }
  const { inputs, outputs } = crossingValues(new Set(blocks), exit);
  // Unreachable code outside may use a result that only some paths through the region compute.
  if (outputs.some(({ block }) => !block?.dominates(exit))) return refuse('output-is-not-available-at-exit');
  return accept({ entry, exit, blocks, inputs, outputs });
}

function crossingValues(blocks: ReadonlySet<Block>, exit: Block): Pick<OutlineRegion, 'inputs' | 'outputs'> {
  const { module } = exit.fn;
  const inputs = new Set<Instruction>();
  const outputs: Instruction[] = [];
  const isOutside = (user: Instruction): boolean =>
    user === exit.terminator || (user.block !== undefined && !blocks.has(user.block));
  for (const { body } of blocks) {
    for (let at = body.first; at; at = at.next) {
      if (at.id !== 0 && module.usersOf(at.id).some(isOutside)) outputs.push(at);
      for (const slot of at.idSlots) {
        const used = module.definition(at.operands[slot]);
        if (!used) continue;
        // spirv-fuzz passes a parameter even if only the exit's terminator, which stays behind, uses it.
        const isResultFromOutside = used.block && used.opcode !== Op.Label && !blocks.has(used.block);
        if (used.opcode === Op.FunctionParameter || (isResultFromOutside && at !== exit.terminator)) inputs.add(used);
      }
    }
  }
  return { inputs: [...inputs].sort(byLayout), outputs };
}

function byLayout(a: Instruction, b: Instruction): number {
  if (a.list !== b.list) return (a.block?.index ?? -1) - (b.block?.index ?? -1);
  return a.list?.precedes(a, b) ? -1 : 1;
}
