import { canInsertBefore } from '../../../spirv/availability.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { drawDeadBlock } from '../../shared/graph/dead-blocks.ts';

/** A place for code in a dead block, which is added if there is none. */
export function drawDeadSite(proposer: Proposer): Placed | undefined {
  const block = drawDeadBlock(proposer);
  return block && proposer.sites.instructionIn(block, canInsertBefore);
}
