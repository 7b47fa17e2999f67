import { Glsl, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { ONE, type Reals } from '../floats/reals.ts';
import { ADD, type FloatRule, MAXIMUM, MINIMUM } from '../floats/rules.ts';
import type { Real } from '../floats/terms.ts';
import { storeInDoubt } from '../machine/detours.ts';
import { unsupported } from '../machine/halt.ts';
import { fillCells, type Lane, realAt, setReal } from '../machine/lane.ts';
import { type Fence, Reach, reachOf, readAtomically, writeAtomically } from '../machine/ordering.ts';
import type { Program } from '../machine/program.ts';
import { OPEN, UNDEFINED } from '../machine/scalars.ts';
import { Trait } from '../machine/schedule.ts';
import type { WideIntegers } from '../machine/wide-integers.ts';
import { type Address, addressOf, loadThrough, semanticsAt, storeThrough } from './access.ts';
import { combineIntegers, GLSL_INTEGER_RULES, INTEGER_RULES, type IntegerRule } from './integers.ts';
import type { Compiler, OperationTable } from './table.ts';

export type Combiner = (reals: Reals, a: Real, b: Real, wide: WideIntegers) => Real;

export function integerCombiner(rule: IntegerRule): Combiner {
  return ({ width }, a, b, wide) => ({
    value: combineIntegers(rule, a.value, b.value, width, wide),
    doubt: a.doubt + b.doubt,
  });
}

export function floatCombiner(rule: FloatRule): Combiner {
  return (reals, a, b) => reals.apply(rule, a, b);
}

/** The place that an atomic instruction works on. */
class AtomicPlace {
  private readonly address: Address;
  private readonly release: Fence | undefined;
  readonly acquire: Fence | undefined;

  constructor(program: Program, { operands: [pointer, scope, semantics] }: Instruction, type: Id) {
    const reach = program.tracksRounding ? reachOf(program.constantOf(scope)) : Reach.Device;
    this.address = addressOf(program, pointer, type, { isAtomic: true, reach, isCoherent: true });
    ({ release: this.release, acquire: this.acquire } = semanticsAt(program, scope, semantics));
  }

  /** Answers false for a helper invocation, whose atomics do nothing. */
  read(lane: Lane, to: number): boolean {
    lane.environment.traits |= Trait.Atomics;
    // A shader cannot avoid the helpers that an implementation adds, so nothing that they do is its fault.
    if (lane.isDiscarded) fillCells(lane, to, 1, lane.isHelper ? OPEN : UNDEFINED);
    else loadThrough(lane, this.address, to);
    return !lane.isDiscarded;
  }

  learn(lane: Lane, fence: Fence | undefined): void {
    const { slot } = this.address;
    const races = lane.environment.regions[lane.values[slot]]?.races;
    const mailbox = races?.mailboxes.get(lane.values[slot + 1]);
    if (races && mailbox) readAtomically(lane, races.memory, mailbox, fence);
  }

  /** A write that has read the place carries on the releases before it. */
  write(lane: Lane, from: number, hasRead: boolean): void {
    const { values, environment } = lane;
    const { slot } = this.address;
    environment.traits |= Trait.Atomics;
    storeThrough(lane, this.address, from);
    const races = lane.isDiscarded ? undefined : environment.regions[values[slot]]?.races;
    const earlier = hasRead ? races?.mailboxes.get(values[slot + 1]) : undefined;
    races?.mailboxes.set(values[slot + 1], writeAtomically(lane, races.memory, earlier, this.release));
  }
}

/** Without a value operand it combines with 1. */
function readModifyWrite(combine: Combiner): Compiler {
  return (program, at) => {
    const { id, typeId, operands } = at;
    const { cells, scalar } = program.layoutOf(id);
    if (cells !== 1) unsupported('an atomic vector');
    const reals = program.realsFor(id, scalar.width);
    const [to, place] = [program.slot(id), new AtomicPlace(program, at, typeId)];
    const value = operands.length > 3 ? program.slot(operands[3]) : undefined;
    const { scratchSlot, wide } = program;
    return (lane) => {
      if (!place.read(lane, to)) return;
      place.learn(lane, place.acquire);
      setReal(
        lane,
        scratchSlot,
        combine(reals, realAt(lane, to), value === undefined ? ONE : realAt(lane, value), wide),
      );
      place.write(lane, scratchSlot, true);
    };
  };
}

const onIntegers = (rule: IntegerRule): Compiler => readModifyWrite(integerCombiner(rule));

export const ATOMIC_OPERATIONS: OperationTable = {
  [Op.AtomicLoad]: (program, at) => {
    const [to, place] = [program.slot(at.id), new AtomicPlace(program, at, at.typeId)];
    return (lane) => {
      if (place.read(lane, to)) place.learn(lane, place.acquire);
    };
  },
  [Op.AtomicStore]: (program, at) => {
    const value = at.operands[3];
    const [from, place] = [program.slot(value), new AtomicPlace(program, at, program.module.typeOf(value))];
    return (lane) => place.write(lane, from, false);
  },
  [Op.AtomicCompareExchange]: (program, at) => {
    const { id, typeId, operands } = at;
    const [to, value, comparator] = [id, operands[4], operands[5]].map((operand) => program.slot(operand));
    const place = new AtomicPlace(program, at, typeId);
    const unequal = semanticsAt(program, operands[1], operands[3]);
    return (lane) => {
      if (!place.read(lane, to)) return;
      const doubt = lane.doubts[to] + lane.doubts[comparator];
      if (doubt !== 0) storeInDoubt(lane, operands[0], doubt, 'the comparison');
      const isEqual = lane.values[to] === lane.values[comparator];
      place.learn(lane, isEqual ? place.acquire : unequal.acquire);
      if (isEqual) place.write(lane, value, true);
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
