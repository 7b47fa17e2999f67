import type { Real } from '../../../interpreter/floats/terms.ts';
import { floatWords, integerWords } from '../../../spirv/literals.ts';
import type { Type } from '../module/types.ts';

/** Defined, but not known while the program is written, as what a loop carries round is. */
export const UNKNOWN = undefined;
/** Undefined in the program. It may be moved about, and never reaches an output. */
export const HOLE = null;

/** One scalar. An integer is held unsigned, a boolean as 0 or 1, and a float with the bound on its error. */
export type Cell = bigint | Real | typeof UNKNOWN | typeof HOLE;
export type Cells = readonly Cell[];

export const isInteger = (cell: Cell): cell is bigint => typeof cell === 'bigint';
export const isReal = (cell: Cell): cell is Real => typeof cell === 'object' && cell !== HOLE;

export const wrapped = (value: bigint | number, { width }: Type): bigint => BigInt.asUintN(width, BigInt(value));

export function unknownCells({ leaves }: Type): Cells {
  return leaves.map(() => UNKNOWN);
}

/** The literal of a known cell. */
export function wordsOfCell(cell: Cell, { width, signed }: Type): number[] {
  return isReal(cell) ? floatWords(cell.value, width) : integerWords(cell as bigint, width, signed);
}

export function bitsOfCell(cell: Cell, scalar: Type): bigint {
  if (isInteger(cell)) return cell;
  const [low, high = 0] = wordsOfCell(cell, scalar);
  return BigInt(low) | (BigInt(high) << 32n);
}

/** Whether a float is so well pinned down that a wrong one would stand out. */
export function isSharp({ value, doubt }: Real, width: number): boolean {
  return Number.isFinite(value) && doubt <= (1 + Math.abs(value)) / (width === 16 ? 80 : 400);
}
