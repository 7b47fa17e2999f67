// Integer and boolean instructions. What they compute is the interpreter's own rule.
import { GLSL_INTEGER_RULES, INTEGER_RULES } from '../../../interpreter/operations/integers.ts';
import { Capability, Glsl, Op } from '../../../spirv/enums.generated.ts';
import type { Generation } from '../generation.ts';
import { BOOL, I32, integer, scalarOf, shapedLike, structOf, type Type, U32 } from '../module/types.ts';
import { type Cells, isInteger, UNKNOWN, wrapped } from '../values/cells.ts';
import { type Domain, integersIn, nonZero, shiftCounts } from '../values/numbers.ts';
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

/** The operands from `firstCritical` on decide whether it is defined, and so must be known. */
export function integerForm(
  { opcode, isGlsl }: Instruction,
  result: Type,
  operands: readonly Type[],
  firstCritical: number = operands.length,
): Form {
  const { exact, signed } = (isGlsl ? GLSL_INTEGER_RULES : INTEGER_RULES)[opcode];
  const widths = operands.map((type) => scalarOf(type).width);
  const [width, scalar] = [BigInt(widths[0]), scalarOf(result)];
  const given = [0n, 0n, 0n, 0n];
  const evaluate = perComponent(result, (cells) => {
    let isKnown = true;
    for (let at = 0; at < cells.length; at++) {
      const cell = cells[at];
      if (!isInteger(cell) && at >= firstCritical) return UNSAFE;
      isKnown &&= isInteger(cell);
      // The most negative number is the one dividend that can overflow.
      const bits = isInteger(cell) ? cell : 1n << (width - 1n);
      given[at] = signed ? BigInt.asIntN(widths[at], bits) : bits;
    }
    const answer = exact(width, given[0], given[1], given[2], given[3]);
    return answer === undefined ? UNSAFE : isKnown ? wrapped(BigInt(answer), scalar) : UNKNOWN;
  });
  return { result, operands, evaluate };
}

/** Most instructions do not care for the signedness of their types, and compilers forget that. */
function eitherSign(type: Type, { choose }: Generation, chance = 0.08): Type {
  const { width, signed } = scalarOf(type);
  return choose.chance(chance) ? shapedLike(type, integer(width, !signed)) : type;
}

const onIntegers = rowsFor('int');
const onBooleans = rowsFor('bool');

function plain(instruction: Instruction, group: Group, weight: number, arity = 2): Operation {
  return onIntegers(instruction, group, weight, (given, gen) =>
    integerForm(instruction, eitherSign(given, gen), arity === 1 ? [given] : [given, eitherSign(given, gen)]),
  );
}

function division(opcode: Op, weight: number): Operation {
  const isUnsigned = opcode === Op.UDiv || opcode === Op.UMod;
  return onIntegers(core(opcode), 'arithmetic', weight, (given, gen) => {
    const { signed, width } = scalarOf(given);
    if (isUnsigned && signed) return undefined;
    const result = isUnsigned ? given : eitherSign(given, gen);
    const form = { ...integerForm(core(opcode), result, [given, given], 1), domains: [undefined, nonZero] };
    if (opcode !== Op.SRem && opcode !== Op.SMod) return form;
    const mayBeNegative = (cells: Cells): boolean =>
      cells.some((cell) => !isInteger(cell) || cell >> BigInt(width - 1));
    return { ...form, isFragile: (operands) => operands.some(mayBeNegative) };
  });
}

function shift(opcode: Op): Operation {
  return onIntegers(core(opcode), 'bits', 8, (given, gen) => {
    const other = gen.choose.oneOf(gen.policy.scalars);
    const count = other.kind === 'int' && gen.choose.chance(0.3) ? shapedLike(given, other) : given;
    const form = integerForm(core(opcode), eitherSign(given, gen), [given, count], 1);
    return { ...form, domains: [undefined, shiftCounts(scalarOf(given).width)] };
  });
}

function comparison(opcode: Op, weight: number): Operation {
  return onIntegers(core(opcode), 'comparisons', weight, (given, gen) =>
    integerForm(core(opcode), shapedLike(given, BOOL), [given, eitherSign(given, gen)]),
  );
}

/** Vulkan has these for 32 bits only. */
function onWords(instruction: Instruction, weight: number, bases = 1, hasField = false): Operation {
  return onIntegers(instruction, 'fields', weight, (given, { choose }) => {
    if (scalarOf(given).width !== 32) return undefined;
    const operands = new Array<Type>(bases).fill(given);
    if (!hasField) return integerForm(instruction, given, operands);
    const split = choose.oneOf([0, 0, 1, 4, 8, 16, 24, 31, 32, choose.below(32)]);
    const upTo =
      (most: number): Domain =>
      (inner) =>
        BigInt(inner.chance(0.6) ? most : inner.between(0, most));
    const field = choose.oneOf([U32, I32]);
    return {
      ...integerForm(instruction, given, [...operands, field, field], bases),
      domains: [...operands.map(() => undefined), upTo(split), upTo(32 - split)],
    };
  });
}

function clamp(opcode: Glsl): Operation {
  return onIntegers(glsl(opcode), 'extremes', 3, (given, { choose }) => {
    const form = integerForm(glsl(opcode), given, [given, given, given], 1);
    const least = opcode === Glsl.SClamp ? -9 : 0;
    return choose.chance(0.7) ? form : { ...form, domains: [undefined, integersIn(least, 3), integersIn(3, 20)] };
  });
}

/** The result is a struct of the low and the high half. */
function inHalves(opcode: Op, whole: (a: bigint, b: bigint) => bigint): Operation {
  const isSigned = opcode === Op.SMulExtended;
  return onIntegers(core(opcode), 'fields', 1.5, (given) => {
    const scalar = scalarOf(given);
    if (scalar.signed && !isSigned) return undefined;
    const read = (cell: bigint): bigint => (isSigned ? BigInt.asIntN(scalar.width, cell) : cell);
    const half = (of: (value: bigint) => bigint): Form['evaluate'] =>
      perComponent(given, ([a, b]) =>
        isInteger(a) && isInteger(b) ? wrapped(of(whole(read(a), read(b))), scalar) : UNKNOWN,
      );
    const sign = opcode === Op.ISubBorrow ? -1n : 1n;
    const halves = [half((value) => value), half((value) => sign * (value >> BigInt(scalar.width)))];
    const evaluate: Form['evaluate'] = (operands) => halves.flatMap((each) => each(operands) as Cells);
    return { result: structOf([given, given]), operands: [given, given], evaluate };
  });
}

/** Of four packed bytes, whose sum cannot overflow before it is accumulated. */
function dotProduct(opcode: Op, accumulates: boolean): Operation {
  const isUnsigned = opcode === Op.UDot || opcode === Op.UDotAccSat;
  return onIntegers(core(opcode), 'fields', 1.2, (given, { writer }) => {
    if (writer.minor < 6 || (given !== U32 && (isUnsigned || given !== I32))) return undefined;
    return {
      result: given,
      operands: accumulates ? [given, given, given] : [given, given],
      literals: [0],
      capabilities: [Capability.DotProduct, Capability.DotProductInput4x8BitPacked],
      evaluate: () => [UNKNOWN],
    };
  });
}

function logical(opcode: Op, weight: number, arity = 2): Operation {
  return onBooleans(core(opcode), 'logic', weight, (given) =>
    integerForm(core(opcode), given, new Array(arity).fill(given)),
  );
}

function quantifier(opcode: Op, decisive: bigint): Operation {
  return onBooleans(core(opcode), 'logic', 5, (given) => {
    const evaluate: Form['evaluate'] = ([cells]) => [
      cells.includes(decisive) ? decisive : cells.includes(UNKNOWN) ? UNKNOWN : 1n - decisive,
    ];
    return given === BOOL ? undefined : { result: BOOL, operands: [given], evaluate };
  });
}

export const ORDERINGS: readonly Op[] = [
  Op.SLessThan,
  Op.SLessThanEqual,
  Op.SGreaterThan,
  Op.SGreaterThanEqual,
  Op.ULessThan,
  Op.ULessThanEqual,
  Op.UGreaterThan,
  Op.UGreaterThanEqual,
];

export const INTEGER_OPERATIONS: readonly Operation[] = [
  plain(core(Op.IAdd), 'arithmetic', 10),
  plain(core(Op.ISub), 'arithmetic', 10),
  plain(core(Op.IMul), 'arithmetic', 9),
  plain(core(Op.SNegate), 'arithmetic', 7, 1),
  division(Op.UDiv, 10),
  division(Op.SDiv, 7),
  division(Op.UMod, 7),
  division(Op.SRem, 3.5),
  division(Op.SMod, 3.5),
  plain(core(Op.BitwiseAnd), 'bits', 9),
  plain(core(Op.BitwiseOr), 'bits', 7),
  plain(core(Op.BitwiseXor), 'bits', 6),
  plain(core(Op.Not), 'bits', 5, 1),
  ...[Op.ShiftLeftLogical, Op.ShiftRightLogical, Op.ShiftRightArithmetic].map(shift),
  ...[Op.IEqual, Op.INotEqual].map((opcode) => comparison(opcode, 4)),
  ...ORDERINGS.map((opcode) => comparison(opcode, 3)),
  onWords(core(Op.BitFieldInsert), 3, 2, true),
  onWords(core(Op.BitFieldSExtract), 3, 1, true),
  onWords(core(Op.BitFieldUExtract), 3, 1, true),
  ...[core(Op.BitReverse), core(Op.BitCount)].map((instruction) => onWords(instruction, 1.5)),
  ...[Glsl.FindILsb, Glsl.FindSMsb, Glsl.FindUMsb].map((opcode) => onWords(glsl(opcode), 1.5)),
  plain(glsl(Glsl.SAbs), 'extremes', 3, 1),
  plain(glsl(Glsl.SSign), 'extremes', 1.5, 1),
  ...[Glsl.UMin, Glsl.SMin, Glsl.UMax, Glsl.SMax].map((opcode) => plain(glsl(opcode), 'extremes', 3)),
  ...[Glsl.UClamp, Glsl.SClamp].map(clamp),
  inHalves(Op.IAddCarry, (a, b) => a + b),
  inHalves(Op.ISubBorrow, (a, b) => a - b),
  inHalves(Op.UMulExtended, (a, b) => a * b),
  inHalves(Op.SMulExtended, (a, b) => a * b),
  ...[Op.SDot, Op.UDot, Op.SUDot].map((opcode) => dotProduct(opcode, false)),
  ...[Op.SDotAccSat, Op.UDotAccSat, Op.SUDotAccSat].map((opcode) => dotProduct(opcode, true)),
  logical(Op.LogicalNot, 10, 1),
  logical(Op.LogicalAnd, 7),
  logical(Op.LogicalOr, 7),
  logical(Op.LogicalEqual, 3),
  logical(Op.LogicalNotEqual, 3),
  quantifier(Op.Any, 1n),
  quantifier(Op.All, 0n),
];
