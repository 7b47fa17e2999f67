// How much of what a target did was checked.
import { countReason, type Reason, ranked } from '../state/depth.ts';
import type { TargetTally } from '../state/ledger.ts';

interface Counts {
  /** Cases whose results were compared, and cases that were tested for crashes and invalid output only. */
  readonly compared: number;
  readonly crashOnly: number;
  /** The commonest first. */
  readonly crashOnlyReasons: readonly Reason[];
}

export interface Checked extends Counts {
  /** The least checked first. */
  readonly seeds: readonly (Counts & { readonly seed: string })[];
}

export function checkedOf({ cases: { compared, crashOnly }, seeds = {} }: TargetTally): Checked {
  const all: Reason[] = [];
  for (const { reason, count } of Object.values(seeds).flatMap(({ reasons }) => reasons))
    countReason(all, reason, count);
  const unexplained = crashOnly - all.reduce((sum, { count }) => sum + count, 0);
  if (unexplained > 0) all.push({ reason: 'the version that ran them kept no reasons', count: unexplained });
  const bySeed = Object.entries(seeds).map(([name, { reasons, ...counts }]) => ({
    seed: name.slice(1),
    ...counts,
    crashOnlyReasons: ranked(reasons),
  }));
  return {
    compared,
    crashOnly,
    crashOnlyReasons: ranked(all),
    seeds: bySeed.sort((a, b) => b.crashOnly - a.crashOnly || a.seed.localeCompare(b.seed)),
  };
}
