// The counts of a campaign. They are a function of its runs, taken in the order of their indexes.

import { digestOf } from '../../case/packing.ts';
import type { Kind } from '../../proto/schema.ts';
import type { TargetSpec } from '../../targets/spec.ts';
import { FAILURE_KINDS } from '../../targets/target.ts';
import type { Analysis, Hit, RunResult, Symptom, Trial } from '../tasks.ts';

export const OUTCOMES = ['pass', 'skip', ...FAILURE_KINDS, 'seed-fails', 'flaky'] as const;

export interface TargetTally {
  spec: TargetSpec;
  readonly outcomes: Record<(typeof OUTCOMES)[number], number>;
  readonly skips: { readonly reason: string; count: number }[];
}

export interface KindTally {
  variants: number;
  steps: number;
  /** Variants with this kind that some target failed on. */
  hits: number;
}

/** A hit that is kept and shrunk. */
export interface Sample {
  /** Names its file in the campaign's folder. */
  readonly name: string;
  readonly campaignSeed: number;
  readonly run: number;
  readonly foundMs: number;
  analysis?: Analysis | undefined;
}

/** The hits of one target with one signature. A run counts once. */
export interface Bucket extends Symptom {
  readonly target: string;
  /** Whether hits are told apart after shrinking. */
  readonly mixed: boolean;
  hits: number;
  samples: Sample[];
}

export interface SeedFailure extends Symptom {
  readonly target: string;
  readonly command: string;
  hits: number;
  shaders: string[];
}

export interface Ledger {
  runs: number;
  discarded: number;
  elapsedMs: number;
  readonly targets: TargetTally[];
  readonly kinds: { [K in Kind]?: KindTally };
  readonly buckets: Record<string, Bucket>;
  readonly seedFailures: Record<string, SeedFailure>;
  /** The first few, which are saved. */
  discards: { readonly name: string; readonly shader: string; readonly reason: string }[];
  /** Elapsed time and the runs done by then, ever more thinly. */
  timeline: [ms: number, runs: number][];
  readonly cpu: { ownMs: number; targetMs: number; shrinkingMs: number };
  skippedFiles: string[];
}

// These keep memory and disk flat whatever a target prints.
const MAX_SIGNATURES = 1000;
const MAX_SKIP_REASONS = 30;
export const MAX_DISCARDS = 20;
export const MAX_SHADER_NAMES = 8;
const MAX_TIMELINE = 200;

/** Of a mixed bucket, this many hits are shrunk in the first runs, and again each time the runs have doubled. */
const SAMPLES_PER_EPOCH = 3;
const FIRST_EPOCH = 1024;

export function emptyLedger(): Ledger {
  return {
    runs: 0,
    discarded: 0,
    elapsedMs: 0,
    targets: [],
    kinds: {},
    buckets: {},
    seedFailures: {},
    discards: [],
    timeline: [[0, 0]],
    cpu: { ownMs: 0, targetMs: 0, shrinkingMs: 0 },
    skippedFiles: [],
  };
}

export function tallyOf(ledger: Ledger, target: string): TargetTally {
  return ledger.targets.find(({ spec }) => spec.name === target) as TargetTally;
}

export function enrolTarget(ledger: Ledger, spec: TargetSpec): TargetTally {
  const outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as TargetTally['outcomes'];
  if (!ledger.targets.some((tally) => tally.spec.name === spec.name))
    ledger.targets.push({ spec, outcomes, skips: [] });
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

/** The choice goes by run index alone, so merged shards hold every sample that one machine would have taken. */
export function wantsSample({ mixed, samples }: Bucket, run: number): boolean {
  const epochOf = (index: number): number => Math.floor(Math.log2(Math.max(1, (2 * index) / FIRST_EPOCH)));
  if (!mixed) return samples.length === 0;
  return samples.filter((sample) => epochOf(sample.run) === epochOf(run)).length < SAMPLES_PER_EPOCH;
}

export function markTime(ledger: Ledger): void {
  const { timeline, elapsedMs, runs } = ledger;
  const [lastMs] = timeline[timeline.length - 1];
  if (elapsedMs - lastMs < Math.max(1000, (2 * elapsedMs) / MAX_TIMELINE)) return;
  timeline.push([Math.round(elapsedMs), runs]);
  if (timeline.length > MAX_TIMELINE) ledger.timeline = timeline.filter((_, at) => at % 2 === 0);
}

function keyOf(table: Readonly<Record<string, Symptom>>, target: string, given: Symptom): [string, Symptom] {
  const digest = ({ kind, signature }: Symptom): string => digestOf([target, kind, signature]);
  const hasRoom = digest(given) in table || Object.keys(table).length < MAX_SIGNATURES;
  const symptom = hasRoom ? given : { ...given, signature: 'too many signatures to tell apart', generic: false };
  return [digest(symptom), symptom];
}

function countSeedFailure(ledger: Ledger, trial: Trial & { verdict: 'seed-fails' }, shader: string): void {
  const { target, command } = trial;
  const [key, symptom] = keyOf(ledger.seedFailures, target, trial.symptom);
  ledger.seedFailures[key] ??= { ...symptom, target, command, hits: 0, shaders: [] };
  const failure = ledger.seedFailures[key];
  failure.hits++;
  if (failure.shaders.length < MAX_SHADER_NAMES && !failure.shaders.includes(shader)) failure.shaders.push(shader);
}

interface Entered {
  readonly hit: 'none' | 'new' | 'filed';
  /** The hits to keep and shrink. */
  readonly samples: readonly (readonly [Sample, Hit])[];
  /** The name under which to save a discarded run, if there is room. */
  readonly discardName: string | undefined;
}

export function enterRun(ledger: Ledger, result: RunResult, campaignSeed: number): Entered {
  const { index: run, shader, discard, sequence = '' } = result;
  const samples: [Sample, Hit][] = [];
  const counted = new Set<string>();
  let hit: Entered['hit'] = 'none';
  ledger.runs++;
  for (const trial of result.trials) {
    const tally = tallyOf(ledger, trial.target);
    tally.outcomes[trial.verdict === 'hit' ? trial.symptom.kind : trial.verdict]++;
    if (trial.verdict === 'skip') countSkip(tally, trial.reason, 1);
    if (trial.verdict === 'seed-fails') countSeedFailure(ledger, trial, shader);
    if (trial.verdict !== 'hit') continue;
    const { target, configurationIndex, log } = trial;
    const [key, symptom] = keyOf(ledger.buckets, target, trial.symptom);
    if (counted.has(key)) continue;
    counted.add(key);
    hit = hit === 'new' || !(key in ledger.buckets) ? 'new' : 'filed';
    // A command's silent crashes stay together: without passes or a backtrace, kinds alone split one bug too often.
    const mixed = symptom.generic && (symptom.kind === 'wrong-result' || tally.spec.type !== 'cmd');
    ledger.buckets[key] ??= { ...symptom, target, mixed, hits: 0, samples: [] };
    const bucket = ledger.buckets[key];
    bucket.hits++;
    if (!wantsSample(bucket, run)) continue;
    const sample = { name: `${key}-${campaignSeed}-${run}`, campaignSeed, run, foundMs: Math.round(ledger.elapsedMs) };
    bucket.samples.push(sample);
    samples.push([sample, { ...trial.symptom, run, target, configurationIndex, sequence, log }]);
  }
  for (const [kind, steps] of Object.entries(result.steps) as [Kind, number][]) {
    const tally = kindTallyOf(ledger, kind);
    tally.variants++;
    tally.steps += steps;
    if (hit !== 'none') tally.hits++;
  }
  if (discard) ledger.discarded++;
  if (!discard || ledger.discards.length >= MAX_DISCARDS) return { hit, samples, discardName: undefined };
  const name = `seed-${campaignSeed}-run-${run}`;
  ledger.discards.push({ name, shader, reason: discard.reason.split('\n')[0] });
  return { hit, samples, discardName: name };
}
