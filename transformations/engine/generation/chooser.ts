/** The part of fast-check's `Random` that is drawn from. */
export interface RandomSource {
  /** Both ends are included. */
  nextInt(min: number, max: number): number;
}

const RESOLUTION = 1 << 30;

/** The choices that proposers make. Each is one draw from fast-check. */
export class Chooser {
  constructor(private readonly random: RandomSource) {}

  /** From 0 up to, but not including, `count`. */
  below(count: number): number {
    return count > 1 ? Math.floor(this.fraction() * count) : 0;
  }

  /** Both ends are included. */
  between(min: number, max: number): number {
    return min + this.below(max - min + 1);
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.random.nextInt(0, RESOLUTION - 1) / RESOLUTION;
  }

  chance(probability = 0.5): boolean {
    return this.fraction() < probability;
  }

  /** Any 32 bits, unsigned. */
  word(): number {
    return this.random.nextInt(-0x80000000, 0x7fffffff) >>> 0;
  }

  /** For a list that is not empty. */
  oneOf<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items.length > 0 ? this.oneOf(items) : undefined;
  }

  /** An item that `suits`. It looks at no more than `tries` items, so its cost does not follow the list's length. */
  find<T>(items: readonly T[], suits: (item: T) => unknown, tries = 12): T | undefined {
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
      const item = order[at];
      order[at] = order[other];
      order[other] = item;
    }
    return order;
  }

  /** The numbers below `count`, shuffled. */
  permutation(count: number): number[] {
    const numbers: number[] = [];
    for (let at = 0; at < count; at++) numbers.push(at);
    return this.shuffled(numbers);
  }
}
