import type { Block } from '../../../spirv/block.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { canBeCut } from './branch-rules.ts';
import { addDeadBlockAfter } from './enabling-steps.ts';

type Test = (block: Block) => unknown;

/** A dead block that `suits`. Where none is found, one is added after a block that `suitsAsHost`. */
export function drawDeadBlock(
  proposer: Proposer,
  suits: Test = () => true,
  suitsAsHost: Test = suits,
): Block | undefined {
  const { sites } = proposer;
  const found = sites.deadBlock(suits);
  if (found) return found;
  const host = sites.block((at) => canBeCut(at) && suitsAsHost(at));
  return host && addDeadBlockAfter(proposer, host);
}
