import type { Case } from '../case/case.ts';
import type { Chooser } from '../transformations/engine/generation/chooser.ts';
import type { Guidance } from './guidance.ts';

/** Where cases begin. */
export interface SeedSource {
  /** How often it is drawn from, relative to the others. */
  readonly weight: number;
  /** A case with no steps, unless it comes of a kept one. */
  draw(choose: Chooser, guidance: Guidance | undefined): Case;
}

export interface CorpusEntry {
  /** As `seedIdOf` gives it. */
  readonly id: string;
  /** Choosing inputs runs the seed, so it waits until the seed is drawn. */
  open(): Case;
}

/** A seed that guidance holds back is passed over at most this often in one draw. */
const MAX_REDRAWS = 20;

export function corpusSource(entries: readonly CorpusEntry[]): SeedSource {
  return {
    weight: 1,
    draw(choose, guidance) {
      let entry = choose.oneOf(entries);
      for (let left = MAX_REDRAWS; left > 0 && !choose.chance(guidance?.seedBias[entry.id] ?? 1); left--)
        entry = choose.oneOf(entries);
      return entry.open();
    },
  };
}

export function onlySeed(start: Case): SeedSource {
  return { weight: 1, draw: () => start };
}
