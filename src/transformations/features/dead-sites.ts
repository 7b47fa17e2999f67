import { canInsertBefore } from '../../spirv/availability.ts';
import { canBeCut } from '../control-flow/branch-rules.ts';
import { addDeadBlockAfter } from '../control-flow/enabling-steps.ts';
import type { Placed } from '../descriptors.ts';
import type { Proposer } from '../generation/proposer.ts';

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
