// Integer and boolean instructions that work component by component.

import { Glsl, Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { undefinedBehaviour } from '../machine/halt.ts';
import type { Lane, Operation } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import { OPEN, UNDEFINED } from '../machine/scalars.ts';
import { Trait } from '../machine/schedule.ts';
import { WideIntegers } from '../machine/wide-integers.ts';
import type { Compiler, OperationTable } from './table.ts';

/** Results are wrapped to their width afterwards. Undefined stands for an undefined result. */
export interface IntegerRule {
  readonly signed?: boolean;
  readonly exact: (width: bigint, a: bigint, b: bigint, c: bigint, d: bigint) => bigint | boolean | undefined;
  /** The same for up to two operands of up to 32 bits, without the cost of big integers. */
  readonly quick?: (a: number, b: number, width: number) => number | boolean | undefined;
  /** An operand that decides the result alone, whatever the other one is. */
  readonly absorbing?: 0 | -1 | 1;
  /** Whether it is undefined behaviour, and not just an undefined value, where there is no result. */
  readonly traps?: boolean;
}

function undefinedResult({ environment }: Lane, rule: IntegerRule, doubt: number): number {
  if (rule.traps && doubt === 0 && !environment.settings.allowsSpeculation)
    undefinedBehaviour('a division by zero or with overflow');
  return doubt === OPEN ? OPEN : UNDEFINED;
}

function quickly(program: Program, at: Instruction, rule: IntegerRule, width: number): Operation {
  const quick = rule.quick as NonNullable<IntegerRule['quick']>;
  const { cells, scalar } = program.layouts.ofValue(at.typeId);
  const to = program.slot(at.id);
  const left = program.slot(at.operands[0]);
  const right = program.slot(at.operands[1] ?? at.operands[0]);
  const mask = -1 >>> (32 - scalar.width);
  const { signed } = rule;
  const spare = 32 - width;
  const absorbing = rule.absorbing === undefined ? undefined : (rule.absorbing & mask) >>> 0;
  return (lane) => {
    const { values, doubts } = lane;
    for (let cell = 0; cell < cells; cell++) {
      const a = values[left + cell];
      const b = values[right + cell];
      const result = signed ? quick((a << spare) >> spare, (b << spare) >> spare, width) : quick(a, b, width);
      let doubt = doubts[left + cell] + doubts[right + cell];
      if (result === undefined) doubt = undefinedResult(lane, rule, rule.traps ? doubts[right + cell] : doubt);
      else if (doubt !== 0) {
        if ((a === absorbing && doubts[left + cell] === 0) || (b === absorbing && doubts[right + cell] === 0))
          doubt = 0;
      }
      values[to + cell] = ((result as number) & mask) >>> 0;
      doubts[to + cell] = doubt;
    }
  };
}

function exactly(program: Program, at: Instruction, rule: IntegerRule): Operation {
  const { cells, scalar } = program.layouts.ofValue(at.typeId);
  const to = program.slot(at.id);
  const operands = at.operands.map((id) => {
    const layout = program.layoutOf(id);
    return { slot: program.slot(id), step: layout.cells > 1 ? 1 : 0, width: layout.scalar.width };
  });
  const width = BigInt(operands[0].width);
  const absorbing = rule.absorbing === undefined ? undefined : BigInt.asUintN(scalar.width, BigInt(rule.absorbing));
  const given = [0n, 0n, 0n, 0n];
  return (lane) => {
    const { values, doubts } = lane;
    for (let cell = 0; cell < cells; cell++) {
      let doubt = 0;
      let lastDoubt = 0;
      let isAbsorbed = false;
      for (let index = 0; index < operands.length; index++) {
        const operand = operands[index];
        const from = operand.slot + cell * operand.step;
        given[index] = program.wide.integerOf(values[from], operand.width, rule.signed === true);
        lastDoubt = doubts[from];
        doubt += lastDoubt;
        isAbsorbed ||= lastDoubt === 0 && given[index] === absorbing;
      }
      const result = rule.exact(width, given[0], given[1], given[2], given[3]);
      if (result === undefined) doubt = undefinedResult(lane, rule, rule.traps ? lastDoubt : doubt);
      values[to + cell] = program.wide.cellOf(BigInt(result ?? 0), scalar.width);
      doubts[to + cell] = isAbsorbed ? 0 : doubt;
    }
  };
}

function compilerFor(rule: IntegerRule): Compiler {
  return (program, at) => {
    const { width } = program.layoutOf(at.operands[0]).scalar;
    const isNarrow = width <= 32 && program.layouts.ofValue(at.typeId).scalar.width <= 32;
    const isEven = at.operands.length === 1 || program.layoutOf(at.operands[1]).scalar.width === width;
    return rule.quick && isNarrow && isEven ? quickly(program, at, rule, width) : exactly(program, at, rule);
  };
}

function tableOf(rules: Readonly<Record<number, IntegerRule>>): OperationTable {
  return Object.fromEntries(Object.entries(rules).map(([opcode, rule]) => [opcode, compilerFor(rule)]));
}

const signed = (rule: IntegerRule): IntegerRule => ({ ...rule, signed: true });

function signedDivision(exact: (a: bigint, b: bigint) => bigint, quick: (a: number, b: number) => number): IntegerRule {
  return {
    signed: true,
    traps: true,
    exact: (width, a, b) => (b === 0n || (b === -1n && a === -1n << (width - 1n)) ? undefined : exact(a, b)),
    quick: (a, b, width) => (b === 0 || (b === -1 && a === -1 << (width - 1)) ? undefined : quick(a, b)),
  };
}

function shift(exact: (a: bigint, b: bigint) => bigint, quick: (a: number, b: number) => number): IntegerRule {
  return {
    exact: (width, a, b) => (b < 0n || b >= width ? undefined : exact(a, b)),
    quick: (a, b, width) => (b < 0 || b >= width ? undefined : quick(a, b)),
  };
}

function extraction(extend: (bits: number, value: bigint) => bigint): IntegerRule {
  return {
    exact: (width, base, offset, count) => (offset + count > width ? undefined : extend(Number(count), base >> offset)),
  };
}

// Math.min and Math.max take no big integers.
const lesser = (a: bigint, b: bigint): bigint => (a - b < 0n ? a : b);
const larger = (a: bigint, b: bigint): bigint => a + b - lesser(a, b);
const highestBit = (value: bigint): bigint => (value === 0n ? -1n : BigInt(value.toString(2).length - 1));

const same: IntegerRule = { exact: (_, a) => a, quick: (a) => a };
const equal: IntegerRule = { exact: (_, a, b) => a === b, quick: (a, b) => a === b };
const unequal: IntegerRule = { exact: (_, a, b) => a !== b, quick: (a, b) => a !== b };
const less: IntegerRule = { exact: (_, a, b) => a < b, quick: (a, b) => a < b };
const atMost: IntegerRule = { exact: (_, a, b) => a <= b, quick: (a, b) => a <= b };
const greater: IntegerRule = { exact: (_, a, b) => a > b, quick: (a, b) => a > b };
const atLeast: IntegerRule = { exact: (_, a, b) => a >= b, quick: (a, b) => a >= b };
const and: IntegerRule = { exact: (_, a, b) => a & b, quick: (a, b) => a & b, absorbing: 0 };
const or: IntegerRule = { exact: (_, a, b) => a | b, quick: (a, b) => a | b, absorbing: -1 };
const minimum: IntegerRule = { exact: (_, a, b) => lesser(a, b), quick: (a, b) => Math.min(a, b) };
const maximum: IntegerRule = { exact: (_, a, b) => larger(a, b), quick: (a, b) => Math.max(a, b) };
const clamp: IntegerRule = {
  exact: (_, x, low, high) => (low > high ? undefined : lesser(larger(x, low), high)),
};
const shiftRight = (a: bigint, b: bigint): bigint => a >> b;

export const INTEGER_RULES: Readonly<Record<number, IntegerRule>> = {
  [Op.UConvert]: same,
  [Op.SConvert]: signed(same),
  [Op.SNegate]: { exact: (_, a) => -a, quick: (a) => -a },
  [Op.IAdd]: { exact: (_, a, b) => a + b, quick: (a, b) => a + b },
  [Op.ISub]: { exact: (_, a, b) => a - b, quick: (a, b) => a - b },
  [Op.IMul]: { exact: (_, a, b) => a * b, quick: (a, b) => Math.imul(a, b), absorbing: 0 },
  [Op.UDiv]: { exact: (_, a, b) => (b ? a / b : undefined), quick: (a, b) => (b ? a / b : undefined), traps: true },
  [Op.UMod]: { exact: (_, a, b) => (b ? a % b : undefined), quick: (a, b) => (b ? a % b : undefined), traps: true },
  [Op.SDiv]: signedDivision(
    (a, b) => a / b,
    (a, b) => a / b,
  ),
  [Op.SRem]: signedDivision(
    (a, b) => a % b,
    (a, b) => a % b,
  ),
  [Op.SMod]: signedDivision(
    (a, b) => ((a % b) + b) % b,
    (a, b) => ((a % b) + b) % b,
  ),
  [Op.LogicalEqual]: equal,
  [Op.LogicalNotEqual]: unequal,
  [Op.LogicalOr]: { ...or, absorbing: 1 },
  [Op.LogicalAnd]: and,
  [Op.LogicalNot]: { exact: (_, a) => !a, quick: (a) => !a },
  [Op.IEqual]: equal,
  [Op.INotEqual]: unequal,
  [Op.UGreaterThan]: greater,
  [Op.SGreaterThan]: signed(greater),
  [Op.UGreaterThanEqual]: atLeast,
  [Op.SGreaterThanEqual]: signed(atLeast),
  [Op.ULessThan]: less,
  [Op.SLessThan]: signed(less),
  [Op.ULessThanEqual]: atMost,
  [Op.SLessThanEqual]: signed(atMost),
  [Op.ShiftRightLogical]: shift(shiftRight, (a, b) => a >>> b),
  [Op.ShiftRightArithmetic]: signed(shift(shiftRight, (a, b) => a >> b)),
  [Op.ShiftLeftLogical]: shift(
    (a, b) => a << b,
    (a, b) => a << b,
  ),
  [Op.BitwiseOr]: or,
  [Op.BitwiseXor]: { exact: (_, a, b) => a ^ b, quick: (a, b) => a ^ b },
  [Op.BitwiseAnd]: and,
  [Op.Not]: { exact: (_, a) => ~a, quick: (a) => ~a },
  [Op.BitFieldInsert]: {
    exact(width, base, insert, offset, count) {
      if (offset + count > width) return undefined;
      const mask = ((1n << count) - 1n) << offset;
      return (base & ~mask) | ((insert << offset) & mask);
    },
  },
  [Op.BitFieldSExtract]: extraction(BigInt.asIntN),
  [Op.BitFieldUExtract]: extraction(BigInt.asUintN),
  [Op.BitReverse]: {
    exact: (width, a) => BigInt(`0b${[...a.toString(2).padStart(Number(width), '0')].reverse().join('')}`),
  },
  [Op.BitCount]: { exact: (_, a) => BigInt(a.toString(2).replaceAll('0', '').length) },
};

export const GLSL_INTEGER_RULES: Readonly<Record<number, IntegerRule>> = {
  [Glsl.SAbs]: signed({ exact: (_, a) => (a < 0n ? -a : a), quick: (a) => Math.abs(a) }),
  [Glsl.SSign]: signed({ exact: (_, a) => (a < 0n ? -1n : a > 0n), quick: (a) => Math.sign(a) }),
  [Glsl.UMin]: minimum,
  [Glsl.SMin]: signed(minimum),
  [Glsl.UMax]: maximum,
  [Glsl.SMax]: signed(maximum),
  [Glsl.UClamp]: clamp,
  [Glsl.SClamp]: signed(clamp),
  [Glsl.FindILsb]: { exact: (_, a) => highestBit(a & -a) },
  [Glsl.FindSMsb]: signed({ exact: (_, a) => highestBit(a < 0n ? ~a : a) }),
  [Glsl.FindUMsb]: { exact: (_, a) => highestBit(a) },
};

/** One rule on two cells of one width. Only 64-bit integers need a `wide` that outlives the call. */
export function combineIntegers(
  rule: IntegerRule,
  a: number,
  b: number,
  width: number,
  wide = new WideIntegers(),
): number {
  const isSigned = rule.signed === true;
  const result = rule.exact(
    BigInt(width),
    wide.integerOf(a, width, isSigned),
    wide.integerOf(b, width, isSigned),
    0n,
    0n,
  );
  return wide.cellOf(BigInt(result ?? 0), width);
}

/** A device without maintenance8 may give anything where an operand is negative. */
function remainder(rule: IntegerRule): Compiler {
  const compile = compilerFor(rule);
  return (program, at) => {
    const operation = compile(program, at);
    if (!program.tracksRounding) return operation;
    const { cells, scalar } = program.layouts.ofValue(at.typeId);
    const [to, ...operands] = [at.id, ...at.operands].map((id) => program.slot(id));
    return (lane) => {
      operation(lane);
      for (let cell = 0; cell < cells; cell++) {
        const isNegative = operands.some(
          (slot) => program.wide.integerOf(lane.values[slot + cell], scalar.width, true) < 0n,
        );
        if (!isNegative) continue;
        lane.environment.traits |= Trait.NegativeRemainders;
        if (program.opensRemainders) lane.doubts[to + cell] += OPEN;
      }
    };
  };
}

export const INTEGER_OPERATIONS: OperationTable = {
  ...tableOf(INTEGER_RULES),
  [Op.SRem]: remainder(INTEGER_RULES[Op.SRem]),
  [Op.SMod]: remainder(INTEGER_RULES[Op.SMod]),
};
export const GLSL_INTEGER_OPERATIONS: OperationTable = tableOf(GLSL_INTEGER_RULES);
