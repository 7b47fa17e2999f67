// A campaign's findings follow from its ledger: one for each cause.
import { digestOf } from '../../case/digest.ts';
import { plainKeyOf } from '../../judge/causes/cause.ts';
import { type Bucket, type CauseTally, unexplainedIn } from '../state/buckets.ts';
import { tallyOf } from '../state/ledger.ts';
import { byMerit, causeKeyOf, isSettled, type Sample } from '../state/samples.ts';
import type { State } from '../state/state.ts';
import type { Analysis } from '../tasks.ts';
import { familyOf } from './family.ts';
import { type Identifiable, KnownBugs } from './known.ts';
import type { FindingRecord } from './record.ts';

export interface Finding {
  readonly record: FindingRecord;
  /** It holds the files. */
  readonly sample: Sample;
}

/** Hits that no finding stands for yet. */
export type Unfiled = Pick<FindingRecord, 'target' | 'kind' | 'signature' | 'hits' | 'regression'> & {
  readonly known: boolean;
};

export function knownBugsOf({ known, ledger }: State): KnownBugs {
  return new KnownBugs(known, ledger.targets.filter(({ spec }) => spec.type === 'cmd').length);
}

/** Whether it fails the campaign. */
export function isNew({ known, regression }: { known?: unknown; regression?: boolean | undefined }): boolean {
  return !known && regression !== false;
}

export function identityOfCause({
  target,
  kind,
  cause,
  signature,
}: Pick<FindingRecord, 'target' | 'kind' | 'cause' | 'signature'>): string {
  return JSON.stringify([target, kind, cause ?? signature]);
}

type Tally = Pick<CauseTally, 'hits'> & Partial<CauseTally>;

/** One cause may have hits in several buckets. */
function talliesByCause(buckets: readonly Bucket[]): Map<string, Tally[]> {
  const tallies = new Map<string, Tally[]>();
  for (const bucket of buckets) {
    const { target, kind, signature, mixed, causes = {} } = bucket;
    for (const [cause, tally] of mixed ? Object.entries(causes) : [[plainKeyOf(bucket), bucket] as const]) {
      const identity = identityOfCause({ target, kind, signature, cause });
      tallies.set(identity, [...(tallies.get(identity) ?? []), tally]);
    }
  }
  return tallies;
}

function findingOf(
  state: State,
  known: KnownBugs,
  [bucket, sample]: readonly [Bucket, Sample],
  tallies: readonly Tally[],
): Finding {
  const { kind, target, generic, alias, isRuled } = bucket;
  const key = causeKeyOf(bucket, sample) as string;
  const { outcome, cause, ...analysis } = sample.analysis as Analysis;
  const identity = {
    kind,
    target,
    signature: cause?.signature ?? key,
    cause: key,
    symptom: bucket.signature,
    generic,
    alias,
    isRuled,
    sightings: bucket.sightings,
    family: familyOf(bucket, sample.analysis as Analysis),
  };
  const bug = known.find({ ...identity, targetSpec: analysis.targetSpec });
  const before = state.earlier?.find(
    (entry) => (entry.cause ?? entry.signature) === key && entry.kind === kind && entry.target === target,
  );
  const record: FindingRecord = {
    formatVersion: 1,
    id: sample.findingId ?? `${analysis.targetSpec.type}-${kind}-${digestOf([target, key], 8)}`,
    ...identity,
    hits: Math.max(
      1,
      tallies.reduce((sum, { hits }) => sum + hits, 0),
    ),
    known: bug && { note: bug.note, link: bug.link },
    status: state.earlier && (before ? (before.wasFixed ? 'back-again' : 'still-there') : 'new'),
    shrunk: outcome === 'complete',
    ...analysis,
    patterns: tallies.flatMap(({ patterns = [] }) => patterns),
    campaignSeed: sample.campaignSeed,
    run: sample.run,
    guidance: sample.guidance,
    foundAfterSeconds: sample.foundMs / 1000,
    signatureRules: state.signatureRules,
  };
  return { record, sample };
}

/** What a maintainer would look at first has the highest rank. */
function rankOf(record: FindingRecord): number {
  const isReached = record.reachedBy === undefined || record.reachedBy.length > 0;
  const traits = [isNew(record), record.status !== 'still-there', record.kind === 'wrong-result', isReached];
  return traits.reduce((rank, trait) => 2 * rank + Number(trait), 0);
}

export function findingsOf(state: State): Finding[] {
  const known = knownBugsOf(state);
  const buckets = Object.values(state.ledger.buckets);
  const filed = buckets.flatMap((bucket) =>
    bucket.samples.filter(({ analysis }) => analysis).map((sample) => [bucket, sample] as const),
  );
  const isOld = ({ analysis }: Sample): number => Number(analysis?.regression === false);
  filed.sort(([, a], [, b]) => isOld(a) - isOld(b) || Number(isSettled(b)) - Number(isSettled(a)) || byMerit(a, b));
  const best = new Map<string, (typeof filed)[number]>();
  for (const [bucket, sample] of filed) {
    const identity = identityOfCause({
      target: bucket.target,
      kind: bucket.kind,
      signature: '',
      cause: causeKeyOf(bucket, sample),
    });
    if (!best.has(identity)) best.set(identity, [bucket, sample]);
  }
  const tallies = talliesByCause(buckets);
  return [...best]
    .map(([identity, pair]) => findingOf(state, known, pair, tallies.get(identity) ?? []))
    .sort(({ record: a }, { record: b }) => rankOf(b) - rankOf(a) || b.hits - a.hits || (a.id < b.id ? -1 : 1));
}

/** A bucket with no finding, or with hits that its findings do not explain and that have not been examined. */
export function unfiledBucketsOf({ ledger }: State): (Identifiable & Pick<Unfiled, 'hits' | 'regression'>)[] {
  const unfiled = Object.values(ledger.buckets).flatMap((bucket) => {
    const isFiled = bucket.samples.some(({ analysis }) => analysis) || !!bucket.attributed;
    const hits = !isFiled ? bucket.hits : bucket.mixed ? unexplainedIn(bucket).length : 0;
    const names = {
      signature: plainKeyOf(bucket),
      symptom: bucket.signature,
      cause: plainKeyOf(bucket),
    };
    const regression = bucket.isShared ? false : undefined;
    return hits === 0 ? [] : { ...bucket, ...names, hits, regression, targetSpec: tallyOf(ledger, bucket.target).spec };
  });
  // Wrong and undefined results are two buckets with one name.
  const nameOf = ({ target, kind, signature, regression }: (typeof unfiled)[number]): string =>
    JSON.stringify([target, kind, signature, regression]);
  const byName = new Map<string, (typeof unfiled)[number]>();
  for (const each of unfiled)
    byName.set(nameOf(each), { ...each, hits: each.hits + (byName.get(nameOf(each))?.hits ?? 0) });
  return [...byName.values()];
}

export function unfiledOf(state: State): Unfiled[] {
  const known = knownBugsOf(state);
  return unfiledBucketsOf(state).map((bucket) => {
    const { target, kind, signature, hits, regression } = bucket;
    return { target, kind, signature, hits, regression, known: known.find(bucket) !== undefined };
  });
}
