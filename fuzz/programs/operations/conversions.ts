// Between widths, between integers and floats, and to and from bits.
import { exact } from '../../../interpreter/floats/reals.ts';
import { CONVERT } from '../../../interpreter/floats/rules.ts';
import { type Real, SINGLE } from '../../../interpreter/floats/terms.ts';
import { flushingDoubt, roundToWidth } from '../../../interpreter/machine/scalars.ts';
import { normalisedOf, realOfNormalised } from '../../../interpreter/operations/conversions.ts';
import { Glsl, Op } from '../../../spirv/enums.generated.ts';
import { floatOfWords } from '../../../spirv/literals.ts';
import type { Generation } from '../generation.ts';
import { F32, float, integer, rowOf, scalarOf, shapedLike, type Type, U32 } from '../module/types.ts';
import {
  bitsOfCell,
  type Cell,
  type Cells,
  isInteger,
  isReal,
  UNKNOWN,
  unknownCells,
  wrapped,
} from '../values/cells.ts';
import { type Domain, realsIn } from '../values/numbers.ts';
import { ifSharp, realsOf } from './floats.ts';
import { integerForm } from './integers.ts';
import { core, type Form, glsl, type Operation, perComponent, rowsFor, UNSAFE } from './operation.ts';

/** A conversion to one of the program's scalars that `suits`. */
function conversion(
  opcode: Op,
  from: 'int' | 'float',
  weight: number,
  suits: (to: Type, from: Type) => boolean,
  formOf: (result: Type, given: Type) => Form,
): Operation {
  return rowsFor(from)(core(opcode), 'conversions', weight, (given, { choose, policy }) => {
    const target = choose.pick(policy.scalars.filter((scalar) => suits(scalar, scalarOf(given))));
    return target && formOf(shapedLike(given, target), given);
  });
}

function resizing(opcode: Op): Operation {
  const suits = (to: Type, from: Type): boolean =>
    to.kind === 'int' && to.width !== from.width && (opcode === Op.SConvert || !to.signed);
  return conversion(opcode, 'int', 16, suits, (result, given) => integerForm(core(opcode), result, [given]));
}

function toFloat(result: Type, given: Type, read: (cell: Cell) => Real | undefined): Form {
  const reals = realsOf(result);
  const evaluate = perComponent(result, ([cell]) => {
    const real = read(cell);
    return real ? ifSharp(reals.apply(CONVERT, real), reals) : UNSAFE;
  });
  return { result, operands: [given], evaluate };
}

function fromInteger(opcode: Op): Operation {
  const formOf = (result: Type, given: Type): Form =>
    toFloat(result, given, (cell) => {
      if (!isInteger(cell)) return undefined;
      const value = Number(opcode === Op.ConvertSToF ? BigInt.asIntN(scalarOf(given).width, cell) : cell);
      return { value, doubt: Math.abs(value) >= 2 ** 53 ? Math.abs(value) * 2 ** -52 : 0 };
    });
  return conversion(opcode, 'int', 2.5, ({ kind }) => kind === 'float', formOf);
}

function toInteger(opcode: Op): Operation {
  const isSigned = opcode === Op.ConvertFToS;
  const formOf = (result: Type, given: Type): Form => {
    const scalar = scalarOf(result);
    const limit = 2 ** (scalar.width - Number(isSigned));
    const evaluate = perComponent(result, ([cell]) => {
      if (!isReal(cell)) return UNSAFE;
      const [low, high] = [cell.value - cell.doubt, cell.value + cell.doubt];
      const isCertain = low >= (isSigned ? -limit : 0) && high < limit && Math.trunc(low) === Math.trunc(high);
      return isCertain ? wrapped(Math.trunc(low), scalar) : UNSAFE;
    });
    const magnitudes: Domain = (choose) =>
      exact(
        choose.chance(0.8) ? choose.below(40) / 4 : Math.min(limit, scalarOf(given).width > 16 ? limit : 1024) * 0.75,
      );
    return { result, operands: [given], domains: isSigned ? [] : [magnitudes], evaluate };
  };
  return conversion(opcode, 'float', 4, ({ kind, signed }) => kind === 'int' && (isSigned || !signed), formOf);
}

/** Only an exact float other than zero has bits that every device agrees on. */
const hasSureBits = (cell: Cell): boolean => isInteger(cell) || (isReal(cell) && cell.doubt === 0 && cell.value !== 0);

function reinterpreted(cells: Cells, from: Type, result: Type): Cells | undefined {
  const to = scalarOf(result);
  if (!cells.every(hasSureBits)) return from.kind === 'int' && to.kind === 'int' ? unknownCells(result) : undefined;
  const all = cells.reduceRight<bigint>((bits, cell) => (bits << BigInt(from.width)) | bitsOfCell(cell, from), 0n);
  const parts = result.leaves.map((_, at) => wrapped(all >> BigInt(at * to.width), to));
  if (to.kind === 'int') return parts;
  const values = parts.map((bits) => floatOfWords([Number(bits & 0xffffffffn), Number(bits >> 32n)], to.width));
  const isOrdinary = (value: number): boolean => Number.isFinite(value) && flushingDoubt(value, to.width) === 0;
  return values.every(isOrdinary) ? values.map(exact) : undefined;
}

function bitsForm(result: Type, given: Type): Form {
  const [from, to] = [scalarOf(given), scalarOf(result)];
  // The top bits of each half word make an ordinary float of any width.
  const floatBits: Domain = (choose, scalar) =>
    wrapped(((BigInt(choose.word()) * 0x100000001n) & 0x83ff83ff83ff83ffn) | 0x4040404040404040n, scalar);
  const domain: Domain | undefined =
    from.kind === 'float' ? realsIn(0.0625, 9) : to.kind === 'float' ? floatBits : undefined;
  return { result, operands: [given], domains: [domain], evaluate: ([cells]) => reinterpreted(cells, from, result) };
}

function bitcast(given: Type, { choose, policy }: Generation): Form | undefined {
  const bits = given.leaves.length * scalarOf(given).width;
  const fits = (scalar: Type): boolean => {
    const [count, own] = [bits / scalar.width, given.leaves.length];
    const isMultiple = count % own === 0 || own % count === 0;
    return [1, 2, 3, 4].includes(count) && isMultiple && scalar !== scalarOf(given);
  };
  const target = choose.pick(policy.scalars.filter(fits));
  return target && bitsForm(rowOf(target, bits / target.width), given);
}

function packing(opcode: Glsl, given: Type, form: (gen: Generation) => Form | undefined): Operation {
  const sort = scalarOf(given).kind as 'int' | 'float';
  // Few values have just this type, so it is tried the more often.
  return rowsFor(sort)(glsl(opcode), 'packing', given === U32 ? 0.7 : 4, (type, gen) =>
    type === given ? form(gen) : undefined,
  );
}

function normalised(pack: Glsl, unpack: Glsl, count: number, isSigned: boolean): Operation[] {
  const [vector, width] = [rowOf(F32, count), 32 / count];
  const isCertain = (cell: Cell): boolean => {
    if (!isReal(cell)) return false;
    const margin = cell.doubt + 2 * SINGLE.unit;
    return normalisedOf(cell.value - margin, width, isSigned) === normalisedOf(cell.value + margin, width, isSigned);
  };
  const fractions: Domain = (choose) => exact(choose.oneOf([-2, -1, -0.75, -0.25, 0, 0.125, 0.25, 0.75, 1, 1.5]));
  const fieldsOf = (word: bigint): Cells =>
    vector.leaves.map((_, at) =>
      realOfNormalised(Number(BigInt.asUintN(width, word >> BigInt(at * width))), width, isSigned),
    );
  return [
    packing(pack, vector, () => ({
      result: U32,
      operands: [vector],
      domains: [fractions],
      evaluate: ([cells]) => (cells.every(isCertain) ? [UNKNOWN] : undefined),
    })),
    packing(unpack, U32, () => ({
      result: vector,
      operands: [U32],
      evaluate: ([[word]]) => (isInteger(word) ? fieldsOf(word) : undefined),
    })),
  ];
}

const [HALF, DOUBLE] = [float(16), float(64)];
const [VEC2, UVEC2] = [rowOf(F32, 2), rowOf(integer(32, false), 2)];

const isHalf = (cell: Cell): boolean =>
  isReal(cell) && roundToWidth(cell.value, 16) === cell.value && flushingDoubt(cell.value, 16) === 0;

export const CONVERSION_OPERATIONS: readonly Operation[] = [
  ...[Op.SConvert, Op.UConvert].map(resizing),
  ...[Op.ConvertSToF, Op.ConvertUToF].map(fromInteger),
  ...[Op.ConvertFToS, Op.ConvertFToU].map(toInteger),
  conversion(
    Op.FConvert,
    'float',
    10,
    (to, from) => to.kind === 'float' && to !== from,
    (result, given) => toFloat(result, given, (cell) => (isReal(cell) ? cell : undefined)),
  ),
  rowsFor('int', 'float')(core(Op.Bitcast), 'conversions', 5, bitcast),
  ...normalised(Glsl.PackSnorm4x8, Glsl.UnpackSnorm4x8, 4, true),
  ...normalised(Glsl.PackUnorm4x8, Glsl.UnpackUnorm4x8, 4, false),
  ...normalised(Glsl.PackSnorm2x16, Glsl.UnpackSnorm2x16, 2, true),
  ...normalised(Glsl.PackUnorm2x16, Glsl.UnpackUnorm2x16, 2, false),
  packing(Glsl.PackHalf2x16, VEC2, () => ({
    ...bitsForm(U32, VEC2),
    evaluate: ([cells]) => (cells.every(isHalf) ? reinterpreted(cells, HALF, U32) : undefined),
  })),
  packing(Glsl.UnpackHalf2x16, U32, () => ({ ...bitsForm(rowOf(HALF, 2), U32), result: VEC2 })),
  packing(Glsl.PackDouble2x32, UVEC2, ({ policy }) =>
    policy.scalars.includes(DOUBLE) ? bitsForm(DOUBLE, UVEC2) : undefined,
  ),
  packing(Glsl.UnpackDouble2x32, DOUBLE, () => bitsForm(UVEC2, DOUBLE)),
];
