import type { Chooser } from '../../../engine/generation/chooser.ts';

/** A form's constants and choices. Every answer is allowed, so a message may hold any words. */
export interface Parameters {
  below(count: number): number;
  /** An integer of the width, unsigned. */
  bits(width: number): bigint;
}

/** Reads the words of a message in order. */
export class StoredParameters implements Parameters {
  private at = 0;

  constructor(private readonly words: readonly number[]) {}

  below(count: number): number {
    return this.next() % count;
  }

  bits(width: number): bigint {
    const low = BigInt(this.next());
    return BigInt.asUintN(width, width > 32 ? low | (BigInt(this.next()) << 32n) : low);
  }

  private next(): number {
    return this.words[this.at++] ?? 0;
  }
}

/** Draws each answer, and keeps the words that would give it again. */
export class DrawnParameters implements Parameters {
  readonly words: number[] = [];

  constructor(private readonly choose: Chooser) {}

  below(count: number): number {
    const word = this.choose.below(count);
    this.words.push(word);
    return word;
  }

  bits(width: number): bigint {
    const bits = drawTellingBits(this.choose, width);
    this.words.push(Number(BigInt.asUintN(32, bits)));
    if (width > 32) this.words.push(Number(bits >> 32n));
    return bits;
  }
}

/** Mostly the values that folding rules single out or trip over: small ones, powers of two, masks and extremes. */
export function drawTellingBits(choose: Chooser, width: number): bigint {
  return BigInt.asUintN(width, drawTelling(choose, width));
}

function drawTelling(choose: Chooser, width: number): bigint {
  switch (choose.below(8)) {
    case 0:
    case 1:
      return BigInt(choose.between(-1, 2));
    case 2:
    case 3:
      return BigInt(choose.between(-9, 17));
    case 4:
      return (1n << BigInt(width - 1)) + BigInt(choose.oneOf([0, 0, -1, 1]));
    case 5:
      return BigInt(choose.oneOf([1, 1, -1])) << BigInt(choose.below(width));
    case 6:
      return (1n << BigInt(choose.chance() ? choose.below(width) : 8 * choose.between(1, width / 8))) - 1n;
    default:
      return (BigInt(choose.word()) << 32n) | BigInt(choose.word());
  }
}
