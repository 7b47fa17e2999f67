const REMEMBERED_CALLS = 100;
const ENOUGH_CALLS = 5;
const MARGIN = 10;
const SHORTEST_MS = 500;

/** How long a target usually takes, so that a hang is suspected long before the full time limit. */
export class Pace {
  private readonly durations: number[] = [];

  constructor(private readonly fullMs: number) {}

  note(ms: number): void {
    if (this.durations.push(ms) > REMEMBERED_CALLS) this.durations.shift();
  }

  get isKnown(): boolean {
    return this.durations.length >= ENOUGH_CALLS;
  }

  /** Ten times what nine calls in ten stay under. */
  get firstLimitMs(): number {
    if (!this.isKnown) return this.fullMs;
    const usual = this.durations.toSorted((a, b) => a - b)[Math.floor(0.9 * (this.durations.length - 1))];
    return Math.min(this.fullMs, Math.max(SHORTEST_MS, Math.ceil(MARGIN * usual)));
  }
}
