// How far a target got with each case, counted for the target and for the case's seed.
import { isProgram } from '../../case/case.ts';
import { NO_RESULTS } from '../../judge/uncompared.ts';
import type { RunResult, Trial } from '../tasks.ts';

export interface Reason {
  readonly reason: string;
  count: number;
}

export interface SeedTally {
  compared: number;
  crashOnly: number;
  /** Why those were not compared. */
  readonly reasons: Reason[];
}

/** By the seed's name, after a colon, so that none is taken for `__proto__`. */
export type SeedTallies = Record<`:${string}`, SeedTally>;

// These keep memory and disk flat whatever a target prints, and however large the corpus is.
const MAX_REASONS = 30;
const MAX_SEEDS = 5000;
const GENERATED = 'generated programs';

export function countReason(reasons: Reason[], given: string, count: number): void {
  const find = (reason: string): Reason | undefined => reasons.find((other) => other.reason === reason);
  const reason = find(given) || reasons.length < MAX_REASONS ? given : 'other reasons';
  const known = find(reason);
  if (known) known.count += count;
  else reasons.push({ reason, count });
}

export function ranked(reasons: readonly Reason[]): Reason[] {
  return reasons.toSorted((a, b) => b.count - a.count || a.reason.localeCompare(b.reason));
}

/** `masked`: every call met a bug of the seed. Undefined if the target did not test the case. */
export function depthOf(trials: readonly Trial[]): 'compared' | 'crashOnly' | 'masked' | undefined {
  const failed = trials.filter((trial) => trial.kind === 'failed');
  const ofVariant = failed.filter(({ failingSeed }) => failingSeed === undefined);
  const passes = trials.filter((trial) => trial.kind === 'pass');
  if (passes.some(({ compared }) => compared) || ofVariant.some(({ hit }) => hit.kind === 'wrong-result'))
    return 'compared';
  return passes.length + ofVariant.length > 0 ? 'crashOnly' : failed.length > 0 ? 'masked' : undefined;
}

function whyNotCompared(trials: readonly Trial[]): string {
  const reasons = trials.flatMap((trial) => (trial.kind === 'pass' && trial.whyNot) || []);
  if (reasons.length > 0) return reasons[0];
  const skip = trials.find((trial) => trial.kind === 'skip');
  if (trials.some(({ kind }) => kind === 'failed')) return 'the target failed before it gave results';
  return skip ? `a call was skipped: ${skip.reason}` : NO_RESULTS;
}

export function addSeedTally(seeds: SeedTallies, name: `:${string}`, more: SeedTally): void {
  const key = seeds[name] || Object.keys(seeds).length < MAX_SEEDS ? name : ':other seeds';
  seeds[key] ??= { compared: 0, crashOnly: 0, reasons: [] };
  seeds[key].compared += more.compared;
  seeds[key].crashOnly += more.crashOnly;
  for (const { reason, count } of more.reasons) countReason(seeds[key].reasons, reason, count);
}

/** `trials` are those of one target. */
export function countForSeed(seeds: SeedTallies, { shader, source }: RunResult, trials: readonly Trial[]): void {
  const depth = depthOf(trials);
  const name = `:${isProgram({ name: shader, source }) ? GENERATED : shader}` as const;
  if (depth === 'compared') addSeedTally(seeds, name, { compared: 1, crashOnly: 0, reasons: [] });
  if (depth === 'crashOnly')
    addSeedTally(seeds, name, { compared: 0, crashOnly: 1, reasons: [{ reason: whyNotCompared(trials), count: 1 }] });
}
