// Functions whose precision Vulkan defines by a formula.
import { OPEN } from '../machine/scalars.ts';
import { exact, negated, ONE, type Reals, ZERO } from './reals.ts';
import {
  ANGLE,
  CLAMP,
  COSINE,
  EXPONENTIAL,
  FLOOR,
  type FloatRule,
  LOGARITHM,
  ROUND_TO_EVEN,
  SINE,
  SQUARE_ROOT,
} from './rules.ts';
import type { Real } from './terms.ts';

export type Formula = (reals: Reals, a: Real, b: Real, c: Real) => Real;

const HALF = exact(0.5);

/** The function's own value, with the doubt of the formula. */
function inheriting(value: (x: number) => number, formula: (reals: Reals, x: Real) => Real): Formula {
  const rule: FloatRule = { value, error: (result, { unit }) => unit * result };
  return (reals, x) => reals.either(reals.apply(rule, x), () => formula(reals, x));
}

const root = (reals: Reals, x: Real): Real => reals.apply(SQUARE_ROOT, x);
const otherSide = (reals: Reals, x: Real): Real => root(reals, reals.subtract(ONE, reals.multiply(x, x)));
const powers = (reals: Reals, x: Real): [Real, Real] => [
  reals.apply(EXPONENTIAL, x),
  reals.apply(EXPONENTIAL, negated(x)),
];
const sinh = (reals: Reals, x: Real): Real => reals.multiply(reals.subtract(...powers(reals, x)), HALF);
const cosh = (reals: Reals, x: Real): Real => reals.multiply(reals.add(...powers(reals, x)), HALF);
const area = (reals: Reals, x: Real, shift: Real): Real =>
  reals.apply(LOGARITHM, reals.add(x, root(reals, reals.add(reals.multiply(x, x), shift))));

export const tangent = inheriting(Math.tan, (reals, x) => reals.divide(reals.apply(SINE, x), reals.apply(COSINE, x)));
export const arcSine = inheriting(Math.asin, (reals, x) => reals.apply(ANGLE, x, otherSide(reals, x)));
export const arcCosine = inheriting(Math.acos, (reals, x) => reals.apply(ANGLE, otherSide(reals, x), x));
export const hyperbolicSine = inheriting(Math.sinh, sinh);
export const hyperbolicCosine = inheriting(Math.cosh, cosh);
export const hyperbolicTangent = inheriting(Math.tanh, (reals, x) => reals.divide(sinh(reals, x), cosh(reals, x)));
export const areaSine = inheriting(Math.asinh, (reals, x) => area(reals, x, ONE));
export const areaCosine = inheriting(Math.acosh, (reals, x) => area(reals, x, negated(ONE)));
export const areaTangent = inheriting(Math.atanh, (reals, x) =>
  reals.multiply(reals.apply(LOGARITHM, reals.divide(reals.add(ONE, x), reals.subtract(ONE, x))), HALF),
);

export const multiplyAdd: Formula = (reals, a, b, c) => reals.add(reals.multiply(a, b), c);
export const fraction: Formula = (reals, x) => reals.subtract(x, reals.apply(FLOOR, x));

export function modulo(quotientRule: FloatRule): Formula {
  return (reals, x, y) => reals.subtract(x, reals.multiply(y, reals.apply(quotientRule, reals.divide(x, y))));
}

/** A half may go either way. */
export const round: Formula = (reals, x) =>
  reals.either(reals.apply(ROUND_TO_EVEN, x), () =>
    reals.apply(ROUND_TO_EVEN, { value: x.value, doubt: x.doubt + 2 ** -30 }),
  );

/** Multiplied out, it has the same terms as x + (y - x) * a. */
export const mix: Formula = (reals, x, y, a) =>
  reals.add(reals.multiply(x, reals.subtract(ONE, a)), reals.multiply(y, a));

export const smoothStep: Formula = (reals, low, high, x) => {
  const range = reals.subtract(high, low);
  const t = reals.apply(CLAMP, reals.divide(reals.subtract(x, low), range), ZERO, ONE);
  const result = reals.multiply(reals.multiply(t, t), reals.subtract(exact(3), reals.add(t, t)));
  return range.value > 0 ? result : { value: result.value, doubt: result.doubt + OPEN };
};
