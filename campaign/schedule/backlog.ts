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

/** How often hits with one mark have been examined. */
interface Looks {
  count: number;
}

interface Rated {
  readonly waiting: Waiting;
  readonly urgency: Urgency;
  readonly looks: number;
}

function urgencyOf({ bucket, sample }: Waiting, looks: number, isCovered: boolean): Urgency {
  if (bucket.isShared) return sample.purpose ? 'spare' : 'shared';
  if (!bucket.mixed || !isCovered || sample.analysis) return 'first';
  const isWornOut = !sample.novelty && looks >= LOOKS_PER_MARK && (bucket.fruitless ?? 0) >= MAX_FRUITLESS;
  return sample.purpose === 'audit' || isWornOut ? 'spare' : 'unexplained';
}

function byPriority(a: Rated, b: Rated): number {
  return (
    URGENCIES.indexOf(a.urgency) - URGENCIES.indexOf(b.urgency) ||
    (b.waiting.sample.novelty ?? 0) - (a.waiting.sample.novelty ?? 0) ||
    a.looks - b.looks ||
    a.waiting.sample.run - b.waiting.sample.run
  );
}

/** It is asked after every run, and thousands may wait by the morning, so a question costs one cheap pass over them. */
export class Backlog {
  private readonly waiting = new Map<Waiting, readonly Looks[]>();
  private readonly inHand = new Set<Waiting>();
  private readonly looks = new Map<string, Looks>();

  get size(): number {
    return this.waiting.size + this.inHand.size;
  }

  add(...more: readonly Waiting[]): void {
    for (const waiting of more) {
      const looks = marksOf(waiting).map((mark) => this.looksAt(mark));
      this.waiting.set(waiting, looks);
    }
  }

  countOf(wanted: Urgency): number {
    return this.rated().filter(({ urgency }) => urgency === wanted).length;
  }

  /** Those that a campaign may end without. */
  get dispensable(): Waiting[] {
    return this.rated().flatMap(({ urgency, waiting }) =>
      (urgency === 'spare' || urgency === 'shared') && !waiting.sample.analysis ? waiting : [],
    );
  }

  /** The most urgent of those that may go now, and of those the least familiar. */
  peek(mayGo: (urgency: Urgency, waiting: Waiting) => boolean): readonly [Urgency, Waiting] | undefined {
    let best: Rated | undefined;
    for (const one of this.rated())
      if ((!best || byPriority(one, best) < 0) && mayGo(one.urgency, one.waiting)) best = one;
    return best && [best.urgency, best.waiting];
  }

  take(taken: Waiting): void {
    for (const looks of this.waiting.get(taken) ?? []) looks.count++;
    this.waiting.delete(taken);
    this.inHand.add(taken);
  }

  finish(taken: Waiting): void {
    this.inHand.delete(taken);
  }

  /** Whether a finding for the bucket exists, or is being made. */
  isCovered(bucket: Bucket): boolean {
    const isInHand = [...this.inHand].some((other) => other.bucket === bucket);
    return isInHand || !!bucket.attributed || bucket.samples.some(({ analysis }) => analysis);
  }

  private looksAt(mark: string): Looks {
    const looks = this.looks.get(mark) ?? { count: 0 };
    this.looks.set(mark, looks);
    return looks;
  }

  private rated(): Rated[] {
    const buckets = new Map<Bucket, { samples: Set<Sample>; isCovered: boolean }>();
    const rated: Rated[] = [];
    for (const [waiting, marks] of this.waiting) {
      const { bucket, sample } = waiting;
      const known = buckets.get(bucket) ?? { samples: new Set(bucket.samples), isCovered: this.isCovered(bucket) };
      buckets.set(bucket, known);
      const looks = marks.reduce((least, { count }) => Math.min(least, count), marks[0].count);
      // A better sample may have taken its place.
      if (!known.samples.has(sample)) this.waiting.delete(waiting);
      else rated.push({ waiting, looks, urgency: urgencyOf(waiting, looks, known.isCovered) });
    }
    return rated;
  }
}
