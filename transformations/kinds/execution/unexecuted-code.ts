import type { Block } from '../../../spirv/block.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';

/** A dead block of a seed whose inputs are pinned. Where none is known, it tries to record one. */
export function drawUnexecutedBlock(
  { context, facts, sites, enable }: Proposer,
  suits: (block: Block) => unknown,
): Block | undefined {
  if (!context.seed.inputs) return undefined;
  if (!facts.observations.any) enable('record_unexecuted_block');
  return sites.deadBlock(suits);
}

export function drawUnexecutedInstruction(proposer: Proposer, suits: (at: Placed) => unknown): Placed | undefined {
  let found: Placed | undefined;
  drawUnexecutedBlock(proposer, (block) => {
    found = proposer.sites.instructionIn(block, suits);
    return found;
  });
  return found;
}
