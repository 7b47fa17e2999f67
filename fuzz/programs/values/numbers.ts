// The numbers that constants and inputs take: those at which folding rules apply, and those that show them wrong.
import { exact } from '../../../interpreter/floats/reals.ts';
import { roundToWidth, smallestNormal } from '../../../interpreter/machine/scalars.ts';
import type { Chooser } from '../../../transformations/engine/generation/chooser.ts';
import { weighted } from '../../weighted.ts';
import type { Type } from '../module/types.ts';
import { type Cell, type Cells, isInteger, isReal, wrapped } from './cells.ts';

/** Draws a scalar that suits some operand. */
export type Domain = (choose: Chooser, scalar: Type) => Cell;

type Draw<T> = (choose: Chooser, width: number) => T;

const power = (exponent: number): bigint => 1n << BigInt(exponent);
const anyPower: Draw<bigint> = (choose, width) => power(choose.between(1, choose.chance(0.6) ? 5 : width - 1));
const anyBits: Draw<bigint> = (choose) => (BigInt(choose.word()) << 32n) | BigInt(choose.word());

/** Each with its weight as a constant and as an input. */
const INTEGER_DRAWS: readonly (readonly [number, number, Draw<bigint>])[] = [
  [7, 4, () => 0n],
  [7, 3, () => 1n],
  [7, 4, () => -1n],
  [10, 8, (choose) => BigInt(choose.between(2, 12))],
  [5, 12, (choose) => BigInt(-choose.between(2, 12))],
  [4, 4, (_, width) => power(width - 1)],
  [3, 3, (_, width) => power(width - 1) - 1n],
  [1, 4, (choose, width) => power(width - 1) + BigInt(choose.between(-3, 3))],
  [12, 3, anyPower],
  [6, 2, (choose, width) => anyPower(choose, width) - 1n],
  [1, 1, (choose, width) => anyPower(choose, width) + 1n],
  [4, 2, (choose, width) => -anyPower(choose, width)],
  [2, 1, (choose, width) => BigInt(width - choose.below(2))],
  // The limits of narrower types.
  [6, 5, (choose, width) => power(Math.min(width, 8 << choose.below(3)) - choose.below(2)) - BigInt(choose.below(2))],
  [2, 1, (choose, width) => (anyPower(choose, width) - 1n) << BigInt(choose.below(width))],
  [2, 8, (choose) => BigInt(choose.between(-1000, 1000))],
  [4, 24, anyBits],
];

const INTEGER_KIN: readonly (readonly [number, (kin: bigint, choose: Chooser, width: number) => bigint])[] = [
  [10, (kin) => kin],
  [3, (kin) => kin + 1n],
  [3, (kin) => kin - 1n],
  [3, (kin) => -kin],
  [2, (kin) => ~kin],
  [1, (kin, choose) => kin * BigInt(choose.between(2, 5))],
  [1, (kin, choose, width) => kin ^ power(choose.chance() ? width - 1 : width / 2)],
  [1, (kin, _, width) => BigInt(width) - kin],
  [2, (kin, choose, width) => (kin < width && kin > 0 ? power(Number(kin)) - BigInt(choose.below(2)) : kin >> 1n)],
  [1, (kin, choose, width) => (choose.chance() ? -1n << (kin & 63n) : (power(width) - 1n) >> (kin & 63n))],
];

const sign = (choose: Chooser): number => (choose.chance(0.4) ? -1 : 1);

const FLOAT_DRAWS: readonly (readonly [number, number, Draw<number>])[] = [
  [10, 4, (choose) => (choose.chance(0.15) ? -0 : 0)],
  [10, 3, () => 1],
  [5, 2, () => -1],
  [10, 3, (choose) => sign(choose) * choose.oneOf([2, 2, 0.5, 0.5, 4, 0.25])],
  [10, 10, (choose) => sign(choose) * choose.between(2, 9)],
  [4, 8, (choose) => choose.between(-6, 5) + 0.5],
  [8, 24, (choose) => choose.between(-40, 40) / 8],
  [2, 5, (choose) => choose.between(-15, 15) / 16],
  [2, 1, (choose) => sign(choose) * choose.oneOf([0.1, 1 / 3, 0.7, Math.PI, 1.001])],
  [1, 1, (choose, width) => sign(choose) * 2 ** choose.between(-8, width === 16 ? 12 : 33)],
  [1, 1, (choose, width) => sign(choose) * (2 ** choose.oneOf(width === 16 ? [7, 8] : [7, 8, 15, 16, 24, 31]) - 1)],
];

const FLOAT_KIN: readonly (readonly [number, (kin: number) => number])[] = [
  [6, (kin) => kin],
  [2, (kin) => -kin],
  [1, (kin) => kin + 0.25],
  [1, (kin) => kin - 0.25],
  [1, (kin) => 1 / kin],
];

/** The nearest float of the type, where that is a normal one or zero. */
function realOf(value: number, { width }: Type): Cell {
  const rounded = roundToWidth(value, width);
  return exact(Number.isFinite(rounded) && (rounded === 0 || Math.abs(rounded) >= smallestNormal(width)) ? rounded : 1);
}

/** `kin` are numbers nearby in the program, which it often equals or just misses. */
export function drawCell(choose: Chooser, scalar: Type, role: 'constant' | 'input', kin: Cells): Cell {
  const { kind, width } = scalar;
  if (kind === 'bool') return BigInt(choose.chance());
  const column = role === 'constant' ? 0 : 1;
  const near = choose.chance(0.3) ? choose.pick(kin) : undefined;
  if (kind === 'float') {
    if (isReal(near)) return realOf(weighted(choose, FLOAT_KIN, (row) => row[0])[1](near.value), scalar);
    return realOf(weighted(choose, FLOAT_DRAWS, (row) => row[column])[2](choose, width), scalar);
  }
  if (isInteger(near)) return wrapped(weighted(choose, INTEGER_KIN, (row) => row[0])[1](near, choose, width), scalar);
  return wrapped(weighted(choose, INTEGER_DRAWS, (row) => row[column])[2](choose, width), scalar);
}

/** Both ends are included. */
export function integersIn(least: number, most: number): Domain {
  return (choose, scalar) => wrapped(choose.between(least, most), scalar);
}

/** Sixteenths. */
export function realsIn(least: number, most: number): Domain {
  return (choose, scalar) => realOf(choose.between(16 * least, 16 * most) / 16, scalar);
}

export const nonZero: Domain = (choose, scalar) => {
  const cell = drawCell(choose, scalar, 'constant', []);
  if (isReal(cell)) return cell.value === 0 ? exact(3) : cell;
  return cell || 3n;
};

/** Below `width`. */
export function shiftCounts(width: number): Domain {
  const edges = [0, 1, 1, 2, 3, 4, width / 4, width / 2, width / 2, width - 8, width - 2, width - 1, width - 1];
  return (choose) => BigInt(choose.chance(0.7) ? choose.oneOf(edges) : choose.below(width));
}
