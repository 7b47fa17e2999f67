// Float instructions that work component by component.
import { Glsl, Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import * as formulas from '../floats/formulas.ts';
import { negated } from '../floats/reals.ts';
import * as rules from '../floats/rules.ts';
import { type Operation, realAt, setReal } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { hardened, OPEN, roundToWidth } from '../machine/scalars.ts';
import { ZERO_SLOT } from '../machine/slots.ts';
import type { Compiler, OperationTable } from './table.ts';

/** The first cell of an operand, and 0 for the step of a scalar that goes with every component. */
function operandOf(program: Program, { operands }: Instruction, index: number): [slot: number, step: number] {
  if (index >= operands.length) return [ZERO_SLOT, 0];
  return [program.slot(operands[index]), program.layoutOf(operands[index]).cells > 1 ? 1 : 0];
}

/** For the instructions that must heed float controls in full. */
const BASIC = true;

function byFormula(formula: formulas.Formula, isBasic = false): Compiler {
  return (program, at) => {
    const { cells, scalar } = program.layouts.ofValue(at.typeId);
    const { width } = scalar.isFloat ? scalar : program.layoutOf(at.operands[0]).scalar;
    const reals = program.realsFor(at.id, width, isBasic);
    const to = program.slot(at.id);
    const [[a, stepA], [b, stepB], [c, stepC]] = [0, 1, 2].map((index) => operandOf(program, at, index));
    return (lane) => {
      for (let cell = 0; cell < cells; cell++) {
        const x = realAt(lane, a + cell * stepA);
        setReal(lane, to + cell, formula(reals, x, realAt(lane, b + cell * stepB), realAt(lane, c + cell * stepC)));
      }
    };
  };
}

function untracked(program: Program, at: Instruction, { value }: rules.FloatRule): Operation {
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

function byRule(rule: rules.FloatRule, isBasic = false): Compiler {
  const inFull = byFormula((reals, a, b, c) => reals.apply(rule, a, b, c), isBasic);
  return (program, at) => {
    const { width } = program.layouts.ofValue(at.typeId).scalar;
    const isPlain = !program.tracksRounding && program.realsFor(at.id, width, isBasic).roundsPlainly;
    return isPlain ? untracked(program, at, rule) : inFull(program, at);
  };
}

function comparison(holds: (a: number, b: number) => boolean): Compiler {
  const inFull = byFormula(
    (reals, a, b) => ({ value: Number(holds(a.value, b.value)), doubt: reals.doubtOfOrder(a, b) }),
    BASIC,
  );
  const rule: rules.FloatRule = { value: (a, b) => Number(holds(a, b)) };
  return (program, at) => (program.tracksRounding ? inFull(program, at) : untracked(program, at, rule));
}

/** Unless infinities and NaNs must be kept, only the answer for a finite number is certain. */
function classification(holds: (a: number) => boolean): Compiler {
  return byFormula(({ mode }, { value, doubt }) => {
    const isCertain = Number.isFinite(doubt) && (mode.keepsSpecials || Number.isFinite(value));
    return { value: Number(holds(value)), doubt: isCertain ? 0 : hardened(doubt + OPEN) };
  }, BASIC);
}

const negation = byRule(rules.NEGATE, BASIC);
const keepingNegation = byFormula(
  (reals, a) =>
    a.doubt === 0 && !(Math.abs(a.value) > 0 && Number.isFinite(a.value)) ? negated(a) : reals.apply(rules.NEGATE, a),
  BASIC,
);

export const FLOAT_OPERATIONS: OperationTable = {
  [Op.FNegate]: (program, at) => {
    const { keepsSpecials } = program.floatControls.ofInstruction(at.id, program.layoutOf(at.id).scalar.width);
    return (keepsSpecials ? keepingNegation : negation)(program, at);
  },
  [Op.FAdd]: byRule(rules.ADD, BASIC),
  [Op.FSub]: byRule(rules.SUBTRACT, BASIC),
  [Op.FMul]: byRule(rules.MULTIPLY, BASIC),
  [Op.VectorTimesScalar]: byRule(rules.MULTIPLY, BASIC),
  [Op.MatrixTimesScalar]: byRule(rules.MULTIPLY, BASIC),
  [Op.FConvert]: byRule(rules.CONVERT, BASIC),
  [Op.FDiv]: byRule(rules.DIVIDE),
  [Op.FRem]: byFormula(formulas.modulo(rules.TRUNCATE)),
  [Op.FMod]: byFormula(formulas.modulo(rules.FLOOR)),
  [Op.FmaKHR]: byFormula(formulas.multiplyAdd),
  [Op.QuantizeToF16]: byRule(rules.QUANTISE),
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
  [Glsl.Round]: byFormula(formulas.round),
  [Glsl.RoundEven]: byRule(rules.ROUND_TO_EVEN),
  [Glsl.Trunc]: byRule(rules.TRUNCATE),
  [Glsl.FAbs]: byRule(rules.ABSOLUTE),
  [Glsl.FSign]: byRule(rules.SIGN),
  [Glsl.Floor]: byRule(rules.FLOOR),
  [Glsl.Ceil]: byRule(rules.CEILING),
  [Glsl.Fract]: byFormula(formulas.fraction),
  [Glsl.Radians]: byRule(rules.RADIANS),
  [Glsl.Degrees]: byRule(rules.DEGREES),
  [Glsl.Sin]: byRule(rules.SINE),
  [Glsl.Cos]: byRule(rules.COSINE),
  [Glsl.Tan]: byFormula(formulas.tangent),
  [Glsl.Asin]: byFormula(formulas.arcSine),
  [Glsl.Acos]: byFormula(formulas.arcCosine),
  [Glsl.Atan]: byRule(rules.ARC_TANGENT),
  [Glsl.Atan2]: byRule(rules.ANGLE),
  [Glsl.Sinh]: byFormula(formulas.hyperbolicSine),
  [Glsl.Cosh]: byFormula(formulas.hyperbolicCosine),
  [Glsl.Tanh]: byFormula(formulas.hyperbolicTangent),
  [Glsl.Asinh]: byFormula(formulas.areaSine),
  [Glsl.Acosh]: byFormula(formulas.areaCosine),
  [Glsl.Atanh]: byFormula(formulas.areaTangent),
  [Glsl.Pow]: byRule(rules.POWER),
  [Glsl.Exp]: byRule(rules.EXPONENTIAL),
  [Glsl.Exp2]: byRule(rules.BINARY_EXPONENTIAL),
  [Glsl.Log]: byRule(rules.LOGARITHM),
  [Glsl.Log2]: byRule(rules.BINARY_LOGARITHM),
  [Glsl.Sqrt]: byRule(rules.SQUARE_ROOT),
  [Glsl.InverseSqrt]: byRule(rules.INVERSE_SQUARE_ROOT),
  [Glsl.FMin]: byRule(rules.MINIMUM),
  [Glsl.NMin]: byRule(rules.MINIMUM),
  [Glsl.FMax]: byRule(rules.MAXIMUM),
  [Glsl.NMax]: byRule(rules.MAXIMUM),
  [Glsl.FClamp]: byRule(rules.CLAMP),
  [Glsl.NClamp]: byRule(rules.CLAMP),
  [Glsl.FMix]: byFormula(formulas.mix),
  [Glsl.Step]: byRule(rules.STEP),
  [Glsl.SmoothStep]: byFormula(formulas.smoothStep),
  [Glsl.Fma]: byFormula(formulas.multiplyAdd),
};
