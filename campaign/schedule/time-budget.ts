// How a campaign's time is shared between searching and shrinking, and when each must stop.
import type { Haste } from '../tasks.ts';

/** After `--time`, the runs in hand may go on this long. */
const LAST_RUNS_MS = 5000;
/** Shrinking may go on for a twentieth of `--time`, within these bounds. */
const GRACE_MS = [30_000, 600_000];
/** How long shrinking one hit is expected to take, until some have been timed. */
const FIRST_GUESS_MS = 5000;

export class TimeBudget {
  private readonly spent = { search: 0, shrink: 0 };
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
    const graceMs = Math.min(Math.max((this.totalMs ?? 0) / 20, GRACE_MS[0]), GRACE_MS[1]);
    const overMs = -this.leftMs(now);
    return overMs > graceMs ? 'end-all' : overMs > LAST_RUNS_MS ? 'end-search' : undefined;
  }

  charge(type: 'search' | 'shrink', ms: number): void {
    this.spent[type] += ms;
    if (type === 'shrink') this.hitsShrunk++;
  }

  get hasShrunkLongerThanSearched(): boolean {
    return this.spent.shrink > this.spent.search;
  }

  /** Shrinking gets up to half the workers, or of one worker's time, until the time left is needed for the backlog. */
  shrinkSlots(slots: number, backlog: number, now: number): number {
    const backlogMs = (backlog * (this.spent.shrink + FIRST_GUESS_MS)) / (this.hitsShrunk + 1) / slots;
    if (backlogMs > this.leftMs(now)) return slots;
    return (this.hasShrunkLongerThanSearched ? Math.floor : Math.ceil)(slots / 2);
  }
}
