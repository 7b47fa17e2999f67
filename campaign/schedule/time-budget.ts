// How a campaign's time is shared between searching and shrinking, and when each must stop.
import type { Haste } from '../tasks.ts';
import type { Urgency } from './backlog.ts';

/** After `--time`, the runs in hand may go on this long. */
const LAST_RUNS_MS = 5000;
/** Shrinking may go on for a twentieth of `--time`, within these bounds. */
const GRACE_MS = [30_000, 600_000];
/** The rest of it is for the hits that take longer than most. */
const PLANNED_GRACE = 0.5;
/** How long shrinking one hit is expected to take, until some have been timed. */
const FIRST_GUESS_MS = 5000;
/** Of the workers' time: filing in all, failures that the baseline has too, and hits that seem to be explained. */
const SHARES = { filing: 0.4, shared: 0.15, spare: 0.05 };
const SHARED_FLOOR_MS = 10_000;

type Work = 'search' | Urgency;

export class TimeBudget {
  private readonly spent = { search: 0, first: 0, unexplained: 0, shared: 0, spare: 0 };
  private hitsShrunk = 0;

  /** `usedMs` is how much of it had gone before this process began. */
  constructor(
    private readonly totalMs: number | undefined,
    private readonly usedMs: number,
  ) {}

  /** Infinite without `--time`. `now` counts from the start of this process's work. */
  leftMs(now: number): number {
    return (this.totalMs ?? Number.POSITIVE_INFINITY) - this.usedMs - now;
  }

  hasteAt(now: number): Haste | undefined {
    const overMs = -this.leftMs(now);
    return overMs > this.graceMs ? 'end-all' : overMs > LAST_RUNS_MS ? 'end-search' : undefined;
  }

  charge(work: Work, ms: number): void {
    this.spent[work] += ms;
    if (work === 'first') this.hitsShrunk++;
  }

  get hasShrunkLongerThanSearched(): boolean {
    return this.filingMs > this.spent.search;
  }

  /** The first hits of their kinds get up to half the workers, or of one worker's time, until the time left is needed for them. */
  shrinkSlots(slots: number, backlog: number, now: number): number {
    const backlogMs = (backlog * (this.spent.first + FIRST_GUESS_MS)) / (this.hitsShrunk + 1) / slots;
    if (backlogMs > this.leftMs(now) + PLANNED_GRACE * this.graceMs) return slots;
    return (this.hasShrunkLongerThanSearched ? Math.floor : Math.ceil)(slots / 2);
  }

  /** Whether the examining of further hits has had less than its share. */
  hasRoomFor(urgency: Exclude<Urgency, 'first'>): boolean {
    const { spent, filingMs } = this;
    const totalMs = spent.search + filingMs;
    if (urgency === 'shared') return spent.shared <= Math.max(SHARED_FLOOR_MS, SHARES.shared * totalMs);
    return filingMs <= SHARES.filing * totalMs && (urgency !== 'spare' || spent.spare < SHARES.spare * totalMs);
  }

  private get graceMs(): number {
    return Math.min(Math.max((this.totalMs ?? 0) / 20, GRACE_MS[0]), GRACE_MS[1]);
  }

  private get filingMs(): number {
    const { first, unexplained, shared, spare } = this.spent;
    return first + unexplained + shared + spare;
  }
}
