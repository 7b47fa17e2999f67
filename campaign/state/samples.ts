// Which hits are kept and examined, and which of them stands for a cause.
import { plainKeyOf } from '../../judge/causes/cause.ts';
import type { Analysis } from '../tasks.ts';
import type { Bucket } from './buckets.ts';

export interface Sample {
  /** Names its file in the campaign's folder. */
  readonly name: string;
  readonly campaignSeed: number;
  readonly run: number;
  readonly foundMs: number;
  /** Names the snapshot of guidance that its case was drawn under. */
  readonly guidance?: string | undefined;
  /** The usual pass list that it failed with, if it was one. */
  readonly recipe?: string | undefined;
  /** How many of its marks no earlier sample had. */
  readonly novelty?: number | undefined;
  /** What the filed causes leave unexplained in it, if that is little. */
  readonly marks?: readonly string[] | undefined;
  /** The causes that its hit has been counted for. */
  counted?: readonly string[] | undefined;
  /** Its run has been counted in the bucket for another hit. */
  readonly isRecount?: boolean | undefined;
  /** For a hit that filed causes explain: it is examined in case they hide another, or to stand for this one. */
  purpose?: 'audit' | { readonly standsFor: string } | undefined;
  analysis?: Analysis | undefined;
  /** Set where its finding must keep an id that its cause no longer gives. */
  findingId?: string | undefined;
}

export function isSettled({ analysis }: Sample): boolean {
  return analysis !== undefined && analysis.outcome !== 'interrupted';
}

/** Undefined for a hit whose cause only an examination can tell. */
export function causeKeyOf(bucket: Bucket, { analysis }: Sample): string | undefined {
  return analysis?.cause?.key ?? (analysis || !bucket.mixed ? plainKeyOf(bucket) : undefined);
}

/** The better one to stand for a cause comes first. It does not depend on the order in which runs finish. */
export function byMerit(a: Sample, b: Sample): number {
  const isOld = ({ analysis }: Sample): number =>
    Number(analysis?.regression === false && isSettled(a) && isSettled(b));
  return (
    isOld(a) - isOld(b) || Number(!a.recipe) - Number(!b.recipe) || a.run - b.run || a.campaignSeed - b.campaignSeed
  );
}

/** The best of each cause. One that is filed stays until a better one is settled, so a finding never goes away for a while. */
export function chooseSamples(bucket: Bucket, candidates: readonly Sample[]): Sample[] {
  const kept: Sample[] = [];
  for (const sample of candidates.toSorted(byMerit)) {
    const key = causeKeyOf(bucket, sample);
    const isBeatenBy = (other: Sample): boolean =>
      causeKeyOf(bucket, other) === key && (!sample.analysis || isSettled(other));
    if (key === undefined || !kept.some(isBeatenBy)) kept.push(sample);
  }
  return kept;
}
