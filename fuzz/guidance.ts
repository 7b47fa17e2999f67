// Steers a campaign. Guidance is plain data and a pure function of earlier runs, so it never reads a clock.
import type { Kind } from '../proto/schema.ts';

export interface Guidance {
  readonly version: 1;
  /** How much more or less often than usual a kind joins a swarm. 1 where absent. */
  readonly bias: { readonly [K in Kind]?: number };
  /** The combinations tried so far, as a bit set in base 64. */
  readonly tried: string;
}

/** What one variant held. Its keys are the kinds that it used; the values, the untried combinations each made. */
export type Novelty = { readonly [K in Kind]?: readonly number[] };

export interface RunReport {
  readonly novelty: Novelty;
  /** `filed` if every failure of the run was a bug already filed; `new` if any was not. */
  readonly hit: 'none' | 'new' | 'filed';
}

/** Combinations are hashed below this. */
export const COMBINATIONS = 1 << 17;

export const initialGuidance: Guidance = { version: 1, bias: {}, tried: '' };

const MIN_BIAS = 0.1;
const MAX_BIAS = 3;
/** Runs' worth of belief that a kind is no different from the others. */
const PRIOR_RUNS = 8;
/** How much of the old bias is left after a window, on a logarithmic scale. */
const MEMORY = 0.8;
const NEW_BUG_REWARD = 10;
const FILED_BUG_PENALTY = 3;

export function triedSetOf({ tried }: Guidance): Uint8Array {
  const bits = Buffer.alloc(COMBINATIONS / 8);
  bits.write(tried, 'base64');
  return bits;
}

export function isTried(bits: Uint8Array, combination: number): boolean {
  return (bits[combination >> 3] & (1 << (combination & 7))) !== 0;
}

/** The guidance after a window of runs, given in the order of their indexes. */
export function nextGuidance(previous: Guidance, reports: readonly RunReport[]): Guidance {
  if (reports.length === 0) return previous;
  const tried = triedSetOf(previous);
  const tallies = new Map<Kind, { runs: number; novel: number; payoff: number }>();
  const payoffOf = ({ hit }: RunReport): number =>
    hit === 'new' ? NEW_BUG_REWARD : hit === 'filed' ? -FILED_BUG_PENALTY : 0;
  const usualPayoff = reports.reduce((sum, report) => sum + payoffOf(report), 0) / reports.length;
  for (const report of reports) {
    for (const [kind, combinations] of Object.entries(report.novelty) as [Kind, readonly number[]][]) {
      const tally = tallies.get(kind) ?? { runs: 0, novel: 0, payoff: 0 };
      tallies.set(kind, tally);
      tally.runs++;
      tally.payoff += payoffOf(report) - usualPayoff;
      if (combinations.some((combination) => !isTried(tried, combination))) tally.novel++;
      for (const combination of combinations) tried[combination >> 3] |= 1 << (combination & 7);
    }
  }
  const all = [...tallies.values()];
  const usualNovelty =
    all.reduce((sum, { novel }) => sum + novel, 0) /
    Math.max(
      1,
      all.reduce((sum, { runs }) => sum + runs, 0),
    );
  const bias: { [K in Kind]?: number } = {};
  for (const kind of [...new Set([...(Object.keys(previous.bias) as Kind[]), ...tallies.keys()])].sort()) {
    const { runs, novel, payoff } = tallies.get(kind) ?? { runs: 0, novel: 0, payoff: 0 };
    const evidence = (novel - usualNovelty * runs + payoff) / (runs + PRIOR_RUNS);
    const next = (previous.bias[kind] ?? 1) ** MEMORY * Math.exp(evidence);
    // Rounded, so that machines whose `exp` differs in the last bit still agree.
    bias[kind] = Math.round(100 * Math.min(MAX_BIAS, Math.max(MIN_BIAS, next))) / 100;
  }
  return { version: 1, bias, tried: Buffer.from(tried).toString('base64') };
}
