// Float arithmetic that knows how far another implementation may stray from it.
import type { Registers } from '../machine/lane.ts';
import { flushingDoubt, OPEN, roundToWidth } from '../machine/scalars.ts';

export interface Real {
  readonly value: number;
  readonly doubt: number;
}

/** A function of up to three floats. It is monotonic in each of them wherever `isTame` holds. */
export interface FloatRule {
  readonly value: (a: number, b: number, c: number) => number;
  /** How far an implementation may be off, in multiples of `unitOf`. Missing where it must be exact. */
  readonly error?: (result: number, a: number, b: number) => number;
  /** Whether every implementation gets these operands right, whatever it reassociates or fuses. */
  readonly isExact?: (width: number, exact: number, a: number, b: number) => boolean;
  /** Whether Vulkan bounds the result for all operands within their doubts. */
  readonly isTame?: (a: Real, b: Real, c: Real) => boolean;
}

/**
 * The relative error granted to one basic operation: a few ULP, as a compiler may also reassociate. Vulkan asks no
 * more of doubles than of floats.
 */
export function unitOf(width: number): number {
  return width === 16 ? 2 ** -9 : 2 ** -21;
}

/** Whether a number has so few significant bits that arithmetic on such numbers is exact in any order. */
export function isShort(value: number, width: number): boolean {
  const scaled = value * (width === 16 ? 2 ** 44 + 1 : 2 ** 33 + 1);
  return scaled - (scaled - value) === value;
}

export const exact = (value: number): Real => ({ value, doubt: 0 });
export const ZERO = exact(0);
export const ONE = exact(1);

export function realAt({ values, doubts }: Registers, slot: number): Real {
  return { value: values[slot], doubt: doubts[slot] };
}

export function setReal({ values, doubts }: Registers, slot: number, { value, doubt }: Real): void {
  values[slot] = value;
  doubts[slot] = doubt;
}

function doubtOf(rule: FloatRule, width: number, result: number, a: Real, b: Real, c: Real): number {
  const inherited = a.doubt + b.doubt + c.doubt;
  if (!Number.isFinite(inherited)) return inherited;
  if (!Number.isFinite(result + a.value + b.value + c.value) || rule.isTame?.(a, b, c) === false) return OPEN;
  const unrounded = rule.value(a.value, b.value, c.value);
  let doubt = 0;
  for (let corner = 0; inherited > 0 && corner < 8; corner++) {
    const moved = rule.value(
      a.value + (corner & 1 ? a.doubt : -a.doubt),
      b.value + (corner & 2 ? b.doubt : -b.doubt),
      c.value + (corner & 4 ? c.doubt : -c.doubt),
    );
    doubt = Math.max(doubt, Math.abs(moved - unrounded));
  }
  const isExact = inherited === 0 && result === unrounded && rule.isExact?.(width, result, a.value, b.value);
  if (rule.error && !isExact) doubt += unitOf(width) * rule.error(Math.abs(result), a.value, b.value);
  doubt += flushingDoubt(unrounded, width);
  return Number.isFinite(roundToWidth(Math.abs(result) + doubt, width)) ? doubt : OPEN;
}

const allShort = (width: number, result: number, a: number, b: number): boolean =>
  isShort(result, width) && isShort(a, width) && isShort(b, width);
const sumError = (result: number, a: number, b: number): number => Math.max(result, Math.abs(a), Math.abs(b));

export const ADD: FloatRule = { value: (a, b) => a + b, error: sumError, isExact: allShort };
export const SUBTRACT: FloatRule = { value: (a, b) => a - b, error: sumError, isExact: allShort };
export const MULTIPLY: FloatRule = { value: (a, b) => a * b, error: (result) => result, isExact: allShort };
export const DIVIDE: FloatRule = {
  value: (a, b) => a / b,
  error: (result) => 2 * result,
  // It may be a product with the reciprocal, which is exact for a power of two.
  isExact: (width, result, a, b) => allShort(width, result, a, 1 / b) && isShort(b, width),
  isTame: (_, b) => Math.abs(b.value) > b.doubt && Math.abs(b.value) < 2 ** 126,
};
export const SQUARE_ROOT: FloatRule = { value: Math.sqrt, error: (result) => 3 * result };
export const FLOOR: FloatRule = { value: Math.floor };
export const TRUNCATE: FloatRule = { value: Math.trunc };
export const ABSOLUTE: FloatRule = { value: Math.abs };
// Where one operand is NaN the result is the other, as NMin and NMax demand and FMin and FMax allow.
export const MINIMUM: FloatRule = { value: (a, b) => (b < a || Number.isNaN(a) ? b : a) };
export const MAXIMUM: FloatRule = { value: (a, b) => (b > a || Number.isNaN(a) ? b : a) };
export const CLAMP: FloatRule = {
  value: (x, low, high) => MINIMUM.value(MAXIMUM.value(x, low, 0), high, 0),
  isTame: (_, low, high) => low.value + low.doubt <= high.value - high.doubt,
};

/** The arithmetic of one width. */
export class Reals {
  constructor(
    readonly width: number,
    private readonly tracksRounding: boolean,
  ) {}

  apply(rule: FloatRule, a: Real, b: Real = ZERO, c: Real = ZERO): Real {
    const value = roundToWidth(rule.value(a.value, b.value, c.value), this.width);
    return {
      value,
      doubt: this.tracksRounding ? doubtOf(rule, this.width, value, a, b, c) : a.doubt + b.doubt + c.doubt,
    };
  }

  add(a: Real, b: Real): Real {
    return this.apply(ADD, a, b);
  }

  subtract(a: Real, b: Real): Real {
    return this.apply(SUBTRACT, a, b);
  }

  multiply(a: Real, b: Real): Real {
    return this.apply(MULTIPLY, a, b);
  }

  divide(a: Real, b: Real): Real {
    return this.apply(DIVIDE, a, b);
  }

  dot(a: readonly Real[], b: readonly Real[]): Real {
    let sum = this.multiply(a[0], b[0]);
    for (let at = 1; at < a.length; at++) sum = this.add(sum, this.multiply(a[at], b[at]));
    return sum;
  }

  /** The value of `usual`, with a doubt that also covers another formula that an implementation may use. */
  either(usual: Real, other: () => Real): Real {
    if (!this.tracksRounding || !Number.isFinite(usual.doubt)) return usual;
    const { value, doubt } = other();
    return widened(usual, Number.isFinite(value + doubt) ? Math.abs(value - usual.value) + doubt : OPEN);
  }

  /** The doubt of comparing the two. */
  doubtOfOrder(a: Real, b: Real): number {
    const doubt = a.doubt + b.doubt;
    if (!this.tracksRounding || !Number.isFinite(doubt)) return doubt;
    const gap = Math.abs(a.value - b.value);
    return !Number.isFinite(gap) || (doubt > 0 && gap <= doubt) ? OPEN : 0;
  }
}

function widened({ value, doubt }: Real, atLeast: number): Real {
  return { value, doubt: Math.max(doubt, atLeast) };
}

export function negated({ value, doubt }: Real): Real {
  return { value: -value, doubt };
}
