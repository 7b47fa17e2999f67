// The operations of a known expression: which types each takes, and what it gives for one lane.
import { isBool, isFloat, isInt, isInt32, type Shape } from './shape.ts';

/** How the operands' types must relate to the result's. */
export type Typing =
  | 'integers'
  | 'unsigned'
  | 'word'
  | 'shift'
  | 'integer-comparison'
  | 'float-comparison'
  | 'booleans'
  | 'floats'
  | 'select'
  | 'resize'
  | 'to-float'
  | 'to-integer'
  | 'float-resize';

/** One lane. An integer is seen both ways, a boolean is the integer 0 or 1, and only a float has `f`. */
export interface Lane {
  readonly u: bigint;
  readonly s: bigint;
  readonly f: number;
}

/** Undefined where the result is, in SPIR-V or in Vulkan. */
type Evaluate = (operands: readonly Lane[], width: number) => bigint | number | boolean | undefined;

export interface Operator {
  readonly typing: Typing;
  readonly arity: number;
  readonly evaluate: Evaluate;
  /** `rough` results may be some ULPs off. Only `rough` and `scaling` operations, and Round, may take those. */
  readonly precision?: 'rough' | 'scaling';
}

const of =
  (typing: Typing) =>
  (arity: number, evaluate: Evaluate, precision?: 'rough' | 'scaling'): Operator =>
    precision ? { typing, arity, evaluate, precision } : { typing, arity, evaluate };
const [integers, unsigned, word, booleans, floats] = (
  ['integers', 'unsigned', 'word', 'booleans', 'floats'] as const
).map(of);

const shift = (by: (base: Lane, amount: bigint) => bigint): Operator =>
  of('shift')(2, ([a, b], width) => (b.u < width ? by(a, b.u) : undefined));
/** Vulkan leaves a signed remainder undefined where either operand is negative. */
const signedRemainder = integers(2, ([a, b]) => (a.s >= 0n && b.s > 0n ? a.s % b.s : undefined));
const least = <T>(a: T, b: T): T => (a < b ? a : b);
const most = <T>(a: T, b: T): T => (a > b ? a : b);
const clamp = <T>(x: T, low: T, high: T): T | undefined => (low <= high ? least(most(x, low), high) : undefined);
const digitsOf = (bits: bigint): string[] => [...bits.toString(2).padStart(32, '0')];
const highestBit = (bits: bigint): bigint => BigInt(31 - Math.clz32(Number(bits)));

const RELATIONS: Readonly<Record<string, <T>(a: T, b: T) => boolean>> = {
  Equal: (a, b) => a === b,
  NotEqual: (a, b) => a !== b,
  LessThan: (a, b) => a < b,
  LessThanEqual: (a, b) => a <= b,
  GreaterThan: (a, b) => a > b,
  GreaterThanEqual: (a, b) => a >= b,
};

const COMPARISONS = Object.entries(RELATIONS).flatMap(([name, holds]): [string, Operator][] => {
  const onFloats = of('float-comparison')(2, ([a, b]) => holds(a.f, b.f));
  const onIntegers = (view: 'u' | 's'): Operator => of('integer-comparison')(2, ([a, b]) => holds(a[view], b[view]));
  const prefixes = name.includes('Than') ? ['U', 'S'] : ['I'];
  return [
    [`FOrd${name}`, onFloats],
    [`FUnord${name}`, onFloats],
    ...prefixes.map((prefix): [string, Operator] => [prefix + name, onIntegers(prefix === 'S' ? 's' : 'u')]),
  ];
});

/** By the names of the core or GLSL.std.450 instructions. */
export const OPERATORS: ReadonlyMap<string, Operator> = new Map([
  ...COMPARISONS,
  ...Object.entries({
    IAdd: integers(2, ([a, b]) => a.u + b.u),
    ISub: integers(2, ([a, b]) => a.u - b.u),
    IMul: integers(2, ([a, b]) => a.u * b.u),
    SNegate: integers(1, ([a]) => -a.u),
    SDiv: integers(2, ([a, b], width) => (b.s === 0n || a.s / b.s === 1n << BigInt(width - 1) ? undefined : a.s / b.s)),
    SRem: signedRemainder,
    SMod: signedRemainder,
    UDiv: unsigned(2, ([a, b]) => (b.u === 0n ? undefined : a.u / b.u)),
    UMod: unsigned(2, ([a, b]) => (b.u === 0n ? undefined : a.u % b.u)),
    Not: integers(1, ([a]) => ~a.u),
    BitwiseAnd: integers(2, ([a, b]) => a.u & b.u),
    BitwiseOr: integers(2, ([a, b]) => a.u | b.u),
    BitwiseXor: integers(2, ([a, b]) => a.u ^ b.u),
    Bitcast: integers(1, ([a]) => a.u),
    ShiftLeftLogical: shift((a, by) => a.u << by),
    ShiftRightLogical: shift((a, by) => a.u >> by),
    ShiftRightArithmetic: shift((a, by) => a.s >> by),
    SAbs: integers(1, ([a]) => most(a.s, -a.s)),
    SSign: integers(1, ([a]) => clamp<bigint>(a.s, -1n, 1n)),
    SMin: integers(2, ([a, b]) => least(a.s, b.s)),
    SMax: integers(2, ([a, b]) => most(a.s, b.s)),
    UMin: integers(2, ([a, b]) => least(a.u, b.u)),
    UMax: integers(2, ([a, b]) => most(a.u, b.u)),
    SClamp: integers(3, ([a, b, c]) => clamp(a.s, b.s, c.s)),
    UClamp: integers(3, ([a, b, c]) => clamp(a.u, b.u, c.u)),
    BitReverse: word(1, ([a]) => BigInt(`0b${digitsOf(a.u).reverse().join('')}`)),
    BitCount: word(1, ([a]) => BigInt(digitsOf(a.u).filter((digit) => digit === '1').length)),
    FindILsb: word(1, ([a]) => highestBit(a.u & -a.u)),
    FindUMsb: word(1, ([a]) => highestBit(a.u)),
    FindSMsb: word(1, ([a]) => highestBit(a.s < 0n ? ~a.s : a.s)),
    SConvert: of('resize')(1, ([a]) => a.s),
    UConvert: of('resize')(1, ([a]) => a.u),

    LogicalNot: booleans(1, ([a]) => !a.u),
    LogicalAnd: booleans(2, ([a, b]) => a.u & b.u),
    LogicalOr: booleans(2, ([a, b]) => a.u | b.u),
    LogicalEqual: booleans(2, ([a, b]) => a.u === b.u),
    LogicalNotEqual: booleans(2, ([a, b]) => a.u !== b.u),
    Select: of('select')(3, ([condition, a, b]) => {
      const { u, f } = condition.u ? a : b;
      return Number.isNaN(f) ? u : f;
    }),

    ConvertSToF: of('to-float')(1, ([a]) => Number(a.s)),
    ConvertUToF: of('to-float')(1, ([a]) => Number(a.u)),
    ConvertFToS: of('to-integer')(1, ([a]) => (Math.abs(a.f) < 127 ? BigInt(Math.trunc(a.f)) : undefined)),
    ConvertFToU: of('to-integer')(1, ([a]) => (a.f >= 0 && a.f < 255 ? BigInt(Math.trunc(a.f)) : undefined)),
    FConvert: of('float-resize')(1, ([a]) => a.f),
    FAdd: floats(2, ([a, b]) => a.f + b.f),
    FSub: floats(2, ([a, b]) => a.f - b.f),
    FNegate: floats(1, ([a]) => -a.f, 'scaling'),
    FMul: floats(2, ([a, b]) => a.f * b.f, 'scaling'),
    FDiv: floats(2, ([a, b]) => a.f / b.f, 'rough'),
    Sqrt: floats(1, ([a]) => (a.f > 0 ? Math.sqrt(a.f) : undefined), 'rough'),
    FAbs: floats(1, ([a]) => Math.abs(a.f)),
    FSign: floats(1, ([a]) => Math.sign(a.f)),
    Floor: floats(1, ([a]) => Math.floor(a.f)),
    Ceil: floats(1, ([a]) => Math.ceil(a.f)),
    Trunc: floats(1, ([a]) => Math.trunc(a.f)),
    Fract: floats(1, ([a]) => a.f - Math.floor(a.f)),
    Round: floats(1, ([a]) => (Math.abs(a.f % 1) === 0.5 ? undefined : Math.round(a.f))),
    RoundEven: floats(1, ([a]) => (Math.abs(a.f % 1) === 0.5 ? 2 * Math.round(a.f / 2) : Math.round(a.f))),
    FMin: floats(2, ([a, b]) => least(a.f, b.f)),
    FMax: floats(2, ([a, b]) => most(a.f, b.f)),
    NMin: floats(2, ([a, b]) => least(a.f, b.f)),
    NMax: floats(2, ([a, b]) => most(a.f, b.f)),
    FClamp: floats(3, ([a, b, c]) => clamp(a.f, b.f, c.f)),
    NClamp: floats(3, ([a, b, c]) => clamp(a.f, b.f, c.f)),
    Step: floats(2, ([edge, a]) => (a.f < edge.f ? 0 : 1)),
    Fma: floats(3, ([a, b, c]) => a.f * b.f + c.f),
    FMix: floats(3, ([a, b, c]) => a.f * (1 - c.f) + b.f * c.f),
  }),
]);

const areAlike = (a: Shape, b: Shape): boolean => a.sort === b.sort && a.width === b.width;
const areSame = (a: Shape, b: Shape): boolean => areAlike(a, b) && a.signed === b.signed;

export function isWellTyped(name: string, { typing }: Operator, result: Shape, operands: readonly Shape[]): boolean {
  const [first, second, third] = operands;
  const allSame = operands.every((operand) => areSame(operand, result));
  if (result.signed && (name === 'UConvert' || name === 'ConvertFToU' || typing === 'unsigned')) return false;
  switch (typing) {
    case 'integers':
      return (
        isInt(result) && operands.every((operand) => areAlike(operand, result)) && !(name === 'Bitcast' && allSame)
      );
    case 'unsigned':
      return isInt(result) && allSame;
    case 'word':
      return isInt32(result) && allSame;
    case 'shift':
      return isInt(result) && areAlike(first, result) && isInt(second);
    case 'integer-comparison':
      return isBool(result) && isInt(first) && areAlike(first, second);
    case 'float-comparison':
      return isBool(result) && isFloat(first) && areAlike(first, second);
    case 'booleans':
      return isBool(result) && allSame;
    case 'floats':
      return isFloat(result) && allSame;
    case 'select':
      return isBool(first) && areSame(second, result) && areSame(third, result);
    case 'resize':
      return isInt(result) && isInt(first) && first.width !== result.width;
    case 'to-float':
      return isFloat(result) && isInt(first);
    case 'to-integer':
      return isInt(result) && isFloat(first);
    case 'float-resize':
      return isFloat(result) && isFloat(first) && !allSame;
  }
}
