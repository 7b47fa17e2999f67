// Float instructions that work component by component. Errors follow Vulkan's precision rules, with room to spare.
import { Glsl, Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import type { Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { hardened, OPEN, roundToWidth, smallestNormal } from '../machine/scalars.ts';
import { ZERO_SLOT } from '../machine/slots.ts';
import {
  ABSOLUTE,
  ADD,
  CLAMP,
  DIVIDE,
  exact,
  FLOOR,
  type FloatRule,
  isShort,
  MAXIMUM,
  MINIMUM,
  MULTIPLY,
  ONE,
  type Real,
  Reals,
  realAt,
  SQUARE_ROOT,
  SUBTRACT,
  setReal,
  TRUNCATE,
  ZERO,
} from './rounding.ts';
import type { Compiler, OperationTable } from './table.ts';

/** The first cell of an operand, and 0 for the step of a scalar that goes with every component. */
function operandOf(program: Program, { operands }: Instruction, index: number): [slot: number, step: number] {
  if (index >= operands.length) return [ZERO_SLOT, 0];
  return [program.slot(operands[index]), program.layoutOf(operands[index]).cells > 1 ? 1 : 0];
}

type Formula = (reals: Reals, a: Real, b: Real, c: Real) => Real;

function byFormula(formula: Formula): Compiler {
  return (program, at) => {
    const { cells, scalar } = program.layouts.ofValue(at.typeId);
    const reals = new Reals(scalar.width, program.tracksRounding);
    const to = program.slot(at.id);
    const [[a, stepA], [b, stepB], [c, stepC]] = [0, 1, 2].map((index) => operandOf(program, at, index));
    return (lane) => {
      for (let cell = 0; cell < cells; cell++) {
        const [x, y, z] = [
          realAt(lane, a + cell * stepA),
          realAt(lane, b + cell * stepB),
          realAt(lane, c + cell * stepC),
        ];
        setReal(lane, to + cell, formula(reals, x, y, z));
      }
    };
  };
}

function untracked(program: Program, at: Instruction, { value }: FloatRule): Operation {
  const { cells, scalar } = program.layouts.ofValue(at.typeId);
  const { width } = scalar;
  const to = program.slot(at.id);
  const [a] = operandOf(program, at, 0);
  const [b, stepB] = operandOf(program, at, 1);
  const [c, stepC] = operandOf(program, at, 2);
  return ({ values, doubts }) => {
    for (let cell = 0, y = b, z = c; cell < cells; cell++, y += stepB, z += stepC) {
      values[to + cell] = roundToWidth(value(values[a + cell], values[y], values[z]), width);
      doubts[to + cell] = doubts[a + cell] + doubts[y] + doubts[z];
    }
  };
}

function byRule(rule: FloatRule): Compiler {
  const tracked = byFormula((reals, a, b, c) => reals.apply(rule, a, b, c));
  return (program, at) => (program.tracksRounding ? tracked(program, at) : untracked(program, at, rule));
}

function comparison(holds: (a: number, b: number) => boolean): Compiler {
  return byFormula((reals, a, b) => ({ value: Number(holds(a.value, b.value)), doubt: reals.doubtOfOrder(a, b) }));
}

/** Vulkan need not keep infinities and NaNs, so only the answer for a finite number is certain. */
function classification(holds: (a: number) => boolean): Compiler {
  return byFormula((_, { value, doubt }) => ({
    value: Number(holds(value)),
    doubt: Number.isFinite(value + doubt) ? 0 : hardened(doubt + OPEN),
  }));
}

function roundToEven(value: number): number {
  return Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);
}

function modulo(quotientRule: FloatRule): Compiler {
  return byFormula((reals, x, y) =>
    reals.subtract(x, reals.multiply(y, reals.apply(quotientRule, reals.divide(x, y)))),
  );
}

const relative = (units: number) => (result: number) => units * result;
/** 2^-11, which is all that Vulkan asks of sines, cosines and the inverse functions. */
const COARSE = 2 ** 10;
const isNarrow = ({ doubt }: Real): boolean => doubt < 1 / 64;
const isPositive = ({ value, doubt }: Real): boolean => value > doubt;
const wave = (value: FloatRule['value']): FloatRule => ({
  value,
  error: (_, x) => COARSE * (1 + Math.abs(x) / 4),
  isTame: isNarrow,
});
const angle = (value: FloatRule['value']): FloatRule => ({ value, error: (result) => COARSE * (1 + result) });
const growth = (value: FloatRule['value']): FloatRule => ({
  value,
  error: (result, x) => result * (8 + 2 * Math.abs(x)),
});
const logarithm = (value: FloatRule['value']): FloatRule => ({
  value,
  error: (result) => 8 * (1 + result),
  isTame: isPositive,
});
const hyperbolic = (value: FloatRule['value']): FloatRule => ({
  value,
  error: (result, x) => (1 + result) * (16 + 4 * Math.abs(x)),
  isTame: (x) => isNarrow(x) && Math.abs(x.value) < 5,
});

const SINE = wave(Math.sin);
const COSINE = wave(Math.cos);
const TANGENT: FloatRule = { value: Math.tan, isTame: isNarrow };
const fusedMultiplyAdd = byFormula((reals, a, b, c) => reals.add(reals.multiply(a, b), c));

export const FLOAT_OPERATIONS: OperationTable = {
  [Op.FNegate]: byRule({ value: (a) => -a }),
  [Op.FAdd]: byRule(ADD),
  [Op.FSub]: byRule(SUBTRACT),
  [Op.FMul]: byRule(MULTIPLY),
  [Op.VectorTimesScalar]: byRule(MULTIPLY),
  [Op.MatrixTimesScalar]: byRule(MULTIPLY),
  [Op.FDiv]: byRule(DIVIDE),
  [Op.FRem]: modulo(TRUNCATE),
  [Op.FMod]: modulo(FLOOR),
  [Op.FmaKHR]: fusedMultiplyAdd,
  [Op.FConvert]: byRule({ value: (a) => a, error: relative(1), isExact: (width, result) => isShort(result, width) }),
  [Op.QuantizeToF16]: byRule({
    value: (a) => (Math.abs(a) < smallestNormal(16) ? 0 * a : roundToWidth(a, 16)),
    error: (result, a) => (result === Math.abs(a) ? 0 : 2 ** 11 * result + 2 ** 7),
  }),
  [Op.IsNan]: classification(Number.isNaN),
  [Op.IsInf]: classification((a) => Math.abs(a) === Number.POSITIVE_INFINITY),
  [Op.FOrdEqual]: comparison((a, b) => a === b),
  [Op.FUnordEqual]: comparison((a, b) => !(a < b || a > b)),
  [Op.FOrdNotEqual]: comparison((a, b) => a < b || a > b),
  [Op.FUnordNotEqual]: comparison((a, b) => a !== b),
  [Op.FOrdLessThan]: comparison((a, b) => a < b),
  [Op.FUnordLessThan]: comparison((a, b) => !(a >= b)),
  [Op.FOrdGreaterThan]: comparison((a, b) => a > b),
  [Op.FUnordGreaterThan]: comparison((a, b) => !(a <= b)),
  [Op.FOrdLessThanEqual]: comparison((a, b) => a <= b),
  [Op.FUnordLessThanEqual]: comparison((a, b) => !(a > b)),
  [Op.FOrdGreaterThanEqual]: comparison((a, b) => a >= b),
  [Op.FUnordGreaterThanEqual]: comparison((a, b) => !(a < b)),
};

export const GLSL_FLOAT_OPERATIONS: OperationTable = {
  // A half may go either way.
  [Glsl.Round]: byFormula((reals, x) =>
    reals.either(reals.apply({ value: roundToEven }, x), () =>
      reals.apply({ value: roundToEven }, { value: x.value, doubt: x.doubt + 2 ** -30 }),
    ),
  ),
  [Glsl.RoundEven]: byRule({ value: roundToEven }),
  [Glsl.Trunc]: byRule(TRUNCATE),
  [Glsl.FAbs]: byRule(ABSOLUTE),
  [Glsl.FSign]: byRule({ value: Math.sign }),
  [Glsl.Floor]: byRule(FLOOR),
  [Glsl.Ceil]: byRule({ value: Math.ceil }),
  [Glsl.Fract]: byFormula((reals, x) => reals.subtract(x, reals.apply(FLOOR, x))),
  [Glsl.Radians]: byRule({ value: (a) => (a * Math.PI) / 180, error: relative(2) }),
  [Glsl.Degrees]: byRule({ value: (a) => (a * 180) / Math.PI, error: relative(2) }),
  [Glsl.Sin]: byRule(SINE),
  [Glsl.Cos]: byRule(COSINE),
  [Glsl.Tan]: byFormula((reals, x) =>
    reals.either(reals.apply(TANGENT, x), () => reals.divide(reals.apply(SINE, x), reals.apply(COSINE, x))),
  ),
  [Glsl.Asin]: byRule(angle(Math.asin)),
  [Glsl.Acos]: byRule(angle(Math.acos)),
  [Glsl.Atan]: byRule(angle(Math.atan)),
  [Glsl.Atan2]: byRule({ ...angle(Math.atan2), isTame: (y, x) => Math.abs(y.value) > y.doubt || isPositive(x) }),
  [Glsl.Sinh]: byRule(hyperbolic(Math.sinh)),
  [Glsl.Cosh]: byRule(hyperbolic(Math.cosh)),
  [Glsl.Tanh]: byRule(hyperbolic(Math.tanh)),
  [Glsl.Asinh]: byRule({ value: Math.asinh, error: (result, x) => 16 * (1 + result + x * x) }),
  [Glsl.Acosh]: byRule({ value: Math.acosh, error: (result) => 16 * (1 + result + 1 / result) }),
  [Glsl.Atanh]: byRule({ value: Math.atanh, error: (result, x) => 16 * (result + 1 / (1 - x * x)) }),
  [Glsl.Pow]: byRule({
    value: (x, y) => x ** y,
    error: (result, x, y) => (x === 0 ? 0 : 8 * result * (1 + Math.abs(y) * (1 + Math.abs(Math.log2(x))))),
    isTame: (x, y) => isPositive(x) || (x.value === 0 && x.doubt === 0 && isPositive(y)),
  }),
  [Glsl.Exp]: byRule(growth(Math.exp)),
  [Glsl.Exp2]: byRule(growth((a) => 2 ** a)),
  [Glsl.Log]: byRule(logarithm(Math.log)),
  [Glsl.Log2]: byRule(logarithm(Math.log2)),
  [Glsl.Sqrt]: byRule(SQUARE_ROOT),
  [Glsl.InverseSqrt]: byRule({ value: (a) => 1 / Math.sqrt(a), error: relative(2) }),
  [Glsl.FMin]: byRule(MINIMUM),
  [Glsl.NMin]: byRule(MINIMUM),
  [Glsl.FMax]: byRule(MAXIMUM),
  [Glsl.NMax]: byRule(MAXIMUM),
  [Glsl.FClamp]: byRule(CLAMP),
  [Glsl.NClamp]: byRule(CLAMP),
  [Glsl.FMix]: byFormula((reals, x, y, a) =>
    reals.either(reals.add(reals.multiply(x, reals.subtract(ONE, a)), reals.multiply(y, a)), () =>
      reals.add(x, reals.multiply(reals.subtract(y, x), a)),
    ),
  ),
  [Glsl.Step]: byRule({ value: (edge, x) => (x < edge ? 0 : 1) }),
  [Glsl.SmoothStep]: byFormula((reals, low, high, x) => {
    const range = reals.subtract(high, low);
    const t = reals.apply(CLAMP, reals.divide(reals.subtract(x, low), range), ZERO, ONE);
    const result = reals.multiply(reals.multiply(t, t), reals.subtract(exact(3), reals.add(t, t)));
    return range.value > 0 ? result : { value: result.value, doubt: result.doubt + OPEN };
  }),
  [Glsl.Fma]: fusedMultiplyAdd,
};
