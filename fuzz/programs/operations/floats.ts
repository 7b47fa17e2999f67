// Float instructions that work component by component. The interpreter's rules say how far each result may be off.
import { defaultMode } from '../../../interpreter/floats/controls.ts';
import * as formulas from '../../../interpreter/floats/formulas.ts';
import { exact, Reals, ZERO } from '../../../interpreter/floats/reals.ts';
import * as rules from '../../../interpreter/floats/rules.ts';
import type { Real } from '../../../interpreter/floats/terms.ts';
import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import { BOOL, I32, scalarOf, shapedLike, structOf, type Type } from '../module/types.ts';
import { type Cell, isInteger, isReal, isSharp, UNKNOWN, wrapped } from '../values/cells.ts';
import { type Domain, integersIn, nonZero, realsIn } from '../values/numbers.ts';
import {
  core,
  type Form,
  type Group,
  glsl,
  type Instruction,
  type Operation,
  perComponent,
  rowsFor,
  UNSAFE,
} from './operation.ts';

export function realsOf(type: Type, isStrict = false): Reals {
  return new Reals({ ...defaultMode(scalarOf(type).width), isStrict }, true);
}

export const ifSharp = (real: Real, { width }: Reals): Real | typeof UNSAFE => (isSharp(real, width) ? real : UNSAFE);

const onFloats = rowsFor('float');

interface Traits {
  readonly domains?: readonly (Domain | undefined)[];
  /** Whether an unknown operand will do, as the result is about as large and as well known. */
  readonly isMild?: boolean;
  /** Whether NoContraction bears on it. */
  readonly mayBeStrict?: boolean;
}

function row(
  instruction: Instruction,
  group: Group,
  weight: number,
  arity: number,
  rule: rules.FloatRule | formulas.Formula,
  { domains, isMild, mayBeStrict }: Traits = {},
): Operation {
  const formula: formulas.Formula = typeof rule === 'function' ? rule : (reals, a, b, c) => reals.apply(rule, a, b, c);
  return onFloats(instruction, group, weight, (given, { policy }) => {
    const isStrict = mayBeStrict && policy.isStrict;
    const reals = realsOf(given, isStrict);
    const evaluate = perComponent(given, (cells) => {
      if (!cells.every(isReal)) return isMild ? UNKNOWN : UNSAFE;
      return ifSharp(formula(reals, cells[0], cells[1] ?? ZERO, cells[2] ?? ZERO), reals);
    });
    return { result: given, operands: new Array(arity).fill(given), domains, isStrict, evaluate };
  });
}

/** GLSL.std.450 has these for 16 and 32 bits only. */
function elementary(opcode: Glsl, rule: rules.FloatRule | formulas.Formula, ...domains: Domain[]): Operation {
  const operation = row(glsl(opcode), 'functions', opcode === Glsl.Pow ? 4 : 1.2, domains.length, rule, { domains });
  return { ...operation, form: (given, gen) => (scalarOf(given).width < 64 ? operation.form(given, gen) : undefined) };
}

export const FLOAT_COMPARISONS: readonly (readonly [ordered: Op, unordered: Op, (a: number, b: number) => boolean])[] =
  [
    [Op.FOrdEqual, Op.FUnordEqual, (a, b) => a === b],
    [Op.FOrdNotEqual, Op.FUnordNotEqual, (a, b) => a !== b],
    [Op.FOrdLessThan, Op.FUnordLessThan, (a, b) => a < b],
    [Op.FOrdGreaterThan, Op.FUnordGreaterThan, (a, b) => a > b],
    [Op.FOrdLessThanEqual, Op.FUnordLessThanEqual, (a, b) => a <= b],
    [Op.FOrdGreaterThanEqual, Op.FUnordGreaterThanEqual, (a, b) => a >= b],
  ];

function comparison(opcode: Op, weight: number, holds: (a: number, b: number) => boolean): Operation {
  return onFloats(core(opcode), 'comparisons', weight, (given) => {
    const [result, reals] = [shapedLike(given, BOOL), realsOf(given)];
    const evaluate = perComponent(result, ([a, b]) =>
      isReal(a) && isReal(b) && reals.doubtOfOrder(a, b) === 0 ? BigInt(holds(a.value, b.value)) : UNSAFE,
    );
    return { result, operands: [given, given], evaluate };
  });
}

function classification(opcode: Op): Operation {
  return onFloats(core(opcode), 'comparisons', 0.4, (given) => {
    const result = shapedLike(given, BOOL);
    return { result, operands: [given], evaluate: perComponent(result, ([a]) => (isReal(a) ? 0n : UNSAFE)) };
  });
}

/** The result is a struct of two parts of an exact number. */
function splitting(opcode: Glsl, split: (value: number) => [Cell, Cell]): Operation {
  return onFloats(glsl(opcode), 'rounding', 1.2, (given) => {
    const second = opcode === Glsl.ModfStruct ? given : shapedLike(given, I32);
    const evaluate: Form['evaluate'] = ([cells]) => {
      if (!cells.every(isReal) || cells.some(({ doubt, terms }) => doubt > 0 || terms)) return undefined;
      const pairs = cells.map(({ value }) => split(value));
      return [0, 1].flatMap((half) => pairs.map((pair) => pair[half]));
    };
    return { result: structOf([given, second]), operands: [given], evaluate };
  });
}

const ldexp = onFloats(glsl(Glsl.Ldexp), 'rounding', 1.5, (given) => {
  const reals = realsOf(given);
  const evaluate = perComponent(given, ([x, exponent]) => {
    const power = isInteger(exponent) ? Number(BigInt.asIntN(32, exponent)) : Number.NaN;
    return isReal(x) && Math.abs(power) <= 12 ? ifSharp(reals.multiply(x, exact(2 ** power)), reals) : UNSAFE;
  });
  return {
    result: given,
    operands: [given, shapedLike(given, I32)],
    domains: [undefined, integersIn(-5, 5)],
    evaluate,
  };
});

const quantise = row(core(Op.QuantizeToF16), 'conversions', 1.5, 1, rules.QUANTISE);

const ANGLES = realsIn(-3, 3);
const SMALL = realsIn(-2, 2);
const WITHIN_ONE = realsIn(-0.875, 0.875);
const POSITIVE = realsIn(0.25, 9);
const POWERS: Domain = (choose) => exact(choose.oneOf([0, 0.5, 1, 2, 2, 3, 4, -1, -0.5, -2, 1.5]));
const WEIGHTS: Domain = (choose) => exact(choose.oneOf([0, 0, 1, 1, 0.5, 0.25, 0.75]));
const SUM: Traits = { isMild: true, mayBeStrict: true };
const DIVISION: Traits = { domains: [undefined, nonZero] };

export const FLOAT_OPERATIONS: readonly Operation[] = [
  row(core(Op.FAdd), 'arithmetic', 12, 2, rules.ADD, SUM),
  row(core(Op.FSub), 'arithmetic', 12, 2, rules.SUBTRACT, SUM),
  row(core(Op.FMul), 'arithmetic', 12, 2, rules.MULTIPLY, { mayBeStrict: true }),
  row(core(Op.FDiv), 'arithmetic', 10, 2, rules.DIVIDE, DIVISION),
  row(core(Op.FNegate), 'arithmetic', 9, 1, rules.NEGATE, { isMild: true }),
  row(core(Op.FRem), 'arithmetic', 3, 2, formulas.modulo(rules.TRUNCATE), DIVISION),
  row(core(Op.FMod), 'arithmetic', 3, 2, formulas.modulo(rules.FLOOR), DIVISION),
  row(glsl(Glsl.Fma), 'arithmetic', 3, 3, formulas.multiplyAdd),
  row(glsl(Glsl.FMix), 'arithmetic', 4, 3, formulas.mix, { domains: [undefined, undefined, WEIGHTS] }),
  row(glsl(Glsl.FAbs), 'extremes', 5, 1, rules.ABSOLUTE, { isMild: true }),
  row(glsl(Glsl.FSign), 'extremes', 2, 1, rules.SIGN),
  row(glsl(Glsl.FMin), 'extremes', 4, 2, rules.MINIMUM, { isMild: true }),
  row(glsl(Glsl.FMax), 'extremes', 4, 2, rules.MAXIMUM, { isMild: true }),
  row(glsl(Glsl.NMin), 'extremes', 1.5, 2, rules.MINIMUM),
  row(glsl(Glsl.NMax), 'extremes', 1.5, 2, rules.MAXIMUM),
  row(glsl(Glsl.FClamp), 'extremes', 5, 3, rules.CLAMP),
  row(glsl(Glsl.NClamp), 'extremes', 2, 3, rules.CLAMP),
  row(glsl(Glsl.Step), 'extremes', 2.5, 2, rules.STEP),
  row(glsl(Glsl.SmoothStep), 'extremes', 2, 3, formulas.smoothStep, { domains: [realsIn(-3, 0), realsIn(1, 4)] }),
  row(glsl(Glsl.Round), 'rounding', 2, 1, formulas.round),
  row(glsl(Glsl.RoundEven), 'rounding', 2, 1, rules.ROUND_TO_EVEN),
  row(glsl(Glsl.Trunc), 'rounding', 2.5, 1, rules.TRUNCATE),
  row(glsl(Glsl.Floor), 'rounding', 3, 1, rules.FLOOR),
  row(glsl(Glsl.Ceil), 'rounding', 2.5, 1, rules.CEILING),
  row(glsl(Glsl.Fract), 'rounding', 2.5, 1, formulas.fraction),
  row(glsl(Glsl.Sqrt), 'functions', 3, 1, rules.SQUARE_ROOT, { domains: [POSITIVE] }),
  row(glsl(Glsl.InverseSqrt), 'functions', 2, 1, rules.INVERSE_SQUARE_ROOT, { domains: [POSITIVE] }),
  elementary(Glsl.Radians, rules.RADIANS, POSITIVE),
  elementary(Glsl.Degrees, rules.DEGREES, ANGLES),
  elementary(Glsl.Sin, rules.SINE, ANGLES),
  elementary(Glsl.Cos, rules.COSINE, ANGLES),
  elementary(Glsl.Tan, formulas.tangent, WITHIN_ONE),
  elementary(Glsl.Asin, formulas.arcSine, WITHIN_ONE),
  elementary(Glsl.Acos, formulas.arcCosine, WITHIN_ONE),
  elementary(Glsl.Atan, rules.ARC_TANGENT, ANGLES),
  elementary(Glsl.Atan2, rules.ANGLE, nonZero, ANGLES),
  elementary(Glsl.Sinh, formulas.hyperbolicSine, SMALL),
  elementary(Glsl.Cosh, formulas.hyperbolicCosine, SMALL),
  elementary(Glsl.Tanh, formulas.hyperbolicTangent, SMALL),
  elementary(Glsl.Asinh, formulas.areaSine, SMALL),
  elementary(Glsl.Acosh, formulas.areaCosine, realsIn(1.25, 6)),
  elementary(Glsl.Atanh, formulas.areaTangent, WITHIN_ONE),
  elementary(Glsl.Pow, rules.POWER, POSITIVE, POWERS),
  elementary(Glsl.Exp, rules.EXPONENTIAL, ANGLES),
  elementary(Glsl.Exp2, rules.BINARY_EXPONENTIAL, ANGLES),
  elementary(Glsl.Log, rules.LOGARITHM, POSITIVE),
  elementary(Glsl.Log2, rules.BINARY_LOGARITHM, POSITIVE),
  ...FLOAT_COMPARISONS.flatMap(([ordered, unordered, holds]) => [
    comparison(ordered, 2.5, holds),
    comparison(unordered, 1.5, holds),
  ]),
  ...[Op.IsNan, Op.IsInf].map(classification),
  splitting(Glsl.ModfStruct, (value) => [exact(value % 1), exact(Math.trunc(value))]),
  splitting(Glsl.FrexpStruct, (value) => {
    const guess = value === 0 ? 0 : Math.floor(Math.log2(Math.abs(value))) + 1;
    const exponent = value !== 0 && Math.abs(value) < 2 ** (guess - 1) ? guess - 1 : guess;
    return [exact(value / 2 ** exponent), wrapped(exponent, I32)];
  }),
  ldexp,
  { ...quantise, form: (given, gen) => (scalarOf(given).width === 32 ? quantise.form(given, gen) : undefined) },
];
