// Which targets are out of order, when to ask about them again, and how long the search waits for them.

const RETRY_MS = 1000;
/** A campaign with no `--time` waits this long for a target. */
const PATIENCE_MS = 60_000;

interface Outage {
  readonly since: number;
  /** Infinite while a question is under way. */
  askAt: number;
}

export class Outages {
  private readonly outages = new Map<string, Outage>();

  constructor(
    private readonly targets: readonly string[],
    private readonly hasTimeBudget: boolean,
  ) {}

  get absent(): string[] {
    return [...this.outages.keys()];
  }

  note(target: string, isInOrder: boolean, now: number): void {
    if (isInOrder) this.outages.delete(target);
    else this.outages.set(target, { since: this.outages.get(target)?.since ?? now, askAt: now + RETRY_MS });
  }

  /** A target to ask about now. It is not offered again until its answer is noted. */
  takeDue(now: number): string | undefined {
    const [target, outage] = [...this.outages].find(([, { askAt }]) => askAt <= now) ?? [];
    if (outage) outage.askAt = Number.POSITIVE_INFINITY;
    return target;
  }

  /** A number of runs is spent only on every target, while there is hope of that. Time passes in any case. */
  holdsUpSearch(now: number): boolean {
    return this.areAllOut || (!this.hasTimeBudget && this.areAwaited(now));
  }

  isHopeless(now: number): boolean {
    return this.areAllOut && !this.hasTimeBudget && !this.areAwaited(now);
  }

  private get areAllOut(): boolean {
    return this.outages.size === this.targets.length;
  }

  private areAwaited(now: number): boolean {
    return [...this.outages.values()].some(({ since }) => now - since < PATIENCE_MS);
  }
}
