// The small steps that proposers take to bring control flow into the shape that they need.
import { canInsertBefore } from '../../spirv/availability.ts';
import type { Block } from '../../spirv/block.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { descriptorOf } from '../descriptors.ts';
import type { Proposer } from '../generation/proposer.ts';
import { valuesStrandedBy } from './new-edges.ts';

/** Cuts a block before an instruction, and answers the tail. */
export function splitAt({ declare, module }: Proposer, cut: Instruction): Block | undefined {
  return module.block(declare('split_block', { instructionToSplitBefore: descriptorOf(cut) }));
}

/** Cuts a block at some place, and answers the tail. */
export function splitAnywhere(proposer: Proposer, block: Block): Block | undefined {
  const cut = proposer.choose.chance() && proposer.sites.instructionIn(block, canInsertBefore);
  return (cut && splitAt(proposer, cut)) || splitAt(proposer, block.end);
}

/** Sees to it that the block ends in an OpBranch, by cutting it if need be or if `alwaysCut`. */
export function endWithBranch(proposer: Proposer, block: Block, alwaysCut = false): boolean {
  return (!alwaysCut && block.terminator.opcode === Op.Branch) || splitAnywhere(proposer, block) !== undefined;
}

/** Answers whether an edge to a reachable block would now leave every use dominated. */
export function makeRoomForEdge(_proposer: Proposer, from: Block, to: Block): boolean {
  return !from.isReachable || !to.isReachable || valuesStrandedBy(from, to).length === 0;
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
  return next !== undefined && !next.isMergeOrContinueTarget && !next.isLoopHeader && block.dominates(next);
}
