// A value is a row of cells, one for each scalar. A cell holds a float as itself, a boolean as 0 or 1, and an
// integer as `WideIntegers` says. Beside each cell stands its doubt: 0 where every implementation gets this very value, else how
// far a float may lie from it, or OPEN, or UNDEFINED. Adding doubts gives the worst of them.

import { halfBitsOf, numberOfHalfBits } from '../../spirv/literals.ts';
import type { NumberType } from '../interface.ts';
import type { WideIntegers } from './wide-integers.ts';

/** The doubt of a value that is defined, but that Vulkan leaves to the implementation. */
export const OPEN = Number.POSITIVE_INFINITY;
export const UNDEFINED = Number.NaN;
/** The doubt of a zero that may have either sign. Only an entry point that keeps signs has it. */
export const SIGN_OF_ZERO = 2 ** -149;

/** The doubt of anything but a float that was computed from values with this doubt. */
export function hardened(doubt: number): number {
  return doubt > 0 ? OPEN : doubt;
}

/** Exact up to 2^53, which is enough for an index. */
export function signedOfCell(cell: number, width: number): number {
  return width <= 32 ? (cell << (32 - width)) >> (32 - width) : cell;
}

export interface Scalar {
  readonly name: NumberType;
  readonly width: number;
  readonly isFloat: boolean;
  readonly isSigned: boolean;
  /** Without `wide`, a 64-bit integer is the nearest double. */
  read(view: DataView, at: number, wide?: WideIntegers): number;
  write(view: DataView, at: number, cell: number, wide?: WideIntegers): void;
}

const scratch = new DataView(new ArrayBuffer(8));

// A narrow NaN keeps its bits in the payload of a double one, so that casting an integer there and back is exact.
function boxedNaN(bits: number): number {
  scratch.setUint32(0, 0x7ff80000);
  scratch.setUint32(4, bits);
  return scratch.getFloat64(0);
}

function bitsOfNaN(cell: number, quiet: number): number {
  scratch.setFloat64(0, cell);
  const bits = scratch.getUint32(4);
  const exponent = quiet & (quiet - 1);
  return (bits & exponent) === exponent ? bits : quiet;
}

type Codec = Pick<Scalar, 'read' | 'write'>;

const INTEGER_CODECS: Readonly<Record<number, Codec>> = {
  8: { read: (view, at) => view.getUint8(at), write: (view, at, cell) => view.setUint8(at, cell) },
  16: { read: (view, at) => view.getUint16(at, true), write: (view, at, cell) => view.setUint16(at, cell, true) },
  32: { read: (view, at) => view.getUint32(at, true), write: (view, at, cell) => view.setUint32(at, cell, true) },
  64: {
    read: (view, at, wide) => wide?.cellOf(view.getBigUint64(at, true), 64) ?? Number(view.getBigUint64(at, true)),
    write: (view, at, cell, wide) => view.setBigUint64(at, wide?.integerOf(cell, 64, false) ?? BigInt(cell), true),
  },
};

const FLOAT_CODECS: Readonly<Record<number, Codec>> = {
  16: {
    read(view, at) {
      const value = numberOfHalfBits(view.getUint16(at, true));
      return Number.isNaN(value) ? boxedNaN(view.getUint16(at, true)) : value;
    },
    write: (view, at, cell) =>
      view.setUint16(at, Number.isNaN(cell) ? bitsOfNaN(cell, 0x7e00) : halfBitsOf(cell), true),
  },
  32: {
    read(view, at) {
      const value = view.getFloat32(at, true);
      return Number.isNaN(value) ? boxedNaN(view.getUint32(at, true)) : value;
    },
    write(view, at, cell) {
      if (Number.isNaN(cell)) view.setUint32(at, bitsOfNaN(cell, 0x7fc00000), true);
      else view.setFloat32(at, cell, true);
    },
  },
  64: { read: (view, at) => view.getFloat64(at, true), write: (view, at, cell) => view.setFloat64(at, cell, true) },
};

function family(letter: string, codecs: Readonly<Record<number, Codec>>): [string, Scalar][] {
  return Object.entries(codecs).map(([width, { read, write }]) => {
    const name = `${letter}${width}` as NumberType;
    return [name, { name, width: Number(width), isFloat: letter === 'f', isSigned: letter === 'i', read, write }];
  });
}

export const SCALARS = Object.fromEntries([
  ...family('u', INTEGER_CODECS),
  ...family('i', INTEGER_CODECS),
  ...family('f', FLOAT_CODECS),
]) as Readonly<Record<NumberType, Scalar>>;

export function roundToWidth(value: number, width: number): number {
  return width === 32 ? Math.fround(value) : width === 64 ? value : numberOfHalfBits(halfBitsOf(value));
}

export function smallestNormal(width: number): number {
  return width === 32 ? 2 ** -126 : width === 64 ? 2 ** -1022 : 2 ** -14;
}

/** A subnormal may be flushed to zero at any time. */
export function flushingDoubt(value: number, width: number): number {
  const limit = smallestNormal(width);
  return value !== 0 && Math.abs(value) < limit ? limit : 0;
}

export function cellOfNumber(value: number | bigint, { isFloat, width }: Scalar, wide: WideIntegers): number {
  if (isFloat) return roundToWidth(Number(value), width);
  return wide.cellOf(typeof value === 'bigint' ? value : BigInt(Math.trunc(value)), width);
}

/** The number that a person would read there. */
export function numberAt(view: DataView, at: number, scalar: Scalar): number | bigint {
  if (scalar.isFloat) return scalar.read(view, at);
  if (scalar.width === 64) return scalar.isSigned ? view.getBigInt64(at, true) : view.getBigUint64(at, true);
  return scalar.isSigned ? signedOfCell(scalar.read(view, at), scalar.width) : scalar.read(view, at);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
