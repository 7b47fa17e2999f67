import { canInsertBefore } from '../../../spirv/availability.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { canBeCut } from '../../shared/graph/branch-rules.ts';
import { addDeadBlockAfter } from '../../shared/graph/enabling-steps.ts';

/** A place for code in a dead block, which is added if there is none. */
export function drawDeadSite(proposer: Proposer): Placed | undefined {
  const { sites } = proposer;
  let block = sites.deadBlock();
  if (!block) {
    const host = sites.block(canBeCut);
    block = host && addDeadBlockAfter(proposer, host);
  }
  return block && sites.instructionIn(block, canInsertBefore);
}
