// A campaign's findings follow from its ledger.

import { digestOf } from '../../case/packing.ts';
import { type Bucket, type Sample, tallyOf } from '../state/ledger.ts';
import type { State } from '../state/state.ts';
import type { Analysis } from '../tasks.ts';
import { areAlike, type Family, familyOf, signatureOf } from './family.ts';
import { findKnown } from './known.ts';
import type { FindingRecord } from './record.ts';

export interface Finding {
  readonly record: FindingRecord;
  /** The sample that holds its files. */
  readonly sample: string;
}

interface Group {
  readonly sample: Sample;
  readonly analysis: Analysis;
  readonly family: Family | undefined;
  hits: number;
}

/** Samples are taken in order, up to the first that is not shrunk yet. Hits that were not told apart go to the first. */
function groupsOf(bucket: Bucket, hasPasses: boolean): Group[] {
  const groups: Group[] = [];
  for (const sample of bucket.samples) {
    const { analysis } = sample;
    if (!analysis || (analysis.outcome === 'interrupted' && groups.length > 0)) break;
    const isTelling = bucket.mixed && ['complete', 'out-of-calls'].includes(analysis.outcome);
    const family = isTelling ? familyOf(bucket, analysis, hasPasses) : undefined;
    const alike = family ? groups.find((group) => group.family && areAlike(group.family, family)) : groups[0];
    if (alike) alike.hits++;
    else groups.push({ sample, analysis, family, hits: 1 });
  }
  if (groups.length > 0) groups[0].hits += groups.reduce((rest, { hits }) => rest - hits, bucket.hits);
  return groups;
}

function findingOf({ ledger, known, signatureRules }: State, bucket: Bucket, group: Group): Finding {
  const { kind, target, generic } = bucket;
  const { sample, family, hits } = group;
  const { outcome, ...analysis } = group.analysis;
  const { spec: targetSpec } = tallyOf(ledger, target);
  const signature = family ? signatureOf(family) : bucket.signature;
  const bug = findKnown(known, { kind, signature, family, target, targetSpec });
  const record: FindingRecord = {
    formatVersion: 1,
    id: `${targetSpec.type}-${kind}-${digestOf([target, signature], 8)}`,
    kind,
    target,
    signature,
    hits,
    generic,
    family,
    known: bug && { note: bug.note, link: bug.link },
    shrunk: outcome === 'complete',
    ...analysis,
    campaignSeed: sample.campaignSeed,
    run: sample.run,
    foundAfterSeconds: sample.foundMs / 1000,
    targetSpec,
    signatureRules,
  };
  return { record, sample: sample.name };
}

/** New ones first, the most hit first. */
export function findingsOf(state: State): Finding[] {
  const findings = Object.values(state.ledger.buckets).flatMap((bucket) => {
    const hasPasses = tallyOf(state.ledger, bucket.target).spec.type === 'spirv-opt';
    return groupsOf(bucket, hasPasses).map((group) => findingOf(state, bucket, group));
  });
  return findings.sort(
    ({ record: a }, { record: b }) =>
      Number(!!a.known) - Number(!!b.known) || b.hits - a.hits || (a.id < b.id ? -1 : 1),
  );
}

/** The signatures that have no finding yet, as their first hit waits to be shrunk. */
export function unfiledOf({
  ledger,
  known,
}: State): (Pick<Bucket, 'target' | 'kind' | 'signature' | 'hits'> & { known: boolean })[] {
  return Object.values(ledger.buckets)
    .filter(({ samples }) => !samples[0].analysis)
    .map(({ target, kind, signature, hits }) => {
      const targetSpec = tallyOf(ledger, target).spec;
      return { target, kind, signature, hits, known: !!findKnown(known, { kind, signature, target, targetSpec }) };
    });
}
