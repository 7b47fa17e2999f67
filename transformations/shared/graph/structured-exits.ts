// Breaks and continues: where a block may have one, and which branches are one.
import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { entrancesOf, forks } from './branch-rules.ts';

/** Whether a branch to the block is a break out of a loop or a switch, or a continue. Entering a single-block loop is neither. */
export function isBreakOrContinueTarget(block: Block): boolean {
  const { mergeOf } = block;
  if (mergeOf) return mergeOf.isLoopHeader || mergeOf.terminator.opcode === Op.Switch;
  return (block.continueOf ?? block) !== block;
}

/** The merge blocks that a conditional branch at the end of the block may lead to. */
export function breakTargetsOf(block: Block, withSwitch: boolean): Block[] {
  if (block.isLoopHeader) return [block.mergeBlock as Block];
  const { constructs } = block.fn;
  const loop = constructs.loopOf(block);
  const targets: Block[] = [];
  for (const header of [constructs.headerOf(block), loop, withSwitch ? constructs.switchOf(block) : undefined]) {
    if (!header) continue;
    // Only the back-edge block may leave a continue construct.
    if (header === loop && constructs.isInInnermostContinue(block) && !block.successors.includes(loop)) continue;
    const merge = header.mergeBlock as Block;
    if (!targets.includes(merge)) targets.push(merge);
  }
  return targets;
}

/** Where a continue at the end of the block would lead, if one may stand there. */
export function continueTargetFor(block: Block): Block | undefined {
  if (block.isLoopHeader) return block.continueTarget === block ? undefined : block.continueTarget;
  const { constructs } = block.fn;
  return constructs.isInInnermostContinue(block) ? undefined : constructs.loopOf(block)?.continueTarget;
}

/** For a conditional break or continue with no merge instruction, where its other edge leads. */
export function innerSuccessorOf(block: Block): Block | undefined {
  if (block.merge || !forks(block) || !block.isReachable) return undefined;
  const exit = block.successors.findLast(isBreakOrContinueTarget);
  const next = exit && block.successors.find((to) => to !== exit);
  return next?.dominates(block) ? undefined : next;
}

/** Whether the block is a reachable selection header of whose two arms only one leads to the merge block. */
export function joinsNothing(block: Block): boolean {
  const { mergeBlock } = block;
  return mergeBlock !== undefined && forks(block) && block.isReachable && entrancesOf(mergeBlock).length === 1;
}

/** Whether an edge leads forward to the merge block or continue target of a construct that holds the block. */
export function leavesConstructAround(block: Block, to: Block): boolean {
  const header = to.mergeOf ?? to.continueOf;
  return header?.dominates(block) === true && !to.dominates(block);
}
