/** Where draws come from. fast-check's `Random` is one. */
export interface RandomSource {
  /** Both ends are included. */
  nextInt(min: number, max: number): number;
}

const RESOLUTION = 1 << 30;

/** Random choices. A step makes dozens, so they come from a xorshift generator that the source only starts. */
export class Chooser {
  private readonly state = new Int32Array(4);

  constructor(source: RandomSource) {
    for (let at = 0; at < 4; at++) this.state[at] = source.nextInt(-0x80000000, 0x7fffffff);
    this.state[0] ||= 1;
  }

  /** From 0 up to, but not including, `count`. */
  below(count: number): number {
    return count > 1 ? Math.floor((this.next() / RESOLUTION) * count) : 0;
  }

  /** Both ends are included. */
  between(min: number, max: number): number {
    return min + this.below(max - min + 1);
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.next() / RESOLUTION;
  }

  chance(probability = 0.5): boolean {
    return this.next() < probability * RESOLUTION;
  }

  /** Any 32 bits, unsigned. */
  word(): number {
    return ((this.next() << 2) ^ this.next()) >>> 0;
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

  /** Thirty bits of Marsaglia's xorshift128. */
  private next(): number {
    const { state } = this;
    const oldest = state[0] ^ (state[0] << 11);
    const newest = state[3];
    state[0] = state[1];
    state[1] = state[2];
    state[2] = newest;
    state[3] = newest ^ (newest >>> 19) ^ oldest ^ (oldest >>> 8);
    return state[3] >>> 2;
  }
}
