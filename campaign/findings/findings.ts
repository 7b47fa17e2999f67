// A campaign's findings follow from its ledger.
import { digestOf } from '../../case/digest.ts';
import { type Bucket, tallyOf } from '../state/ledger.ts';
import type { Sample } from '../state/samples.ts';
import type { State } from '../state/state.ts';
import type { Analysis } from '../tasks.ts';
import { areAlike, type Family, familyOf, signatureOf } from './family.ts';
import { type Identifiable, KnownBugs } from './known.ts';
import type { FindingRecord } from './record.ts';

export interface Finding {
  readonly record: FindingRecord;
  /** It holds the files. */
  readonly sample: Sample;
}

/** A signature that has no finding yet, as its first hit waits to be shrunk. */
export type Unfiled = Pick<Bucket, 'target' | 'kind' | 'signature' | 'hits'> & { readonly known: boolean };

interface Group {
  readonly sample: Sample;
  readonly analysis: Analysis;
  readonly family: Family | undefined;
  hits: number;
}

export function knownBugsOf({ known, ledger }: State): KnownBugs {
  return new KnownBugs(known, ledger.targets.filter(({ spec }) => spec.type === 'cmd').length);
}

/** Samples that were shrunk come first, each kind in order. Hits that were not told apart go to the first group. */
function groupsOf(bucket: Bucket, hasPasses: boolean): Group[] {
  const groups: Group[] = [];
  const isShrunk = ({ analysis }: Sample): boolean =>
    analysis?.outcome === 'complete' || analysis?.outcome === 'out-of-calls';
  for (const sample of bucket.samples.toSorted((a, b) => Number(isShrunk(b)) - Number(isShrunk(a)))) {
    const { analysis } = sample;
    if (!analysis) continue;
    const family = bucket.mixed && isShrunk(sample) ? familyOf(bucket, analysis, hasPasses) : undefined;
    const alike = family ? groups.find((group) => group.family && areAlike(group.family, family)) : groups[0];
    if (alike) alike.hits++;
    else groups.push({ sample, analysis, family, hits: 1 });
  }
  if (groups.length > 0)
    groups[0].hits = Math.max(
      1,
      groups.slice(1).reduce((rest, { hits }) => rest - hits, bucket.hits),
    );
  return groups;
}

function findingOf(state: State, known: KnownBugs, bucket: Bucket, group: Group): Finding {
  const { kind, target, generic, alias } = bucket;
  const { sample, family, hits } = group;
  const { outcome, ...analysis } = group.analysis;
  const { targetSpec } = analysis;
  const signature = family ? signatureOf(family) : bucket.signature;
  const bug = known.find({ kind, signature, generic, alias, family, target, targetSpec });
  const record: FindingRecord = {
    formatVersion: 1,
    id: sample.findingId ?? `${targetSpec.type}-${kind}-${digestOf([target, signature], 8)}`,
    kind,
    target,
    signature,
    hits,
    generic,
    alias,
    family,
    known: bug && { note: bug.note, link: bug.link },
    shrunk: outcome === 'complete',
    ...analysis,
    campaignSeed: sample.campaignSeed,
    run: sample.run,
    guidance: sample.guidance,
    foundAfterSeconds: sample.foundMs / 1000,
    signatureRules: state.signatureRules,
  };
  return { record, sample };
}

/** New ones first, the most hit first. */
export function findingsOf(state: State): Finding[] {
  const known = knownBugsOf(state);
  const findings = Object.values(state.ledger.buckets).flatMap((bucket) => {
    const hasPasses = tallyOf(state.ledger, bucket.target).spec.type === 'spirv-opt';
    return groupsOf(bucket, hasPasses).map((group) => findingOf(state, known, bucket, group));
  });
  return findings.sort(
    ({ record: a }, { record: b }) =>
      Number(!!a.known) - Number(!!b.known) || b.hits - a.hits || (a.id < b.id ? -1 : 1),
  );
}

export function unfiledBucketsOf({ ledger }: State): (Bucket & Identifiable)[] {
  return Object.values(ledger.buckets)
    .filter(({ samples }) => samples.every(({ analysis }) => !analysis))
    .map((bucket) => ({ ...bucket, targetSpec: tallyOf(ledger, bucket.target).spec }));
}

export function unfiledOf(state: State): Unfiled[] {
  const known = knownBugsOf(state);
  return unfiledBucketsOf(state).map((bucket) => {
    const { target, kind, signature, hits } = bucket;
    return { target, kind, signature, hits, known: known.find(bucket) !== undefined };
  });
}
