import { Op } from '../../../spirv/enums.generated.ts';

type Fold = (a: number, b: number) => number | boolean | undefined;

// Vulkan leaves a remainder undefined if either operand is negative.
const remainder: Fold = (a, b) => ((a | 0) >= 0 && (b | 0) > 0 ? a % b : undefined);

/** What OpSpecConstantOp makes of 32-bit words and of booleans as 0 or 1. */
const FOLDS = new Map<Op, Fold>([
  [Op.SNegate, (a) => -a],
  [Op.Not, (a) => ~a],
  [Op.IAdd, (a, b) => a + b],
  [Op.ISub, (a, b) => a - b],
  [Op.IMul, Math.imul],
  [Op.UDiv, (a, b) => (b === 0 ? undefined : Math.floor(a / b))],
  [Op.SDiv, (a, b) => (b === 0 || (a === 2 ** 31 && (b | 0) === -1) ? undefined : Math.trunc((a | 0) / (b | 0)))],
  [Op.UMod, (a, b) => (b === 0 ? undefined : a % b)],
  [Op.SRem, remainder],
  [Op.SMod, remainder],
  [Op.ShiftRightLogical, (a, b) => (b < 32 ? a >>> b : undefined)],
  [Op.ShiftRightArithmetic, (a, b) => (b < 32 ? a >> b : undefined)],
  [Op.ShiftLeftLogical, (a, b) => (b < 32 ? a << b : undefined)],
  [Op.BitwiseOr, (a, b) => a | b],
  [Op.BitwiseXor, (a, b) => a ^ b],
  [Op.BitwiseAnd, (a, b) => a & b],
  [Op.LogicalOr, (a, b) => a | b],
  [Op.LogicalAnd, (a, b) => a & b],
  [Op.LogicalNot, (a) => a === 0],
  [Op.LogicalEqual, (a, b) => a === b],
  [Op.LogicalNotEqual, (a, b) => a !== b],
  [Op.IEqual, (a, b) => a === b],
  [Op.INotEqual, (a, b) => a !== b],
  [Op.ULessThan, (a, b) => a < b],
  [Op.SLessThan, (a, b) => (a | 0) < (b | 0)],
  [Op.UGreaterThan, (a, b) => a > b],
  [Op.SGreaterThan, (a, b) => (a | 0) > (b | 0)],
  [Op.ULessThanEqual, (a, b) => a <= b],
  [Op.SLessThanEqual, (a, b) => (a | 0) <= (b | 0)],
  [Op.UGreaterThanEqual, (a, b) => a >= b],
  [Op.SGreaterThanEqual, (a, b) => (a | 0) >= (b | 0)],
]);

export const FOLDABLE: readonly Op[] = [...FOLDS.keys()];

/** Whether a 32-bit float is +0 or a normal half, which OpQuantizeToF16 leaves as it is. */
export function isExactHalf(word: number): boolean {
  const exponent = ((word >>> 23) & 0xff) - 127;
  return word === 0 || ((word & 0x1fff) === 0 && exponent >= -14 && exponent <= 15);
}

/** Undefined for another opcode, and where the result is. */
export function foldWords(opcode: Op, a: number, b: number): number | undefined {
  const result = FOLDS.get(opcode)?.(a, b);
  return result === undefined ? undefined : Number(result) >>> 0;
}
