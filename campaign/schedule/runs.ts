// Which run is next. Runs finish in any order, and none waits for another.

export interface Shard {
  /** From 0. */
  readonly index: number;
  readonly count: number;
}

/** What is stored of it. */
export interface RunProgress {
  /** How many of the shard's runs have been handed out. */
  issued: number;
  /** The indexes of those that have not finished. */
  open: number[];
}

export class RunQueue {
  /** The open runs that nobody is working on. They go first. */
  private readonly waiting: number[];

  /** `limit` counts the runs of all shards together. */
  constructor(
    private readonly progress: RunProgress,
    private readonly shard: Shard,
    private readonly limit = Number.POSITIVE_INFINITY,
  ) {
    this.waiting = progress.open.filter((index) => index < limit);
  }

  get isEmpty(): boolean {
    return this.waiting.length === 0 && this.nextNew >= this.limit;
  }

  take(most: number): number[] {
    const indexes = this.waiting.splice(0, most);
    while (indexes.length < most && !this.isEmpty) {
      indexes.push(this.nextNew);
      this.progress.open.push(this.nextNew);
      this.progress.issued++;
    }
    return indexes;
  }

  putBack(index: number): void {
    this.waiting.push(index);
  }

  finish(index: number): void {
    this.progress.open = this.progress.open.filter((other) => other !== index);
  }

  private get nextNew(): number {
    return this.shard.index + this.progress.issued * this.shard.count;
  }
}
