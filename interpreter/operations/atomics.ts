import { Glsl, Op } from '../../spirv/enums.generated.ts';
import { unsupported } from '../machine/halt.ts';
import { fillCells, type Lane } from '../machine/lane.ts';
import { Access } from '../machine/races.ts';
import { UNDEFINED } from '../machine/scalars.ts';
import { combineIntegers, GLSL_INTEGER_RULES, INTEGER_RULES, type IntegerRule } from './integers.ts';
import { loadThrough, storeThrough } from './memory.ts';
import { ADD, type FloatRule, MAXIMUM, MINIMUM, ONE, type Real, Reals, realAt, setReal } from './rounding.ts';
import type { Compiler, OperationTable } from './table.ts';

export type Combiner = (reals: Reals, a: Real, b: Real) => Real;

export function integerCombiner(rule: IntegerRule): Combiner {
  return ({ width }, a, b) => ({ value: combineIntegers(rule, a.value, b.value, width), doubt: a.doubt + b.doubt });
}

export function floatCombiner(rule: FloatRule): Combiner {
  return (reals, a, b) => reals.apply(rule, a, b);
}

/** Loads the old value into `to`, and answers false for a helper invocation, whose atomics do nothing. */
function fetchOld(lane: Lane, pointer: number, to: number): boolean {
  lane.environment.heedsSchedule = true;
  if (lane.isDiscarded) fillCells(lane, to, 1, UNDEFINED);
  else loadThrough(lane, pointer, to, Access.Atomic);
  return !lane.isDiscarded;
}

/** Without a value operand it combines with 1. */
function readModifyWrite(combine: Combiner): Compiler {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(id);
    if (cells !== 1) unsupported('an atomic vector');
    const reals = new Reals(scalar.width, program.tracksRounding);
    const [to, pointer] = [program.slot(id), program.slot(operands[0])];
    const value = operands.length > 3 ? program.slot(operands[3]) : undefined;
    const { scratchSlot } = program;
    return (lane) => {
      if (!fetchOld(lane, pointer, to)) return;
      setReal(lane, scratchSlot, combine(reals, realAt(lane, to), value === undefined ? ONE : realAt(lane, value)));
      storeThrough(lane, pointer, scratchSlot, Access.Atomic);
    };
  };
}

const onIntegers = (rule: IntegerRule): Compiler => readModifyWrite(integerCombiner(rule));

export const ATOMIC_OPERATIONS: OperationTable = {
  [Op.AtomicLoad]: (program, { id, operands }) => {
    const [to, pointer] = [program.slot(id), program.slot(operands[0])];
    return (lane) => fetchOld(lane, pointer, to);
  },
  [Op.AtomicStore]: (program, { operands }) => {
    const [pointer, value] = [program.slot(operands[0]), program.slot(operands[3])];
    return (lane) => {
      lane.environment.heedsSchedule = true;
      storeThrough(lane, pointer, value, Access.Atomic);
    };
  },
  [Op.AtomicCompareExchange]: (program, { id, operands }) => {
    const [to, pointer, value, comparator] = [id, operands[0], operands[4], operands[5]].map((at) => program.slot(at));
    return (lane) => {
      if (!fetchOld(lane, pointer, to)) return;
      const doubt = lane.doubts[to] + lane.doubts[comparator];
      if (doubt !== 0) lane.dependOn(doubt, 'the comparison');
      if (lane.values[to] === lane.values[comparator]) storeThrough(lane, pointer, value, Access.Atomic);
    };
  },
  [Op.AtomicExchange]: readModifyWrite((_reals, _old, value) => value),
  [Op.AtomicIIncrement]: onIntegers(INTEGER_RULES[Op.IAdd]),
  [Op.AtomicIDecrement]: onIntegers(INTEGER_RULES[Op.ISub]),
  [Op.AtomicIAdd]: onIntegers(INTEGER_RULES[Op.IAdd]),
  [Op.AtomicISub]: onIntegers(INTEGER_RULES[Op.ISub]),
  [Op.AtomicAnd]: onIntegers(INTEGER_RULES[Op.BitwiseAnd]),
  [Op.AtomicOr]: onIntegers(INTEGER_RULES[Op.BitwiseOr]),
  [Op.AtomicXor]: onIntegers(INTEGER_RULES[Op.BitwiseXor]),
  [Op.AtomicSMin]: onIntegers(GLSL_INTEGER_RULES[Glsl.SMin]),
  [Op.AtomicUMin]: onIntegers(GLSL_INTEGER_RULES[Glsl.UMin]),
  [Op.AtomicSMax]: onIntegers(GLSL_INTEGER_RULES[Glsl.SMax]),
  [Op.AtomicUMax]: onIntegers(GLSL_INTEGER_RULES[Glsl.UMax]),
  [Op.AtomicFAddEXT]: readModifyWrite(floatCombiner(ADD)),
  [Op.AtomicFMinEXT]: readModifyWrite(floatCombiner(MINIMUM)),
  [Op.AtomicFMaxEXT]: readModifyWrite(floatCombiner(MAXIMUM)),
};
