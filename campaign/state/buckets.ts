// The hits of one target with one symptom, and the causes that they are put down to.
import { digestOf } from '../../case/digest.ts';
import { type FiledCause, isMixed, needsPass, scopeOf } from '../../judge/causes/cause.ts';
import type { Pattern } from '../../judge/causes/pattern.ts';
import { keyOf, type Symptom, symptomOf } from '../../judge/outcome.ts';
import type { FiledIn, PackedHit, Sighting } from '../tasks.ts';
import { byMerit, causeKeyOf, chooseSamples, type Sample } from './samples.ts';

export interface CauseTally {
  hits: number;
  patterns: Pattern[];
  audits: number;
}

/** A run counts once in a bucket. */
export interface Bucket extends Symptom {
  readonly target: string;
  /** Whether the baseline fails on these hits in the same way. */
  readonly isShared?: boolean | undefined;
  /** Whether its hits may have several causes. Only then are the fields after `samples` in use. */
  readonly mixed: boolean;
  hits: number;
  /** How the whole pass lists failed, which is what a known bug from before passes were blamed names. */
  sightings?: Sighting[];
  samples: Sample[];
  causes?: Record<string, CauseTally>;
  /** The hits that are put down to at least one cause. */
  attributed?: number;
  /** The marks of the hits that were picked to be examined. */
  familiar?: string[];
  /** How many examinations in a row have found no new cause. */
  fruitless?: number;
}

export type Buckets = Record<string, Bucket>;

// These keep memory and disk flat whatever a target does.
const MAX_SIGNATURES = 1000;
const MAX_SIGHTINGS = 10;
const MAX_MARKS = 3000;
const FEW_MARKS = 6;
const MAX_PATTERNS = 16;
/** Past the first number, only a hit with something new about it waits to be examined. */
const MAX_WAITING = [200, 1000];
const MAX_AUDITS_WAITING = 20;
/** A cause's hits are audited from this many on, and again each time they have grown by that factor. */
const AUDIT_SPACING = 4;

export function bucketKeyOf(target: string, symptom: Symptom, isShared = false): string {
  const { kind, signature, pass } = symptom;
  return digestOf([
    target,
    kind,
    signature,
    ...(pass && needsPass(symptom) ? [pass] : []),
    ...(isShared ? [true] : []),
  ]);
}

/** The bucket for a symptom, which is made if there is none. */
export function bucketFor(buckets: Buckets, target: string, given: Symptom, isShared = false): Bucket {
  const hasRoom = bucketKeyOf(target, given, isShared) in buckets || Object.keys(buckets).length < MAX_SIGNATURES;
  const symptom = hasRoom
    ? given
    : { kind: given.kind, signature: 'too many signatures to tell apart', generic: false, isRuled: true };
  const key = bucketKeyOf(target, symptom, isShared);
  buckets[key] ??= {
    ...symptomOf(symptom),
    target,
    isShared: isShared || undefined,
    mixed: isMixed(symptom),
    hits: 0,
    samples: [],
  };
  return buckets[key];
}

export function noteSighting(bucket: Bucket, sighting: Sighting): void {
  const { sightings = [] } = bucket;
  if (sightings.length < MAX_SIGHTINGS && !sightings.some((other) => keyOf(other) === keyOf(sighting)))
    bucket.sightings = [...sightings, sighting].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

export function tallyOfCause(bucket: Bucket, key: string): CauseTally {
  bucket.causes ??= {};
  if (!Object.hasOwn(bucket.causes, key)) bucket.causes[key] = { hits: 0, patterns: [], audits: 0 };
  return bucket.causes[key];
}

/** Answers whether the pattern is new to the cause. */
export function addPattern({ patterns }: CauseTally, pattern: Pattern | undefined): boolean {
  if (!pattern || patterns.some((other) => digestOf(other) === digestOf(pattern))) return false;
  return patterns.length < MAX_PATTERNS && patterns.push(pattern) > 0;
}

/** Counts a hit for those of the causes that it has not been counted for. Answers them all. */
export function countFor(bucket: Bucket, causes: readonly string[], counted: readonly string[] = []): string[] {
  if (counted.length === 0 && causes.length > 0) bucket.attributed = (bucket.attributed ?? 0) + 1;
  for (const key of causes) if (!counted.includes(key)) tallyOfCause(bucket, key).hits++;
  return [...new Set([...counted, ...causes])];
}

/** The causes of mixed buckets that have a finding. */
export function filedCausesIn(buckets: Buckets): FiledIn[] {
  const mixed = Object.values(buckets).filter((bucket) => bucket.mixed);
  const keysOf = (bucket: Bucket): string[] =>
    bucket.samples.flatMap((sample) => (sample.analysis && causeKeyOf(bucket, sample)) || []);
  return mixed.flatMap((bucket) => {
    const { target, isShared, causes = {} } = bucket;
    const scope = scopeOf(bucket);
    const filed = new Set(mixed.filter((other) => other.target === target && scopeOf(other) === scope).flatMap(keysOf));
    const own = [...new Set([...keysOf(bucket), ...Object.keys(causes)])].filter((key) => filed.has(key));
    return own.map((key) => ({ target, scope, isShared, key, patterns: causes[key]?.patterns ?? [] }));
  });
}

/** A hit that the baseline passes is not explained by a bug that the baseline has. */
export function filedFor(all: readonly FiledIn[], target: string, symptom: Symptom, isShared = false): FiledCause[] {
  const patterns = new Map<string, Pattern[]>();
  for (const cause of all)
    if (cause.target === target && cause.scope === scopeOf(symptom) && (isShared || !cause.isShared))
      patterns.set(cause.key, [...(patterns.get(cause.key) ?? []), ...cause.patterns]);
  return [...patterns].map(([key, own]) => ({ key, patterns: own }));
}

/** The hits that wait to be examined, as no filed cause explains them. */
export function unexplainedIn({ samples }: Bucket): Sample[] {
  return samples.filter(({ analysis, purpose }) => !analysis && !purpose);
}

/**
 * The cause for which a hit would make a better finding than the one that is filed. An earlier run counts as better
 * only where findings must not depend on timing.
 */
export function causeToStandFor(
  bucket: Bucket,
  sample: Sample,
  causes: readonly string[],
  isOrdered: boolean,
): string | undefined {
  return causes.find((key) => {
    const rivals = bucket.samples.filter(
      (other) =>
        other !== sample &&
        (causeKeyOf(bucket, other) ?? (typeof other.purpose === 'object' && other.purpose.standsFor)) === key,
    );
    const beats = (rival: Sample): boolean =>
      isOrdered ? byMerit(sample, rival) < 0 : !!sample.recipe && !rival.recipe && !rival.analysis?.reachedBy?.length;
    return rivals.length > 0 && rivals.every(beats);
  });
}

function strangeMarksOf({ familiar = [] }: Bucket, attribution: PackedHit['attribution']): string[] {
  return attribution?.marks.filter((mark) => !familiar.includes(mark)) ?? [];
}

/** A cause with no pattern gets only the hits that have nothing new about them. */
export function causesOf(bucket: Bucket, attribution: PackedHit['attribution']): readonly string[] {
  if (!bucket.mixed || !attribution) return [];
  const { causes, fallback } = attribution;
  return fallback !== undefined && strangeMarksOf(bucket, attribution).length === 0 ? [fallback] : causes;
}

/** Keeps the hit as a sample if it is worth examining, and answers that. */
export function offer(
  bucket: Bucket,
  { attribution }: PackedHit,
  plain: Sample,
  isOrdered: boolean,
): Sample | undefined {
  if (!bucket.mixed) {
    bucket.samples = chooseSamples(bucket, [...bucket.samples, plain]);
    return bucket.samples.includes(plain) ? plain : undefined;
  }
  const { isDoubtful, marks = [] } = attribution ?? {};
  const causes = causesOf(bucket, attribution);
  const strange = strangeMarksOf(bucket, attribution);
  const standsFor = causeToStandFor(bucket, plain, causes, isOrdered);
  const due = causes
    .map((key) => tallyOfCause(bucket, key))
    .filter(({ hits, audits }) => hits >= AUDIT_SPACING ** (audits + 1));
  const hasRoom =
    bucket.samples.filter(({ purpose, analysis }) => purpose === 'audit' && !analysis).length < MAX_AUDITS_WAITING;
  const isAudited = bucket.generic && strange.length > 0 && hasRoom && (isDoubtful || due.length > 0);
  const isWaiting = causes.length === 0 && unexplainedIn(bucket).length < MAX_WAITING[Math.min(strange.length, 1)];
  if (!isWaiting && standsFor === undefined && !(causes.length > 0 && isAudited)) return undefined;
  const purpose = isWaiting ? undefined : standsFor === undefined ? ('audit' as const) : { standsFor };
  if (purpose === 'audit') for (const tally of due) tally.audits++;
  bucket.familiar = [...(bucket.familiar ?? []), ...strange].slice(-MAX_MARKS);
  const sample = { ...plain, novelty: strange.length, marks: marks.length <= FEW_MARKS ? marks : undefined, purpose };
  bucket.samples.push(sample);
  return sample;
}

/** For a report of several campaigns. */
export function mergedBucket(sum: Bucket | undefined, more: Bucket): Bucket {
  const merged: Bucket = sum ?? { ...more, hits: 0, samples: [], sightings: [], causes: {}, attributed: 0 };
  merged.hits += more.hits;
  merged.attributed = (merged.attributed ?? 0) + (more.attributed ?? 0);
  merged.samples = chooseSamples(merged, [...merged.samples, ...more.samples]);
  for (const sighting of more.sightings ?? []) noteSighting(merged, sighting);
  for (const [key, { hits, patterns }] of Object.entries(more.causes ?? {})) {
    tallyOfCause(merged, key).hits += hits;
    for (const pattern of patterns) addPattern(tallyOfCause(merged, key), pattern);
  }
  return merged;
}
