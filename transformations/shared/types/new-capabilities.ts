import type { Proposer } from '../../engine/generation/proposer.ts';

/** The share of variants that may gain a capability, and so run on fewer devices. */
const ADVENTUROUS_SHARE = 0.15;

const adventurous = new WeakMap<Proposer, boolean>();

export function mayAddCapabilities(proposer: Proposer): boolean {
  if (!adventurous.has(proposer)) adventurous.set(proposer, proposer.choose.chance(ADVENTUROUS_SHARE));
  return adventurous.get(proposer) === true;
}
