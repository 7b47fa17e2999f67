// What the examination of a hit of a mixed bucket means for that bucket.
import { plainKeyOf } from '../../judge/causes/cause.ts';
import { overlap, type Pattern } from '../../judge/causes/pattern.ts';
import { areAlike, familyOf, signatureOf } from '../findings/family.ts';
import type { Examination, Filing } from '../tasks.ts';
import { addPattern, type Bucket, type CauseTally, causeToStandFor, countFor, tallyOfCause } from './buckets.ts';
import { causeKeyOf, type Sample } from './samples.ts';

/** One hit is taken apart into at most this many causes. */
const MAX_CAUSES = 6;

/** Whether a filed cause is to be kept out of the sample's way while that is examined. */
export function isSetAsideFor(bucket: Bucket, sample: Sample, key: string): boolean {
  const { purpose, analysis, counted = [] } = sample;
  if (analysis) return key !== causeKeyOf(bucket, sample);
  return purpose === 'audit' ? !counted.includes(key) : key !== purpose?.standsFor;
}

/** A finding of version 1 is named by its family and has no pattern. The first hit of that family gives it one. */
function releasedKeyFor(bucket: Bucket, { analysis }: Filing, pattern: Pattern | undefined): string | undefined {
  // Another worker may have brought the same pattern meanwhile.
  const fits = ({ patterns }: CauseTally): boolean =>
    patterns.length === 0 || patterns.some((other) => pattern && overlap(other, pattern));
  const family = familyOf(bucket, analysis);
  return bucket.samples
    .flatMap((other) => {
      const theirs = other.analysis && familyOf(bucket, other.analysis);
      const key = other.analysis?.cause?.key;
      return family &&
        theirs &&
        key === signatureOf(theirs) &&
        !other.analysis?.reducedConfiguration &&
        areAlike(family, theirs)
        ? key
        : [];
    })
    .find((key) => key !== plainKeyOf(bucket) && fits(tallyOfCause(bucket, key)));
}

/** Answers the key of the cause that was found, and the sample under which the hit is to be examined again, if it is. */
export function enterCause(
  bucket: Bucket,
  sample: Sample,
  examination: Examination,
  isOrdered: boolean,
): { key: string | undefined; next: Sample | undefined } {
  const { explainedBy = [], cause, hasMore, filing } = examination;
  const key = (filing && releasedKeyFor(bucket, filing, cause?.pattern)) ?? cause?.key;
  const causes = key === undefined ? explainedBy : [key, ...explainedBy];
  const isFirstLook = !sample.purpose && !sample.analysis;
  sample.counted = sample.isRecount
    ? [...new Set([...(sample.counted ?? []), ...causes])]
    : countFor(bucket, causes, sample.counted);
  const isNewPattern = key !== undefined && addPattern(tallyOfCause(bucket, key), cause?.pattern);
  if (cause && isFirstLook) bucket.fruitless = filing ? 0 : (bucket.fruitless ?? 0) + 1;
  if (!isFirstLook) return { key, next: undefined };
  if (hasMore && (isNewPattern || filing) && sample.counted.length < MAX_CAUSES) {
    if (!filing) return { key, next: sample };
    const next = { ...sample, name: `${sample.name}-more` };
    bucket.samples.push(next);
    return { key, next };
  }
  const standsFor = filing ? undefined : causeToStandFor(bucket, sample, causes, isOrdered);
  if (standsFor !== undefined) sample.purpose = { standsFor };
  return { key, next: standsFor === undefined ? undefined : sample };
}
