// The counts of a campaign. They are a function of its runs, in whatever order those are entered.
import { digestOf } from '../../case/digest.ts';
import type { RunReport } from '../../fuzz/guidance.ts';
import { FAILURE_KINDS, type Symptom, symptomOf } from '../../judge/outcome.ts';
import type { Kind } from '../../proto/schema.ts';
import type { TargetDescription } from '../../targets/spec.ts';
import type { PackedHit, RunResult, Trial } from '../tasks.ts';
import { chooseSamples, type Sample } from './samples.ts';

/** `seed-fails`: the variant failed because its seed does. */
export const OUTCOMES = ['pass', 'skip', ...FAILURE_KINDS, 'seed-fails', 'flaky'] as const;

/** Cases, by how far a target got with them. The rest of `all` it did not test. */
export interface CaseCounts {
  all: number;
  compared: number;
  crashOnly: number;
  /** Every call met a bug of the seed, so the steps were not put to the test. */
  masked: number;
}

export interface TargetTally {
  spec: TargetDescription;
  /** Calls. */
  readonly outcomes: Record<(typeof OUTCOMES)[number], number>;
  readonly skips: { readonly reason: string; count: number }[];
  readonly cases: CaseCounts;
  /** Since the campaign was last given a new budget. */
  recentCases: CaseCounts;
  /** Why it is out of order, if it is. */
  outage?: string | undefined;
}

export interface KindTally {
  variants: number;
  steps: number;
  /** Variants with this kind that some target failed on. */
  hits: number;
}

/** The hits of one target with one signature. A run counts once. */
export interface Bucket extends Symptom {
  readonly target: string;
  /** Whether hits are told apart after shrinking. */
  readonly mixed: boolean;
  hits: number;
  samples: Sample[];
}

export interface Ledger {
  runs: number;
  discarded: number;
  elapsedMs: number;
  readonly targets: TargetTally[];
  readonly kinds: { [K in Kind]?: KindTally };
  readonly buckets: Record<string, Bucket>;
  /** The buckets that each unfinished run has been counted in. */
  readonly earlyHits: Record<number, string[]>;
  /** The first few, which are saved. */
  discards: { readonly name: string; readonly shader: string; readonly reason: string }[];
  /** Elapsed time and the runs done by then, ever more thinly. */
  timeline: [ms: number, runs: number][];
  readonly cpu: { ownMs: number; targetMs: number; shrinkingMs: number };
  skippedFiles: string[];
  /** What befell the folder, such as damage to its state. */
  readonly notes: string[];
}

// These keep memory and disk flat whatever a target prints.
const MAX_SIGNATURES = 1000;
const MAX_SKIP_REASONS = 30;
export const MAX_DISCARDS = 20;
const MAX_TIMELINE = 200;

export function emptyLedger(): Ledger {
  return {
    runs: 0,
    discarded: 0,
    elapsedMs: 0,
    targets: [],
    kinds: {},
    buckets: {},
    earlyHits: {},
    discards: [],
    timeline: [[0, 0]],
    cpu: { ownMs: 0, targetMs: 0, shrinkingMs: 0 },
    skippedFiles: [],
    notes: [],
  };
}

export function noCases(): CaseCounts {
  return { all: 0, compared: 0, crashOnly: 0, masked: 0 };
}

export function tallyOf(ledger: Ledger, target: string): TargetTally {
  return ledger.targets.find(({ spec }) => spec.name === target) as TargetTally;
}

export function enrolTarget(ledger: Ledger, spec: TargetDescription): TargetTally {
  const outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as TargetTally['outcomes'];
  if (!ledger.targets.some((tally) => tally.spec.name === spec.name))
    ledger.targets.push({ spec, outcomes, skips: [], cases: noCases(), recentCases: noCases() });
  return Object.assign(tallyOf(ledger, spec.name), { spec });
}

export function countSkip({ skips }: TargetTally, given: string, count: number): void {
  const find = (reason: string): TargetTally['skips'][number] | undefined =>
    skips.find((skip) => skip.reason === reason);
  const reason = find(given) || skips.length < MAX_SKIP_REASONS ? given : 'other reasons';
  const skip = find(reason);
  if (skip) skip.count += count;
  else skips.push({ reason, count });
}

export function kindTallyOf(ledger: Ledger, kind: Kind): KindTally {
  ledger.kinds[kind] ??= { variants: 0, steps: 0, hits: 0 };
  return ledger.kinds[kind];
}

export function samplesOf({ buckets }: Ledger): Sample[] {
  return Object.values(buckets).flatMap(({ samples }) => samples);
}

export function markTime(ledger: Ledger): void {
  const { timeline, elapsedMs, runs } = ledger;
  const [lastMs] = timeline[timeline.length - 1];
  if (elapsedMs - lastMs < Math.max(1000, (2 * elapsedMs) / MAX_TIMELINE)) return;
  timeline.push([Math.round(elapsedMs), runs]);
  if (timeline.length > MAX_TIMELINE) ledger.timeline = timeline.filter((_, at) => at % 2 === 0);
}

export function keyOf(target: string, { kind, signature }: Pick<Symptom, 'kind' | 'signature'>): string {
  return digestOf([target, kind, signature]);
}

/** The bucket for a symptom, which is made if there is none. */
export function bucketFor(ledger: Ledger, target: string, given: Symptom): Bucket {
  const { buckets } = ledger;
  const hasRoom = keyOf(target, given) in buckets || Object.keys(buckets).length < MAX_SIGNATURES;
  const symptom = hasRoom
    ? given
    : { kind: given.kind, signature: 'too many signatures to tell apart', generic: false };
  // A command's silent crashes stay together: without passes or a backtrace, kinds alone split one bug too often.
  const mixed = symptom.generic && (symptom.kind === 'wrong-result' || tallyOf(ledger, target).spec.type !== 'cmd');
  buckets[keyOf(target, symptom)] ??= { ...symptomOf(symptom), target, mixed, hits: 0, samples: [] };
  return buckets[keyOf(target, symptom)];
}

function depthOf(trials: readonly Trial[]): Exclude<keyof CaseCounts, 'all'> | undefined {
  const failed = trials.filter((trial) => trial.kind === 'failed');
  const ofVariant = failed.filter(({ failingSeed }) => failingSeed === undefined);
  const passes = trials.filter((trial) => trial.kind === 'pass');
  if (passes.some(({ compared }) => compared) || ofVariant.some(({ hit }) => hit.kind === 'wrong-result'))
    return 'compared';
  return passes.length + ofVariant.length > 0 ? 'crashOnly' : failed.length > 0 ? 'masked' : undefined;
}

function countCalls(tally: TargetTally, trials: readonly Trial[]): void {
  for (const trial of trials) {
    if (trial.kind === 'skip') countSkip(tally, trial.reason, 1);
    if (trial.kind === 'failed') tally.outcomes[trial.failingSeed ? 'seed-fails' : trial.hit.kind]++;
    else if (trial.kind !== 'out-of-order') tally.outcomes[trial.kind]++;
  }
  const depth = depthOf(trials);
  for (const counts of [tally.cases, tally.recentCases]) {
    counts.all++;
    if (depth) counts[depth]++;
  }
}

interface Entered {
  readonly hit: RunReport['hit'];
  /** The hits to keep and shrink. */
  readonly samples: readonly (readonly [Sample, PackedHit])[];
  /** The name under which to save a discarded run, if there is room. */
  readonly discardName?: string;
}

type Origin = Pick<Sample, 'campaignSeed' | 'guidance'>;

function enterHits(ledger: Ledger, result: RunResult, origin: Origin): Entered {
  const { index: run, trials, seedTrials = [] } = result;
  const samples: [Sample, PackedHit][] = [];
  const counted = new Set(ledger.earlyHits[run]);
  const sorts = new Set<Entered['hit']>();
  for (const trial of [...trials, ...seedTrials]) {
    if (trial.kind !== 'failed') continue;
    const { target, hit, failingSeed } = trial;
    const bucket = bucketFor(ledger, target, hit);
    const key = keyOf(target, bucket);
    if (trials.includes(trial)) sorts.add(bucket.hits === 0 ? 'new' : hit.kind === 'hang' ? 'filed-hang' : 'filed');
    const name = [key, origin.campaignSeed, run, ...(bucket.mixed && failingSeed ? [failingSeed] : [])].join('-');
    if (!counted.has(key)) bucket.hits++;
    counted.add(key);
    if (bucket.samples.some((sample) => sample.name === name)) continue;
    const sample = { name, ...origin, run, failingSeed, foundMs: Math.round(ledger.elapsedMs) };
    bucket.samples = chooseSamples([...bucket.samples, sample], bucket.mixed);
    if (bucket.samples.includes(sample)) samples.push([sample, hit]);
  }
  if (result.isUnfinished) ledger.earlyHits[run] = [...counted];
  else delete ledger.earlyHits[run];
  return { hit: (['new', 'filed-hang', 'filed'] as const).find((sort) => sorts.has(sort)) ?? 'none', samples };
}

/** Of an unfinished run only the hits are entered. */
export function enterRun(ledger: Ledger, result: RunResult, origin: Origin): Entered {
  const { index, shader, trials, discard } = result;
  const entered = enterHits(ledger, result, origin);
  if (result.isUnfinished) return entered;
  ledger.runs++;
  for (const tally of ledger.targets)
    countCalls(
      tally,
      trials.filter(({ target }) => target === tally.spec.name),
    );
  for (const [kind, steps] of Object.entries(result.steps) as [Kind, number][]) {
    const tally = kindTallyOf(ledger, kind);
    tally.variants++;
    tally.steps += steps;
    if (entered.hit !== 'none') tally.hits++;
  }
  if (discard) ledger.discarded++;
  if (!discard || ledger.discards.length >= MAX_DISCARDS) return entered;
  const name = `seed-${origin.campaignSeed}-run-${index}`;
  ledger.discards.push({ name, shader, reason: discard.reason.split('\n')[0] });
  return { ...entered, discardName: name };
}
