// Vulkan lets a compiler regroup and distribute sums and products. However it does so, no partial result is larger
// than the sum of the magnitudes of the terms that the expression has when it is multiplied out. That bounds the error.
import { SIGN_OF_ZERO } from '../machine/scalars.ts';

/** What an implementation owes to floats of one kind. */
export interface Precision {
  /** Two ULP, as a share of the result: one for the implementation, which may round either way, and one for us. */
  readonly unit: number;
  /** How many significant bits it must keep. */
  readonly bits: number;
  /** Below the first a number may become zero, and above the second infinite. */
  readonly smallest: number;
  readonly largest: number;
}

export const SINGLE: Precision = { unit: 2 ** -22, bits: 24, smallest: 2 ** -126, largest: 2 ** 128 - 2 ** 104 };
/** Vulkan asks no more precision of doubles than of floats. */
export const DOUBLE: Precision = { ...SINGLE, smallest: 2 ** -1022, largest: Number.MAX_VALUE };
export const HALF: Precision = { unit: 2 ** -9, bits: 11, smallest: 2 ** -14, largest: 65504 };
export const RELAXED: Precision = { ...HALF, bits: 10, largest: 2 ** 14 };

/** A sum of products, as far as its rounding goes. */
export interface Terms {
  readonly precision: Precision;
  /** How many operations made it. */
  readonly count: number;
  /** How many terms it has. */
  readonly length: number;
  /** The sum of the terms' magnitudes. */
  readonly size: number;
  /** A power of two that divides every term, or 0 if one is not known exactly. */
  readonly grain: number;
  /** Bounds on any product of some of a term's factors, unless it is zero. */
  readonly least: number;
  readonly most: number;
  /** The share of the number's doubt that is rounding within the expression. */
  readonly error: number;
}

/** A float, how far another implementation's may lie from it, and the expression that it is, if any. */
export interface Real {
  readonly value: number;
  readonly doubt: number;
  readonly terms?: Terms | undefined;
}

/**
 * A product of more operations than this is rounded as a whole, and is a single factor or term in what follows. Without
 * a limit, a loop that squares would have no bound after a few rounds.
 */
const MAX_EXPANDED = 32;

const bits = new DataView(new ArrayBuffer(8));

/** The largest power of two that divides a finite number. */
export function grainOf(value: number): number {
  if (value === 0) return Number.POSITIVE_INFINITY;
  bits.setFloat64(0, value);
  const high = bits.getUint32(0);
  const low = bits.getUint32(4);
  const mantissa = high | 0x100000;
  const zeros = low === 0 ? 63 - Math.clz32(mantissa & -mantissa) : 31 - Math.clz32(low & -low);
  return 2 ** (Math.max(1, (high >>> 20) & 0x7ff) - 1075 + zeros);
}

/** How far the number may be off, whatever the sign of a zero is. */
export function spreadOf({ value, doubt }: Real): number {
  return doubt === SIGN_OF_ZERO && value === 0 ? 0 : doubt;
}

/** The number as an operand. What was rounded at another precision counts as an error that it brings along. */
export function termsOf(real: Real, precision: Precision): Terms {
  const { value, terms } = real;
  const spread = spreadOf(real);
  if (terms?.precision === precision && (spread === 0 || terms.grain === 0)) return terms;
  const size = Math.max(Math.abs(value) + spread, terms?.size ?? 0);
  const grain = spread === 0 ? Math.min(grainOf(value), terms?.grain || Number.POSITIVE_INFINITY) : 0;
  return { precision, count: 0, length: 1, size, grain, least: Math.min(1, grain), most: Math.max(1, size), error: 0 };
}

const ONE_LESS_ONE: Terms = { precision: SINGLE, count: 0, length: 2, size: 2, grain: 1, least: 1, most: 1, error: 0 };

/**
 * The terms of a float that was chosen in place of another. Compilers take a choice between 0 and ±1 for the condition as
 * a number, so that 0 may be 1 - 1, and they regroup it with what follows.
 */
export function termsOfChoice(chosen: number, other: number, terms: Terms | undefined): Terms | undefined {
  return terms ?? (chosen === 0 && Math.abs(other) === 1 ? ONE_LESS_ONE : undefined);
}

/** The doubt that the expression's own leaves had. */
function carriedBy(real: Real, { error }: Terms): number {
  return Math.max(0, spreadOf(real) - error);
}

type Shape = Omit<Terms, 'error'>;

function isExact({ precision, size, grain, least }: Shape, smallest: number): boolean {
  return size === 0 || (size <= grain * 2 ** precision.bits && least >= smallest);
}

function bounded(value: number, carried: number, shape: Shape, smallest: number): Real {
  const { precision, count, length, size, grain, least, most } = shape;
  const share = count * precision.unit;
  const error = isExact(shape, smallest) ? 0 : share * (1 + share) * size + (count + length - 1) * smallest * most;
  const doubt = carried + error;
  // The largest partial sum is that of all the terms of one sign.
  const peak = Math.max((size + Math.abs(value)) / 2 + doubt, most);
  if (!(peak <= precision.largest)) return { value, doubt: Number.POSITIVE_INFINITY };
  return {
    value,
    doubt,
    terms: { precision, count, length, size, grain: doubt === 0 ? grain : 0, least, most, error },
  };
}

/** `value` is the sum or difference of the two. A partial result below `smallest` may become zero. */
export function sumOf(value: number, a: Real, b: Real, precision: Precision, smallest: number): Real {
  const x = termsOf(a, precision);
  const y = termsOf(b, precision);
  const shape = {
    precision,
    count: x.count + y.count + 1,
    length: x.length + y.length,
    size: x.size + y.size,
    grain: Math.min(x.grain, y.grain),
    least: Math.min(x.least, y.least),
    most: Math.max(x.most, y.most),
  };
  return bounded(value, carriedBy(a, x) + carriedBy(b, y), shape, smallest);
}

function spreadOfProduct(a: Real, b: Real, ofA: number, ofB: number): number {
  return ofA * Math.abs(b.value) + ofB * Math.abs(a.value) + ofA * spreadOf(b) + ofB * (spreadOf(a) - ofA);
}

export function productOf(value: number, a: Real, b: Real, precision: Precision, smallest: number): Real {
  const x = termsOf(a, precision);
  const y = termsOf(b, precision);
  const size = x.size * y.size;
  const shape = {
    precision,
    count: x.count + y.count + 1,
    length: x.length * y.length,
    size,
    grain: size === 0 ? Number.POSITIVE_INFINITY : x.grain * y.grain,
    least: size === 0 ? 1 : x.least * y.least,
    most: x.most * y.most,
  };
  const product = bounded(value, spreadOfProduct(a, b, carriedBy(a, x), carriedBy(b, y)), shape, smallest);
  return shape.count <= MAX_EXPANDED || product.doubt === 0 ? product : { value, doubt: product.doubt };
}
