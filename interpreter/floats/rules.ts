// Float functions, with the errors that Vulkan's precision tables grant them. A `unit` is two ULP.
import { roundToWidth } from '../machine/scalars.ts';
import { HALF, type Precision, RELAXED, type Real, spreadOf } from './terms.ts';

/** A function of up to three floats. It is monotonic in each of them wherever `isTame` holds. */
export interface FloatRule {
  readonly value: (a: number, b: number, c: number) => number;
  /** For one that has a part in the algebra of expressions, or that float controls pin down. */
  readonly form?: 'sum' | 'product' | 'quotient' | 'choice' | 'conversion';
  /** How far an implementation may be off, for a result of this magnitude. Missing where it must be exact. */
  readonly error?: (result: number, precision: Precision, a: Real, b: Real) => number;
  /** Whether Vulkan bounds the result for all operands within their doubts. */
  readonly isTame?: (a: Real, b: Real, c: Real, precision: Precision) => boolean;
}

type Bound = NonNullable<FloatRule['error']>;

const units =
  (count: number): Bound =>
  (result, { unit }) =>
    count * unit * result;
const isCoarse = ({ unit }: Precision): boolean => unit === HALF.unit;
const isPositive = (real: Real): boolean => real.value > spreadOf(real);
/** The tables leave relaxed functions out. They get the bounds of half precision, and this on top. */
const leeway = (precision: Precision): number => (precision === RELAXED ? 2 ** -7 : 0);

export const ADD: FloatRule = { value: (a, b) => a + b, form: 'sum' };
export const SUBTRACT: FloatRule = { value: (a, b) => a - b, form: 'sum' };
export const MULTIPLY: FloatRule = { value: (a, b) => a * b, form: 'product' };
export const DIVIDE: FloatRule = {
  value: (a, b) => a / b,
  form: 'quotient',
  isTame: (_a, { value, doubt }, _c, { smallest }) =>
    Math.abs(value) - doubt >= smallest && Math.abs(value) + doubt <= 1 / smallest,
};
export const NEGATE: FloatRule = { value: (a) => -a, form: 'choice' };
export const CONVERT: FloatRule = { value: (a) => a, form: 'conversion', error: units(1) };
export const QUANTISE: FloatRule = {
  value: (a) => (Math.abs(a) < HALF.smallest ? 0 * a : roundToWidth(a, 16)),
  error: (result, _, a) => (result === Math.abs(a.value) && spreadOf(a) === 0 ? 0 : HALF.unit * result + HALF.smallest),
};

export const FLOOR: FloatRule = { value: Math.floor };
export const CEILING: FloatRule = { value: Math.ceil };
export const TRUNCATE: FloatRule = { value: Math.trunc };
export const ROUND_TO_EVEN: FloatRule = {
  value: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
};
export const SIGN: FloatRule = { value: Math.sign };
export const STEP: FloatRule = { value: (edge, x) => (x < edge ? 0 : 1) };
export const ABSOLUTE: FloatRule = { value: Math.abs, form: 'choice' };
// Where one operand is NaN the result is the other, as NMin and NMax demand and FMin and FMax allow.
export const MINIMUM: FloatRule = { value: (a, b) => (b < a || Number.isNaN(a) ? b : a), form: 'choice' };
export const MAXIMUM: FloatRule = { value: (a, b) => (b > a || Number.isNaN(a) ? b : a), form: 'choice' };
export const CLAMP: FloatRule = {
  value: (x, low, high) => MINIMUM.value(MAXIMUM.value(x, low, 0), high, 0),
  form: 'choice',
  isTame: (_, low, high) => low.value + spreadOf(low) <= high.value - spreadOf(high),
};

export const RADIANS: FloatRule = { value: (a) => (a * Math.PI) / 180, error: units(2) };
export const DEGREES: FloatRule = { value: (a) => (a * 180) / Math.PI, error: units(2) };
export const INVERSE_SQUARE_ROOT: FloatRule = { value: (a) => 1 / Math.sqrt(a), error: units(2) };
/** An inverse square root, and then a division. */
export const SQUARE_ROOT: FloatRule = { value: Math.sqrt, error: units(4.5) };

/** The square of the doubt allows for a peak between the ends of the operand's range. */
const wave = (value: FloatRule['value']): FloatRule => ({
  value,
  error: (_, precision, { doubt }) =>
    (isCoarse(precision) ? 2 ** -7 : 2 ** -11) + precision.unit + leeway(precision) + doubt * doubt,
  isTame: ({ value: angle, doubt }) => Math.abs(angle) + doubt <= Math.PI,
});
export const SINE = wave(Math.sin);
export const COSINE = wave(Math.cos);

const angleError: Bound = (result, precision) =>
  (isCoarse(precision) ? 5 : 2049) * precision.unit * result + leeway(precision);
export const ARC_TANGENT: FloatRule = { value: Math.atan, error: angleError };
export const ANGLE: FloatRule = {
  value: Math.atan2,
  error: angleError,
  isTame: (y, x) => Math.abs(y.value) > y.doubt || isPositive(x),
};

/** The power of a sum may be taken term by term. */
const growth = (value: FloatRule['value']): FloatRule => ({
  value,
  error: (result, precision, { value: power, doubt, terms }) =>
    result *
    (precision.unit * (3 * (1 + (terms?.count ?? 0)) + 2 * (terms?.size ?? Math.abs(power) + doubt)) +
      leeway(precision)),
});
export const EXPONENTIAL = growth(Math.exp);
export const BINARY_EXPONENTIAL = growth((a) => 2 ** a);

const logarithmError = (result: number, precision: Precision): number =>
  3 * precision.unit * result + (isCoarse(precision) ? 2 ** -6 : 2 ** -20) + leeway(precision);
export const LOGARITHM: FloatRule = { value: Math.log, error: logarithmError, isTame: isPositive };
export const BINARY_LOGARITHM: FloatRule = { ...LOGARITHM, value: Math.log2 };

/** As exp2(y * log2(x)). */
export const POWER: FloatRule = {
  value: (x, y) => x ** y,
  error(result, precision, x, y) {
    if (x.value === 0) return 0;
    const [logarithm, power] = [
      Math.abs(Math.log2(x.value - x.doubt)) + x.doubt / x.value,
      Math.abs(y.value) + y.doubt,
    ];
    const ofExponent = power * (logarithmError(logarithm, precision) + precision.unit * logarithm);
    return result * (2 ** ofExponent * (1 + precision.unit * (3 + 2 * power * logarithm) + leeway(precision)) - 1);
  },
  isTame: (x, y) => isPositive(x) || (x.value === 0 && spreadOf(x) === 0 && isPositive(y)),
};
