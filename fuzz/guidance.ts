// Steers a campaign. Guidance is plain data and a pure function of earlier runs, so it never reads a clock.
import type { Kind } from '../proto/schema.ts';
import { findsOf, nextYields, type ReachReport, type Yields } from './leanings.ts';
import { nextProgramBias, type ProgramBias, type ProgramReport } from './program-bias.ts';

export interface Guidance {
  /** How much more or less often than usual a kind joins a swarm. 1 where absent. */
  readonly bias: { readonly [K in Kind]?: number };
  /** The chance that a seed, by its id, is kept when it is drawn. 1 where absent. */
  readonly seedBias: Readonly<Record<string, number>>;
  /** The same for a pass of a random list. */
  readonly passBias?: Readonly<Record<string, number>> | undefined;
  readonly programBias?: ProgramBias | undefined;
  /** Only with `--coverage`. */
  readonly yields?: Yields | undefined;
  /** The combinations tried so far, as a bit set in base 64. */
  readonly tried: string;
}

/** What one variant held. Its keys are the kinds that it used; the values, the untried combinations each made. */
export type Novelty = { readonly [K in Kind]?: readonly number[] };

export interface RunReport {
  readonly seedId: string;
  readonly novelty: Novelty;
  /** `new` if any failure of the run was a bug not yet filed. A filed hang is told apart, as it costs the most time. */
  readonly hit: 'none' | 'new' | 'filed' | 'filed-hang';
  /** The passes of random lists that were blamed for its hits. */
  readonly blamed?: readonly string[] | undefined;
  /** The share of the targets that skipped it. */
  readonly skipped?: number | undefined;
  /** For a generated program. */
  readonly program?: ProgramReport | undefined;
  /** Only with `--coverage`. */
  readonly reach?: ReachReport | undefined;
}

/** Combinations are hashed below this. */
export const COMBINATIONS = 1 << 17;

export const initialGuidance: Guidance = { bias: {}, seedBias: {}, tried: '' };

const MIN_BIAS = 0.1;
const MAX_BIAS = 3;
/** Runs' worth of belief that a kind is no different from the others. */
const PRIOR_RUNS = 8;
/** How much of the old bias is left after a window, on a logarithmic scale. */
const MEMORY = 0.8;
const PAYOFFS: Readonly<Record<RunReport['hit'], number>> = { none: 0, new: 10, filed: -3, 'filed-hang': -12 };
const FIND_PAYOFF = 1.5;
/** Of all runs, this share may go on failing in one pass. */
const TOLERATED_SHARE = 0.004;
/** What a run loses if every target skips it. It loses far less by one of several, as the others still gain from it. */
const SKIP_COST = 3;

export function triedSetOf({ tried }: Guidance): Uint8Array {
  const bits = Buffer.alloc(COMBINATIONS / 8);
  bits.write(tried, 'base64');
  return bits;
}

export function isTried(bits: Uint8Array, combination: number): boolean {
  return (bits[combination >> 3] & (1 << (combination & 7))) !== 0;
}

/** Holds back the seeds whose runs end in hangs that are filed already. */
function nextSeedBias({ seedBias }: Guidance, reports: readonly RunReport[]): Guidance['seedBias'] {
  const hanging = reports.filter(({ hit, program }) => hit === 'filed-hang' && !program).map(({ seedId }) => seedId);
  const next = [...new Set([...Object.keys(seedBias), ...hanging])].map((id) => {
    const runs = reports.filter(({ seedId }) => seedId === id).length;
    const share = hanging.filter((other) => other === id).length / (runs + 1);
    return [id, Math.ceil(100 * Math.max(MIN_BIAS, (seedBias[id] ?? 1) ** MEMORY * (1 - share))) / 100] as const;
  });
  return Object.fromEntries(next.filter(([, bias]) => bias < 0.95));
}

/** Holds back the passes that fail often. Each hit takes many calls to confirm, and hides the rest of its list. */
function nextPassBias({ passBias = {} }: Guidance, reports: readonly RunReport[]): Guidance['passBias'] {
  const blamed = reports.flatMap((report) => report.blamed ?? []);
  const next = [...new Set([...Object.keys(passBias), ...blamed])].sort().map((pass) => {
    const share = (blamed.filter((other) => other === pass).length - 1) / reports.length;
    const factor = Math.sqrt(TOLERATED_SHARE / Math.max(share, TOLERATED_SHARE));
    return [pass, Math.ceil(100 * Math.max(MIN_BIAS, (passBias[pass] ?? 1) ** MEMORY * factor)) / 100] as const;
  });
  return Object.fromEntries(next.filter(([, bias]) => bias < 0.95));
}

/** The guidance after a window of runs. */
export function nextGuidance(previous: Guidance, reports: readonly RunReport[]): Guidance {
  if (reports.length === 0) return previous;
  const tried = triedSetOf(previous);
  const tallies = new Map<Kind, { runs: number; novel: number; payoff: number }>();
  const payoffOf = ({ hit, reach }: RunReport): number => PAYOFFS[hit] + (reach ? FIND_PAYOFF * findsOf(reach) : 0);
  const usualPayoff = reports.reduce((sum, report) => sum + payoffOf(report), 0) / reports.length;
  const wasteOf = ({ skipped = 0 }: RunReport): number => SKIP_COST * skipped ** 2;
  // A run with no steps says nothing about what kinds usually waste.
  const variants = reports.filter(({ novelty }) => Object.keys(novelty).length > 0);
  const usualWaste = variants.reduce((sum, report) => sum + wasteOf(report), 0) / variants.length;
  for (const report of reports) {
    for (const [kind, combinations] of Object.entries(report.novelty) as [Kind, readonly number[]][]) {
      const tally = tallies.get(kind) ?? { runs: 0, novel: 0, payoff: 0 };
      tallies.set(kind, tally);
      tally.runs++;
      tally.payoff += payoffOf(report) - usualPayoff - (wasteOf(report) - usualWaste);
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
  const programBias = nextProgramBias(
    previous.programBias ?? {},
    reports.flatMap(({ program }) => program ?? []),
  );
  const reaches = reports.flatMap(({ reach }) => reach ?? []);
  const yields = reaches.length > 0 ? nextYields(previous.yields ?? {}, reaches) : undefined;
  return {
    bias,
    seedBias: nextSeedBias(previous, reports),
    passBias: nextPassBias(previous, reports),
    programBias,
    yields,
    tried: Buffer.from(tried).toString('base64'),
  };
}
