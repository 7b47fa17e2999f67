// Which hits are kept and shrunk. The choice goes by run index alone, so it is the same in whatever order runs finish.
import type { Analysis } from '../tasks.ts';

export interface Sample {
  /** Names its file in the campaign's folder. */
  readonly name: string;
  readonly campaignSeed: number;
  readonly run: number;
  readonly foundMs: number;
  /** The id of the seed, if that fails by itself. */
  readonly failingSeed?: string | undefined;
  /** Names the snapshot of guidance that its case was drawn under. */
  readonly guidance?: string | undefined;
  analysis?: Analysis | undefined;
  /** Set where its finding must keep an id that its signature no longer gives. */
  findingId?: string | undefined;
}

/** Where hits are told apart after shrinking, this many are shrunk in the first runs, and again as the runs double. */
const SAMPLES_PER_EPOCH = 3;
const FIRST_EPOCH = 1024;
/** Beside those, one for each of this many seeds that fail by themselves. */
const MAX_FAILING_SEEDS = 40;

export function isSettled({ analysis }: Sample): boolean {
  return analysis !== undefined && analysis.outcome !== 'interrupted';
}

/**
 * The samples to keep, earliest first. One that is filed stays until those that come before it are settled, so that a
 * finding never goes away for a while.
 */
export function chooseSamples(candidates: readonly Sample[], isMixed: boolean): Sample[] {
  const placeOf = ({ run, failingSeed }: Sample): string | number =>
    !isMixed ? 0 : (failingSeed ?? Math.floor(Math.log2(Math.max(1, (2 * run) / FIRST_EPOCH))));
  const kept: Sample[] = [];
  for (const sample of candidates.toSorted((a, b) => a.run - b.run || a.campaignSeed - b.campaignSeed)) {
    const isOfSeed = isMixed && sample.failingSeed !== undefined;
    const ahead = kept.filter((other) => !sample.analysis || isSettled(other));
    const rivals = ahead.filter((other) => placeOf(other) === placeOf(sample));
    const hasRoom = isOfSeed
      ? rivals.length === 0 && ahead.filter(({ failingSeed }) => failingSeed).length < MAX_FAILING_SEEDS
      : rivals.length < (isMixed ? SAMPLES_PER_EPOCH : 1);
    if (hasRoom) kept.push(sample);
  }
  return kept;
}
