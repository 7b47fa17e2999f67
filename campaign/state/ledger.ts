// The counts of a campaign. They are a function of its runs, in whatever order those are entered.
import type { NamedSeed } from '../../case/case.ts';
import type { RunReport } from '../../fuzz/guidance.ts';
import { FAILURE_KINDS } from '../../judge/outcome.ts';
import type { Kind } from '../../proto/schema.ts';
import type { TargetDescription } from '../../targets/spec.ts';
import type { PackedHit, RunResult } from '../tasks.ts';
import {
  type Bucket,
  type Buckets,
  bucketFor,
  bucketKeyOf,
  causesOf,
  countFor,
  noteSighting,
  offer,
} from './buckets.ts';
import { countForSeed, countReason, depthOf, type Reason, type SeedTallies } from './depth.ts';
import type { Sample } from './samples.ts';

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
  readonly skips: Reason[];
  readonly cases: CaseCounts;
  /** Since the campaign was last given a new budget. */
  recentCases: CaseCounts;
  seeds?: SeedTallies;
  /** How many edges it has taken, if it is instrumented. */
  edges?: number | undefined;
  /** Why it is out of order, if it is. */
  outage?: string | undefined;
}

export interface KindTally {
  variants: number;
  steps: number;
  /** Variants with this kind that some target failed on. */
  hits: number;
}

export interface Ledger {
  runs: number;
  discarded: number;
  elapsedMs: number;
  readonly targets: TargetTally[];
  readonly kinds: { [K in Kind]?: KindTally };
  readonly buckets: Buckets;
  /** Runs, by where their seeds came from. */
  sources?: { [Source in NamedSeed['source']]?: number };
  /** The buckets that each unfinished run has been counted in. */
  readonly earlyHits: Record<number, string[]>;
  /** The first few, which are saved. */
  discards: { readonly name: string; readonly shader: string; readonly reason: string }[];
  /** Elapsed time, and the runs done and the edges taken by then, ever more thinly. */
  timeline: [ms: number, runs: number, edges?: number][];
  /** Only with `--coverage`. */
  keptCases?: number;
  readonly cpu: { ownMs: number; targetMs: number; shrinkingMs: number };
  skippedFiles: string[];
  /** Why each of the given cases that could not be checked could not. */
  unread?: string[] | undefined;
  /** What befell the folder, such as damage to its state. */
  readonly notes: string[];
}

// These keep memory and disk flat however long a campaign runs.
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

export function kindTallyOf(ledger: Ledger, kind: Kind): KindTally {
  ledger.kinds[kind] ??= { variants: 0, steps: 0, hits: 0 };
  return ledger.kinds[kind];
}

export function samplesOf({ buckets }: Ledger): Sample[] {
  return Object.values(buckets).flatMap(({ samples }) => samples);
}

export function edgesOf({ targets }: Ledger): number {
  return targets.reduce((sum, { edges = 0 }) => sum + edges, 0);
}

export function markTime(ledger: Ledger): void {
  const { timeline, elapsedMs, runs } = ledger;
  const [lastMs] = timeline[timeline.length - 1];
  if (elapsedMs - lastMs < Math.max(1000, (2 * elapsedMs) / MAX_TIMELINE)) return;
  timeline.push([Math.round(elapsedMs), runs, edgesOf(ledger)]);
  if (timeline.length > MAX_TIMELINE) ledger.timeline = timeline.filter((_, at) => at % 2 === 0);
}

function countCalls(tally: TargetTally, result: RunResult): void {
  const trials = result.trials.filter(({ target }) => target === tally.spec.name);
  tally.seeds ??= {};
  countForSeed(tally.seeds, result, trials);
  for (const trial of trials) {
    if (trial.kind === 'skip') countReason(tally.skips, trial.reason, 1);
    if (trial.kind === 'failed') tally.outcomes[trial.failingSeed ? 'seed-fails' : trial.hit.kind]++;
    else if (trial.kind !== 'out-of-order') tally.outcomes[trial.kind]++;
  }
  const depth = depthOf(trials);
  for (const counts of [tally.cases, tally.recentCases]) {
    counts.all++;
    if (depth) counts[depth]++;
  }
}

export interface Entered {
  readonly hit: RunReport['hit'];
  /** The hits to keep and examine. */
  readonly samples: readonly (readonly [Bucket, Sample, PackedHit])[];
  /** The instructions that set off the filed bugs among its hits. */
  readonly triggers: readonly string[];
  /** The name under which to save a discarded run, if there is room. */
  readonly discardName?: string;
}

/** `isOrdered`: findings must not depend on the order in which runs finish. */
export type Origin = Pick<Sample, 'campaignSeed' | 'guidance'> & { readonly isOrdered: boolean };

export function enterHits(
  ledger: Ledger,
  result: Pick<RunResult, 'index' | 'trials' | 'seedTrials' | 'isUnfinished'>,
  { isOrdered, ...origin }: Origin,
): Entered {
  const { index: run, trials, seedTrials = [] } = result;
  const samples: [Bucket, Sample, PackedHit][] = [];
  const counted = new Set(ledger.earlyHits[run]);
  const sorts = new Set<Entered['hit']>();
  const triggers = new Set<string>();
  const names = new Set<string>();
  for (const trial of [...trials, ...seedTrials]) {
    if (trial.kind !== 'failed') continue;
    const { target, hit } = trial;
    const isShared = hit.onBase === 'alike';
    const bucket = bucketFor(ledger.buckets, target, hit, isShared);
    const key = bucketKeyOf(target, bucket, isShared);
    const causes = causesOf(bucket, hit.attribution);
    const isOfCase = trials.includes(trial);
    const isFresh = bucket.hits === 0 || (!!bucket.attributed && causes.length === 0 && !isShared);
    if (isOfCase) sorts.add(isFresh ? 'new' : hit.kind === 'hang' ? 'filed-hang' : 'filed');
    for (const { analysis } of isOfCase ? bucket.samples : [])
      if (!bucket.mixed || causes.includes(analysis?.cause?.key ?? ''))
        for (const name of analysis?.trigger ?? []) triggers.add(name);
    if (hit.sighting) noteSighting(bucket, hit.sighting);
    const name = [key, origin.campaignSeed, run, ...(bucket.mixed && !isOfCase ? ['seed'] : [])].join('-');
    const isFirst = !counted.has(key);
    if (isFirst) bucket.hits++;
    counted.add(key);
    if (names.has(name) || bucket.samples.some((sample) => sample.name === name)) continue;
    names.add(name);
    const plain = {
      name,
      ...origin,
      run,
      recipe: hit.recipe,
      foundMs: Math.round(ledger.elapsedMs),
      isRecount: !isFirst || undefined,
    };
    const sample = offer(bucket, hit, { ...plain, counted: isFirst ? countFor(bucket, causes) : causes }, isOrdered);
    if (sample) samples.push([bucket, sample, hit]);
  }
  if (result.isUnfinished) ledger.earlyHits[run] = [...counted];
  else delete ledger.earlyHits[run];
  return {
    hit: (['new', 'filed-hang', 'filed'] as const).find((sort) => sorts.has(sort)) ?? 'none',
    samples,
    triggers: [...triggers],
  };
}

/** Of an unfinished run only the hits are entered. */
export function enterRun(ledger: Ledger, result: RunResult, origin: Origin): Entered {
  const { index, shader, source, discard } = result;
  const entered = enterHits(ledger, result, origin);
  if (result.isUnfinished) return entered;
  ledger.runs++;
  if (source) ledger.sources = { ...ledger.sources, [source]: (ledger.sources?.[source] ?? 0) + 1 };
  for (const tally of ledger.targets) countCalls(tally, result);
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
