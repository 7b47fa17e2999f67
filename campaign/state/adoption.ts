// Puts a finding that exists as a folder into a ledger, as if its hit had just been filed.
import type { FindingRecord } from '../findings/record.ts';
import { addPattern, type Buckets, bucketFor, bucketKeyOf, noteSighting, tallyOfCause } from './buckets.ts';
import type { Sample } from './samples.ts';

/** Answers the sample that must hold its files. */
export function adoptFinding(buckets: Buckets, record: FindingRecord): Sample {
  // Everything is taken out that is not the analysis, also what is not needed here.
  const { formatVersion, id, kind, target, signature, hits, generic, alias, isRuled, symptom, ...rest } = record;
  const { family, known, files, status, signatureRules, sightings = [], patterns = [], ...more } = rest;
  const { cause: key = signature, shrunk, campaignSeed, run, guidance, foundAfterSeconds, ...analysis } = more;
  const own = {
    kind,
    generic,
    alias,
    isRuled,
    pass: record.pass,
    signature: symptom ?? family?.signature ?? signature,
  };
  const isShared = record.regression === false;
  const bucket = bucketFor(buckets, target, own, isShared);
  bucket.hits += hits;
  for (const sighting of sightings) noteSighting(bucket, sighting);
  if (bucket.mixed) {
    bucket.attributed = (bucket.attributed ?? 0) + hits;
    tallyOfCause(bucket, key).hits += hits;
    for (const pattern of patterns) addPattern(tallyOfCause(bucket, key), pattern);
  }
  const sample: Sample = {
    name: `${bucketKeyOf(target, bucket, isShared)}-${id}`,
    campaignSeed,
    run,
    guidance,
    recipe: record.reachedBy?.[0],
    foundMs: 1000 * foundAfterSeconds,
    findingId: id,
    analysis: { ...analysis, outcome: shrunk ? 'complete' : 'out-of-calls', cause: { key, signature } },
  };
  bucket.samples.push(sample);
  return sample;
}
