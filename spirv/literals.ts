// Between numbers and the words of an OpConstant.
import { Op } from './enums.generated.ts';
import type { Id } from './instruction.ts';
import type { Module } from './module.ts';
import { isSigned, widthOf } from './types.ts';

const view = new DataView(new ArrayBuffer(8));

/** Wraps the value to the width. A narrow signed value is sign-extended to fill its word. */
export function integerWords(value: number | bigint, width: number, signed: boolean): number[] {
  if (width === 32 && typeof value === 'number') return [value >>> 0];
  if (width === 32) return [Number(BigInt(value) & 0xffffffffn)];
  const wrapped = signed ? BigInt.asIntN(width, BigInt(value)) : BigInt.asUintN(width, BigInt(value));
  const low = Number(BigInt.asUintN(32, wrapped));
  return width > 32 ? [low, Number(BigInt.asUintN(32, wrapped >> 32n))] : [low];
}

export function integerOfWords(words: readonly number[], width: number, signed: boolean): bigint {
  if (width === 32) return BigInt(signed ? words[0] | 0 : words[0] >>> 0);
  const bits = BigInt(words[0] ?? 0) | (BigInt(words[1] ?? 0) << 32n);
  return signed ? BigInt.asIntN(width, bits) : BigInt.asUintN(width, bits);
}

/** Rounds to the nearest half, ties to even. */
export function halfBitsOf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= 65520) return sign | 0x7c00;
  view.setFloat64(0, magnitude);
  const exponent = Math.max(-14, (view.getUint16(0) >>> 4) - 1023);
  const scaled = magnitude * 2 ** (10 - exponent);
  const rounded = scaled % 1 === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  return sign | (((exponent + 14) << 10) + rounded);
}

export function numberOfHalfBits(bits: number): number {
  const exponent = (bits >>> 10) & 31;
  const fraction = bits & 1023;
  const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  const magnitude = exponent < 31 ? finite : fraction === 0 ? Number.POSITIVE_INFINITY : Number.NaN;
  return bits & 0x8000 ? -magnitude : magnitude;
}

export function floatWords(value: number, width: number): number[] {
  if (width === 16) return [halfBitsOf(value)];
  if (width === 32) view.setFloat32(0, value);
  else view.setFloat64(0, value);
  return width === 32 ? [view.getUint32(0)] : [view.getUint32(4), view.getUint32(0)];
}

export function floatOfWords(words: readonly number[], width: number): number {
  if (width === 16) return numberOfHalfBits(words[0]);
  view.setUint32(0, words[width === 32 ? 0 : 1]);
  view.setUint32(4, words[0]);
  return width === 32 ? view.getFloat32(0) : view.getFloat64(0);
}

/** The words of `value` in an integer or float type. */
export function wordsFor(module: Module, scalarType: Id, value: number | bigint): number[] {
  const width = widthOf(module, scalarType);
  if (module.opcodeOf(scalarType) === Op.TypeFloat) return floatWords(Number(value), width);
  return integerWords(value, width, isSigned(module, scalarType));
}

/** The value of an integer OpConstant, by the sign of its type. */
export function integerValueOf(module: Module, id: Id): bigint | undefined {
  const constant = module.definition(id);
  if (constant?.opcode !== Op.Constant || module.opcodeOf(constant.typeId) !== Op.TypeInt) return undefined;
  return integerOfWords(constant.operands, widthOf(module, constant.typeId), isSigned(module, constant.typeId));
}
