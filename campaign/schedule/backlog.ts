// The hits that wait to be examined, and which of them is next.
import type { Bucket } from '../state/buckets.ts';
import type { Sample } from '../state/samples.ts';

/**
 * - `first`: nothing of its kind is filed yet. It is filed whatever the time.
 * - `unexplained`: the filed causes do not explain it.
 * - `shared`: the baseline fails on it too.
 * - `spare`: they do explain it, or examining its like has stopped bringing anything.
 */
export type Urgency = (typeof URGENCIES)[number];

const URGENCIES = ['first', 'unexplained', 'shared', 'spare'] as const;
const MAX_FRUITLESS = 25;
/** A mark is looked into this often, however little the other hits bring. */
const LOOKS_PER_MARK = 5;

const marksOf = ({ bucket, sample }: Waiting): string[] =>
  (sample.marks?.length ? sample.marks : ['']).map(
    (mark) => `${bucket.target} ${bucket.signature} ${bucket.pass} ${mark}`,
  );

export interface Waiting {
  readonly bucket: Bucket;
  readonly sample: Sample;
}

export class Backlog {
  private waiting: Waiting[] = [];
  private readonly inHand = new Set<Waiting>();
  private readonly looks = new Map<string, number>();

  get size(): number {
    return this.waiting.length + this.inHand.size;
  }

  add(...more: readonly Waiting[]): void {
    this.waiting.push(...more);
  }

  countOf(wanted: Urgency): number {
    return this.ranked().filter(([urgency]) => urgency === wanted).length;
  }

  /** Those that a campaign may end without. */
  get dispensable(): Waiting[] {
    return this.ranked().flatMap(([urgency, waiting]) =>
      (urgency === 'spare' || urgency === 'shared') && !waiting.sample.analysis ? waiting : [],
    );
  }

  /** The most urgent of those that may go now, and of those the least familiar. */
  peek(mayGo: (urgency: Urgency, waiting: Waiting) => boolean): readonly [Urgency, Waiting] | undefined {
    return this.ranked().find(([urgency, waiting]) => mayGo(urgency, waiting));
  }

  take(taken: Waiting): void {
    this.waiting = this.waiting.filter((other) => other !== taken);
    this.inHand.add(taken);
    for (const mark of marksOf(taken)) this.looks.set(mark, (this.looks.get(mark) ?? 0) + 1);
  }

  finish(taken: Waiting): void {
    this.inHand.delete(taken);
  }

  /** Whether a finding for the bucket exists, or is being made. */
  isCovered(bucket: Bucket): boolean {
    const isInHand = [...this.inHand].some((other) => other.bucket === bucket);
    return isInHand || !!bucket.attributed || bucket.samples.some(({ analysis }) => analysis);
  }

  private ranked(): (readonly [Urgency, Waiting])[] {
    // A better sample may have taken one's place.
    this.waiting = this.waiting.filter(({ bucket, sample }) => bucket.samples.includes(sample));
    const covered = new Map(
      [...new Set(this.waiting.map(({ bucket }) => bucket))].map((bucket) => [bucket, this.isCovered(bucket)]),
    );
    const urgencyOf = ({ bucket, sample }: Waiting, looks: number): Urgency => {
      if (bucket.isShared) return sample.purpose ? 'spare' : 'shared';
      if (!bucket.mixed || !covered.get(bucket) || sample.analysis) return 'first';
      const isWornOut = !sample.novelty && looks >= LOOKS_PER_MARK && (bucket.fruitless ?? 0) >= MAX_FRUITLESS;
      return sample.purpose === 'audit' || isWornOut ? 'spare' : 'unexplained';
    };
    return this.waiting
      .map((waiting) => {
        const looks = Math.min(...marksOf(waiting).map((mark) => this.looks.get(mark) ?? 0));
        return { waiting, looks, urgency: urgencyOf(waiting, looks), sample: waiting.sample };
      })
      .sort(
        (a, b) =>
          URGENCIES.indexOf(a.urgency) - URGENCIES.indexOf(b.urgency) ||
          (b.sample.novelty ?? 0) - (a.sample.novelty ?? 0) ||
          a.looks - b.looks ||
          a.sample.run - b.sample.run,
      )
      .map(({ urgency, waiting }) => [urgency, waiting] as const);
  }
}
