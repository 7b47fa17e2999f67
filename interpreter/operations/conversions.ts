// Between integers, floats, their bits and their parts.

import { hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Glsl, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { halfBitsOf, numberOfHalfBits } from '../../spirv/literals.ts';
import type { Reals } from '../floats/reals.ts';
import { CONVERT, TRUNCATE } from '../floats/rules.ts';
import { type Real, SINGLE } from '../floats/terms.ts';
import { Place } from '../machine/environment.ts';
import { unsupported } from '../machine/halt.ts';
import { copyCells, doubtOfCells, type Lane, realAt, setReal } from '../machine/lane.ts';
import {
  flushingDoubt,
  hardened,
  OPEN,
  roundToWidth,
  type Scalar,
  signedOfCell,
  smallestNormal,
} from '../machine/scalars.ts';
import { Trait } from '../machine/schedule.ts';
import { addressOf, storeThrough } from './access.ts';
import { moving } from './composites.ts';
import type { Compiler, OperationTable } from './table.ts';

function floatToInteger(isSigned: boolean): Compiler {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(id);
    const { width } = scalar;
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    const limit = 2 ** (isSigned ? width - 1 : width);
    const lowest = isSigned ? -limit : 0;
    const mask = -1 >>> (32 - width);
    return ({ values, doubts }) => {
      for (let cell = 0; cell < cells; cell++) {
        const value = values[from + cell];
        const doubt = doubts[from + cell];
        const whole = Math.trunc(value);
        const fits = whole >= lowest && whole < limit;
        values[to + cell] = !fits ? 0 : width <= 32 ? (whole & mask) >>> 0 : program.wide.cellOf(BigInt(whole), width);
        const isCertain = fits && Math.trunc(value - doubt) === Math.trunc(value + doubt);
        doubts[to + cell] = isCertain ? 0 : doubt + OPEN;
      }
    };
  };
}

function integerToFloat(isSigned: boolean): Compiler {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(id);
    const { width } = program.layoutOf(operands[0]).scalar;
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    const reals = program.realsFor(id, scalar.width);
    return ({ values, doubts }) => {
      for (let cell = 0; cell < cells; cell++) {
        const given = values[from + cell];
        const narrow = isSigned ? signedOfCell(given, width) : given;
        const whole = width > 32 ? Number(program.wide.integerOf(given, width, isSigned)) : narrow;
        // A double has already rounded so large an integer.
        const { value, doubt } = reals.apply(CONVERT, {
          value: whole,
          doubt: Math.abs(whole) >= 2 ** 53 ? Math.abs(whole) * 2 ** -52 : 0,
        });
        values[to + cell] = value;
        doubts[to + cell] = doubts[from + cell] + (program.tracksRounding ? doubt : 0);
      }
    };
  };
}

const bits = new DataView(new ArrayBuffer(128));

/** The bits of a zero, whose sign Vulkan need not keep, and of what is not finite are open. */
function doubtOfBits({ values, doubts }: Lane, slot: number, { isFloat }: Scalar): number {
  return hardened(doubts[slot]) + (isFloat && (values[slot] === 0 || !Number.isFinite(values[slot])) ? OPEN : 0);
}

const bitcastNumbers: Compiler = (program, { id, operands }) => {
  const { cells, scalar: source } = program.layoutOf(operands[0]);
  const { cells: count, scalar: target } = program.layoutOf(id);
  const [to, from] = [program.slot(id), program.slot(operands[0])];
  if (!source.isFloat && !target.isFloat && cells === count) return (lane) => copyCells(lane, from, to, cells);
  // A float that comes back from its bits is as certain as it was, although those bits are not.
  const { module } = program;
  const inner = module.definition(operands[0]);
  const isRoundTrip = inner?.opcode === Op.Bitcast && module.typeOf(inner.operands[0]) === module.typeOf(id);
  if (isRoundTrip && !source.isFloat && !hasDecoration(module, inner.id, Decoration.RelaxedPrecision))
    return moving(program.slot(inner.operands[0]), to, count);
  return (lane) => {
    for (let cell = 0; cell < cells; cell++)
      source.write(bits, (cell * source.width) >> 3, lane.values[from + cell], program.wide);
    for (let cell = 0; cell < count; cell++) {
      const value = target.read(bits, (cell * target.width) >> 3, program.wide);
      let doubt = target.isFloat ? program.floatControls.doubtOfInput(value, target.width) : 0;
      for (let part = Math.floor((cell * cells) / count); part * count < (cell + 1) * cells; part++)
        doubt += doubtOfBits(lane, from + part, source);
      lane.values[to + cell] = value;
      lane.doubts[to + cell] = doubt;
    }
  };
};

const pointerToInteger: Compiler = (program, { id, operands }) => {
  const { cells, scalar } = program.layoutOf(id);
  const [to, from] = [program.slot(id), program.slot(operands[0])];
  return ({ values, doubts, environment }) => {
    const address = program.wide.integerOf(environment.addressOf(values[from], values[from + 1]), 64, false);
    environment.traits |= Trait.Addresses;
    for (let cell = 0; cell < cells; cell++) {
      values[to + cell] = program.wide.cellOf(address >> BigInt(cell * scalar.width), scalar.width);
      doubts[to + cell] = doubts[from] + (values[from] === Place.OutOfBounds ? OPEN : 0);
    }
  };
};

const toPointer: Compiler = (program, { typeId, id, operands }) => {
  const { cells, isPointer } = program.layoutOf(operands[0]);
  const [to, from] = [program.slot(id), program.slot(operands[0])];
  if (!isPointer && program.storageOf(id) !== StorageClass.PhysicalStorageBuffer)
    unsupported('a cast to a logical pointer');
  const { index } = program.layouts.behind(typeId);
  return (lane) => {
    const { values, doubts, environment } = lane;
    if (isPointer) copyCells(lane, from, to, 2);
    else {
      const address =
        cells === 2 ? program.wide.cellOf(BigInt(values[from]) + (BigInt(values[from + 1]) << 32n), 64) : values[from];
      environment.pointAt(lane, to, address);
      doubts[to] = doubtOfCells(lane, from, cells);
    }
    values[to + 2] = index;
    doubts[to + 1] = doubts[to + 2] = 0;
  };
};

/** `encode` answers the bits of one component, and `isExact` whether every implementation gets those. */
function packing(
  encode: (value: number, width: number) => number,
  isExact: (real: Real, width: number) => boolean,
): Compiler {
  return (program, { id, operands }) => {
    const { cells } = program.layoutOf(operands[0]);
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    const width = 32 / cells;
    return (lane) => {
      let [packed, doubt] = [0, 0];
      for (let cell = 0; cell < cells; cell++) {
        const real = realAt(lane, from + cell);
        packed |= (encode(real.value, width) & (2 ** width - 1)) << (cell * width);
        if (!isExact(real, width)) doubt += real.doubt + OPEN;
      }
      setReal(lane, to, { value: packed >>> 0, doubt });
    };
  };
}

const scaleOf = (width: number, isSigned: boolean): number => 2 ** (isSigned ? width - 1 : width) - 1;

export function normalisedOf(value: number, width: number, isSigned: boolean): number {
  return Math.round(Math.min(1, Math.max(isSigned ? -1 : 0, value)) * scaleOf(width, isSigned)) | 0;
}

export function realOfNormalised(cell: number, width: number, isSigned: boolean): Real {
  const value = Math.fround(Math.max(-1, (isSigned ? signedOfCell(cell, width) : cell) / scaleOf(width, isSigned)));
  return { value, doubt: 4 * SINGLE.unit * Math.abs(value) };
}

function packNormalised(isSigned: boolean): Compiler {
  const encode = (value: number, width: number): number => normalisedOf(value, width, isSigned);
  return packing(encode, ({ value, doubt }, width) => {
    const margin = doubt + 2 * SINGLE.unit;
    return Number.isFinite(value + margin) && encode(value - margin, width) === encode(value + margin, width);
  });
}

function unpacking(decode: (cell: number, width: number) => Real): Compiler {
  return (program, { id, operands }) => {
    const { cells } = program.layoutOf(id);
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    const width = 32 / cells;
    return (lane) => {
      for (let cell = 0; cell < cells; cell++) {
        const { value, doubt } = decode((lane.values[from] >>> (cell * width)) & (2 ** width - 1), width);
        setReal(lane, to + cell, { value, doubt: doubt + lane.doubts[from] });
      }
    };
  };
}

/** An instruction with two results. The second follows the first in a struct, or else goes through a pointer. */
function splitting(split: (reals: Reals, x: Real, second: Scalar) => [Real, Real]): Compiler {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(operands[0]);
    const reals = program.realsFor(id, scalar.width);
    const [to, from] = [program.slot(id), program.slot(operands[0])];
    const second = operands.length > 1 ? program.pointeeOf(operands[1]) : program.layoutOf(id).members[1];
    const pointer = operands.length > 1 ? addressOf(program, operands[1], second.type) : undefined;
    return (lane) => {
      const halves = Array.from({ length: cells }, (_, cell) => split(reals, realAt(lane, from + cell), second.scalar));
      for (const [cell, pair] of halves.entries()) setReal(lane, to + cell + (pointer ? 0 : cells), pair[1]);
      if (pointer) storeThrough(lane, pointer, to);
      for (const [cell, pair] of halves.entries()) setReal(lane, to + cell, pair[0]);
    };
  };
}

const modf = splitting((reals, x) => {
  const whole = reals.apply(TRUNCATE, x);
  return [reals.subtract(x, whole), whole];
});

function exponentOf(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return 0;
  const guess = Math.floor(Math.log2(Math.abs(value))) + 1;
  return Math.abs(value) < 2 ** (guess - 1) ? guess - 1 : guess;
}

const frexp = splitting((_, { value, doubt }, { width }) => {
  const exponent = exponentOf(value);
  const isCertain = doubt === 0 || (doubt < Math.abs(value) && exponentOf(value - doubt) === exponentOf(value + doubt));
  const exponentDoubt = isCertain && Number.isFinite(value) ? 0 : doubt + OPEN;
  // In two steps, as the greatest exponent is 1024 and no double holds that power.
  const half = 2 ** (exponent - 1);
  return [
    { value: value / half / 2, doubt: doubt / half / 2 + exponentDoubt },
    { value: width > 32 ? exponent : (exponent & (-1 >>> (32 - width))) >>> 0, doubt: exponentDoubt },
  ];
});

const ldexp: Compiler = (program, { id, operands }) => {
  const { cells, scalar } = program.layoutOf(id);
  const { width } = program.layoutOf(operands[1]).scalar;
  const reals = program.realsFor(id, scalar.width);
  const [to, x, exponent] = [id, ...operands].map((value) => program.slot(value));
  return (lane) => {
    for (let cell = 0; cell < cells; cell++) {
      const factor = 2 ** signedOfCell(lane.values[exponent + cell], width);
      const isInRange = factor >= smallestNormal(scalar.width) && Number.isFinite(roundToWidth(factor, scalar.width));
      const scale = { value: factor, doubt: lane.doubts[exponent + cell] + (isInRange ? 0 : OPEN) };
      setReal(lane, to + cell, reals.multiply(realAt(lane, x + cell), scale));
    }
  };
};

export const CONVERSION_OPERATIONS: OperationTable = {
  [Op.ConvertFToU]: floatToInteger(false),
  [Op.ConvertFToS]: floatToInteger(true),
  [Op.ConvertUToF]: integerToFloat(false),
  [Op.ConvertSToF]: integerToFloat(true),
  [Op.ConvertPtrToU]: pointerToInteger,
  [Op.ConvertUToPtr]: toPointer,
  [Op.Bitcast]: (program, at) => {
    if (program.layoutOf(at.id).isPointer) return toPointer(program, at);
    return (program.layoutOf(at.operands[0]).isPointer ? pointerToInteger : bitcastNumbers)(program, at);
  },
};

export const GLSL_CONVERSION_OPERATIONS: OperationTable = {
  [Glsl.Modf]: modf,
  [Glsl.ModfStruct]: modf,
  [Glsl.Frexp]: frexp,
  [Glsl.FrexpStruct]: frexp,
  [Glsl.Ldexp]: ldexp,
  [Glsl.PackSnorm4x8]: packNormalised(true),
  [Glsl.PackSnorm2x16]: packNormalised(true),
  [Glsl.PackUnorm4x8]: packNormalised(false),
  [Glsl.PackUnorm2x16]: packNormalised(false),
  [Glsl.PackHalf2x16]: packing(
    halfBitsOf,
    ({ value, doubt }) =>
      doubt === 0 &&
      Math.abs(value) >= smallestNormal(16) &&
      Math.abs(value) < 2 ** 16 &&
      roundToWidth(value, 16) === value,
  ),
  [Glsl.PackDouble2x32]: bitcastNumbers,
  [Glsl.UnpackDouble2x32]: bitcastNumbers,
  [Glsl.UnpackSnorm4x8]: unpacking((cell, width) => realOfNormalised(cell, width, true)),
  [Glsl.UnpackSnorm2x16]: unpacking((cell, width) => realOfNormalised(cell, width, true)),
  [Glsl.UnpackUnorm4x8]: unpacking((cell, width) => realOfNormalised(cell, width, false)),
  [Glsl.UnpackUnorm2x16]: unpacking((cell, width) => realOfNormalised(cell, width, false)),
  [Glsl.UnpackHalf2x16]: unpacking((cell) => {
    const value = numberOfHalfBits(cell);
    return { value, doubt: flushingDoubt(value, 16) };
  }),
};
