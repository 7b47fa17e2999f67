// Float arithmetic that knows how far another implementation may stray from it.
import { flushingDoubt, OPEN, roundToWidth, SIGN_OF_ZERO, smallestNormal } from '../machine/scalars.ts';
import type { FloatMode } from './controls.ts';
import { ADD, DIVIDE, type FloatRule, MULTIPLY, SUBTRACT } from './rules.ts';
import { grainOf, productOf, RELAXED, type Real, spreadOf, sumOf } from './terms.ts';

export const exact = (value: number): Real => ({ value, doubt: 0 });
export const ZERO = exact(0);
export const ONE = exact(1);

export function negated({ value, doubt, terms }: Real): Real {
  return { value: -value, doubt, terms };
}

/** What rounding a sum to a double has lost. */
function residueOf(rule: FloatRule, a: number, b: number, sum: number): number {
  if (rule.form !== 'sum' || !Number.isFinite(sum)) return 0;
  const part = sum - a;
  return a - (sum - part) + ((rule === SUBTRACT ? -b : b) - part);
}

/** The arithmetic of one instruction. */
export class Reals {
  readonly width: number;
  /** Whether results are simply rounded to the nearest. */
  readonly roundsPlainly: boolean;
  /** The distance between subnormals. */
  private readonly finest: number;
  /** A partial result below this may be lost. */
  private readonly smallest: number;

  /** Without `tracksRounding` it gives the same values, and passes doubts on without adding to them. */
  constructor(
    readonly mode: FloatMode,
    private readonly tracksRounding: boolean,
  ) {
    const { width, precision, subnormals, rounding } = mode;
    this.width = width;
    this.roundsPlainly = subnormals !== 'flushed' && rounding !== 'to-zero';
    this.finest = smallestNormal(width) * 2 ** (width === 16 ? -10 : -23);
    this.smallest = subnormals === 'kept' && precision !== RELAXED ? this.finest : precision.smallest;
  }

  apply(rule: FloatRule, a: Real, b: Real = ZERO, c: Real = ZERO): Real {
    const unrounded = rule.value(a.value, b.value, c.value);
    const residue = this.roundsPlainly && !this.mode.isStrict ? 0 : residueOf(rule, a.value, b.value, unrounded);
    const value = this.round(unrounded, residue);
    const inherited = a.doubt + b.doubt + c.doubt;
    if (!this.tracksRounding || !Number.isFinite(inherited)) return { value, doubt: inherited };
    const x = this.operand(a);
    const y = this.operand(b);
    const z = this.operand(c);
    const { isStrict, precision, tracksSpecials } = this.mode;
    const standsAlone = rule.form === 'conversion' || (isStrict && (rule.form === 'sum' || rule.form === 'product'));
    if (standsAlone && precision !== RELAXED && x.doubt + y.doubt === 0) {
      const doubt = this.doubtOfRounding(rule, value, unrounded, residue, x.value, y.value);
      return { value, doubt };
    }
    if (!Number.isFinite(unrounded) || !isFiniteReal(x) || !isFiniteReal(y) || !isFiniteReal(z))
      return { value, doubt: OPEN };
    const result = this.bounded(rule, value, x, y, z);
    return tracksSpecials && value === 0 && result.doubt === 0 ? { ...result, doubt: SIGN_OF_ZERO } : result;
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
    const gap = Number.isFinite(value + doubt) ? Math.abs(value - usual.value) + doubt : OPEN;
    return { ...usual, doubt: Math.max(usual.doubt, gap) };
  }

  /** The doubt of comparing the two. A compiler may move terms from one side to the other. */
  doubtOfOrder(a: Real, b: Real): number {
    if (!this.tracksRounding || !Number.isFinite(a.doubt + b.doubt)) return a.doubt + b.doubt;
    const [x, y] = [this.operand(a), this.operand(b)];
    const spread = spreadOf(x) + spreadOf(y);
    if (!isFiniteReal(x) || !isFiniteReal(y)) return this.mode.keepsSpecials ? 0 : OPEN;
    const gap = Math.abs(x.value - y.value);
    const isExpression = (x.terms?.count ?? 0) + (y.terms?.count ?? 0) > 0;
    const margin = isExpression ? sumOf(gap, x, y, this.mode.precision, this.smallest).doubt : spread;
    return margin > 0 && gap <= margin ? OPEN : 0;
  }

  private round(unrounded: number, residue: number): number {
    const { width, mode } = this;
    let value = roundToWidth(unrounded, width);
    if (this.roundsPlainly) return value;
    const overshoots = Math.abs(value) > Math.abs(unrounded) || (value === unrounded && residue * value < 0);
    if (mode.rounding === 'to-zero' && width < 64 && overshoots) {
      const step = Math.max(Math.abs(value) * 2 ** (width === 16 ? -11 : -24), this.finest);
      const below = Number.isFinite(value) ? Math.abs(value) - step : width === 16 ? 65504 : 2 ** 128 - 2 ** 104;
      value = Math.sign(value) * roundToWidth(below, width);
    }
    return mode.subnormals === 'flushed' && flushingDoubt(value, width) > 0 ? 0 * value : value;
  }

  /** A subnormal that memory has kept may still be flushed by an instruction that need not keep it. */
  private operand(real: Real): Real {
    const magnitude = Math.abs(real.value);
    if (magnitude === 0 || !(magnitude + real.doubt < this.smallest)) return real;
    return { ...real, doubt: real.doubt + this.smallest };
  }

  /** For an operation on exact operands that is rounded on its own. */
  private doubtOfRounding(
    rule: FloatRule,
    value: number,
    unrounded: number,
    residue: number,
    a: number,
    b: number,
  ): number {
    const { width, precision, keepsSpecials, tracksSpecials, subnormals } = this.mode;
    const rounding = width < 64 ? this.mode.rounding : undefined;
    if (!Number.isFinite(a) || !Number.isFinite(b)) return keepsSpecials ? 0 : OPEN;
    if (Math.abs(unrounded) > precision.largest) return keepsSpecials && rounding ? 0 : OPEN;
    const isSubnormal = unrounded !== 0 && Math.abs(unrounded) < smallestNormal(width);
    if (isSubnormal && subnormals === 'flushed' && Math.abs(unrounded) < smallestNormal(width) - this.finest)
      return tracksSpecials ? SIGN_OF_ZERO : 0;
    if (isSubnormal && subnormals !== 'kept') return 2 * smallestNormal(width);
    const fits = (number: number): boolean => Math.abs(number) <= grainOf(number) * 2 ** precision.bits;
    // A product of doubles may have lost bits that we cannot see, and need only be as good as one of floats.
    const isExact = value === unrounded && residue === 0 && (width < 64 || (fits(value) && fits(a) && fits(b)));
    if (!isExact && !rounding) return Math.max(precision.unit * Math.abs(value), 2 * this.finest);
    // What cancels is -0 when rounding downwards.
    const keepsSign =
      keepsSpecials &&
      (rounding !== undefined || rule.form !== 'sum' || (a === 0 && Object.is(a, rule.value(-0, b, 0))));
    return value === 0 && tracksSpecials && !keepsSign ? SIGN_OF_ZERO : 0;
  }

  private bounded(rule: FloatRule, value: number, a: Real, b: Real, c: Real): Real {
    const { precision, isStrict } = this.mode;
    if (rule.isTame?.(a, b, c, precision) === false) return { value, doubt: OPEN };
    if (rule.form === 'sum' || rule.form === 'product' || rule.form === 'quotient') {
      const x = isStrict ? sealed(a) : a;
      const y = isStrict ? sealed(b) : b;
      const combine = rule.form === 'sum' ? sumOf : productOf;
      const result = combine(value, x, rule.form === 'quotient' ? this.reciprocalOf(y) : y, precision, this.smallest);
      return isStrict ? sealed(result) : result;
    }
    const doubt = this.doubtOfFunction(rule, value, a, b, c);
    // A compiler can move a sum or a factor through a choice between expressions.
    const terms =
      rule.form === 'choice' ? [a, b, c].find((real) => Math.abs(real.value) === Math.abs(value))?.terms : undefined;
    return { value, doubt, terms };
  }

  /** Vulkan grants a division 2.5 ULP, even where its result could be exact. It may be done factor by factor. */
  private reciprocalOf({ value, doubt, terms }: Real): Real {
    const magnitude = Math.abs(value);
    return {
      value: 1 / value,
      doubt: (doubt / magnitude + 2 * (1 + (terms?.count ?? 0)) * this.mode.precision.unit) / (magnitude - doubt),
    };
  }

  private doubtOfFunction(rule: FloatRule, result: number, a: Real, b: Real, c: Real): number {
    const { precision } = this.mode;
    const [da, db, dc] = [spreadOf(a), spreadOf(b), spreadOf(c)];
    const unrounded = rule.value(a.value, b.value, c.value);
    let doubt = 0;
    for (let corner = 0; da + db + dc > 0 && corner < (dc > 0 ? 8 : db > 0 ? 4 : 2); corner++) {
      const moved = rule.value(
        a.value + (corner & 1 ? da : -da),
        b.value + (corner & 2 ? db : -db),
        c.value + (corner & 4 ? dc : -dc),
      );
      doubt = Math.max(doubt, Math.abs(moved - unrounded));
    }
    doubt += rule.error?.(Math.abs(result) + doubt, precision, a, b) ?? 0;
    const mayVanish = unrounded !== 0 || doubt > 0;
    if (mayVanish && Math.abs(unrounded) - doubt < this.smallest) doubt += this.smallest;
    return Math.abs(result) + doubt <= precision.largest ? doubt : OPEN;
  }
}

function isFiniteReal({ value }: Real): boolean {
  return Number.isFinite(value);
}

function sealed({ value, doubt }: Real): Real {
  return { value, doubt };
}
