/** Where draws come from. fast-check's `Random` is one. */
export interface RandomSource {
  /** Both ends are included. */
  nextInt(min: number, max: number): number;
}

const RESOLUTION = 1 << 20;

/** Random choices. */
export class Chooser {
  constructor(private readonly source: RandomSource) {}

  /** From 0 up to, but not including, `count`. */
  below(count: number): number {
    return count > 1 ? this.source.nextInt(0, count - 1) : 0;
  }

  /** Both ends are included. */
  between(min: number, max: number): number {
    return min + this.below(max - min + 1);
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.below(RESOLUTION) / RESOLUTION;
  }

  chance(probability = 0.5): boolean {
    return this.fraction() < probability;
  }

  /** Any 32 bits, unsigned. */
  word(): number {
    return this.source.nextInt(-0x80000000, 0x7fffffff) >>> 0;
  }

  /** For a list that is not empty. */
  oneOf<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items.length > 0 ? this.oneOf(items) : undefined;
  }

  /** An item that `suits`. It looks at no more than `tries` items, so its cost does not follow the list's length. */
  find<T>(items: readonly T[], suits: (item: T) => unknown, tries = 24): T | undefined {
    const count = items.length;
    // A prime stride spreads the looks over the list, so that neighbours of misfits are not favoured much.
    const stride = count % 7919 === 0 ? 1 : 7919;
    for (let left = Math.min(count, tries), at = this.below(count); left > 0; left--, at = (at + stride) % count) {
      const item = items[at];
      if (suits(item)) return item;
    }
    return undefined;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const order = items.slice();
    for (let at = order.length - 1; at > 0; at--) {
      const other = this.below(at + 1);
      [order[at], order[other]] = [order[other], order[at]];
    }
    return order;
  }

  /** The numbers below `count`, shuffled. */
  permutation(count: number): number[] {
    return this.shuffled(Array.from({ length: count }, (_, at) => at));
  }
}
