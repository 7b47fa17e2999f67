// Instructions that name a texel by integers, and queries of an image.
import { ImageOperands, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { exact } from '../floats/reals.ts';
import type { Real } from '../floats/terms.ts';
import { imageWriteInDoubt } from '../machine/detours.ts';
import { type BoundImage, Place } from '../machine/environment.ts';
import { undefinedBehaviour } from '../machine/halt.ts';
import { fillCells, realAt, setReal } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import type { Access } from '../machine/races.ts';
import { cellOfNumber, OPEN, type Scalar, signedOfCell, UNDEFINED } from '../machine/scalars.ts';
import type { WideIntegers } from '../machine/wide-integers.ts';
import { AXES, levelSize, smallFloatOf, type TexelLayout, texelLayoutOf, texelOffset } from '../texel-formats.ts';
import { addressOf, loadThrough, plainAccess, rootOf } from './access.ts';
import { normalisedOf, realOfNormalised } from './conversions.ts';
import { converted, Integers, imageAt, modelledOperandsOf, RESIDENT, texelResultOf } from './image-access.ts';
import type { Compiler, OperationTable } from './table.ts';

/** Where a texel starts, or undefined if the image has no such texel. */
function locate({ input }: BoundImage, point: readonly number[], sample: number, level = 0): number | undefined {
  const { dimension, isArrayed, layers, levels, samples } = input;
  const texel = point.slice(0, AXES[dimension]);
  const layer = isArrayed || dimension === 'cube' ? point[texel.length] : 0;
  const ends = [layers, levels, samples, ...levelSize(input, level)];
  const isInside = [layer, level, sample, ...texel].every((at, axis) => at >= 0 && at < ends[axis]);
  return isInside ? texelOffset(input, texel, layer, level, sample) : undefined;
}

function texelAccess(program: Program, image: Id, mask = 0): Access {
  const flushes = ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible;
  const isShared = (mask & ImageOperands.NonPrivateTexel) !== 0;
  return plainAccess(program, () => rootOf(program, image, true), isShared, (mask & flushes) !== 0);
}

const read: Compiler = (program, at) => {
  const { id, operands } = at;
  const { to, cells, scalar: wanted, setResidency } = texelResultOf(program, id);
  const handle = program.slot(operands[0]);
  const optional = modelledOperandsOf(at);
  const access = texelAccess(program, operands[0], optional.mask);
  const given = [operands[1], optional.offset, optional.lod, optional.sample].map(
    (value) => new Integers(program, value),
  );
  return (lane) => {
    const image = imageAt(lane, handle);
    const { channels, scalar, widths, isNormalised } = texelLayoutOf(image.input.format);
    const [point, offset, [level], [sample]] = given.map((integers) => integers.valuesIn(lane));
    const shifts = (image.input.kind === 'input-attachment' && lane.environment.invocations?.pixelOf?.(lane)) || offset;
    const start = locate(
      image,
      point.map((place, axis) => place + (shifts[axis] ?? 0)),
      sample,
      level,
    );
    const inherited = given.reduce((sum, integers) => sum + integers.doubtIn(lane), lane.doubts[handle]);
    setResidency(lane);
    if (start === undefined) return fillCells(lane, to, cells, inherited || UNDEFINED);
    for (let channel = 0; channel < cells; channel++) {
      let real = exact(channel === 3 ? 1 : 0);
      if (channel < channels) {
        image.region.loadNumber(lane, start + (channel * scalar.width) / 8, scalar, to + channel, access);
        real = realAt(lane, to + channel);
        if (isNormalised) {
          const { value } = realOfNormalised(real.value, widths[channel], scalar.isSigned);
          real = { value, doubt: (real.doubt + 0.5) / 2 ** (widths[channel] - 2) };
        } else if (scalar.isSigned) real = { value: signedOfCell(real.value, scalar.width), doubt: real.doubt };
      }
      const doubted = { value: real.value, doubt: real.doubt + inherited };
      setReal(lane, to + channel, wanted.width === 64 ? doubted : converted(doubted, wanted, program.wide));
    }
  };
};

/** The cell that a channel gets for a number of the type `given`. */
function stored(real: Real, given: Scalar, layout: TexelLayout, channel: number, wide: WideIntegers): Real {
  const { scalar, widths, isNormalised } = layout;
  const width = widths[channel];
  const { value, doubt } = real;
  if (isNormalised) {
    const cell = cellOfNumber(normalisedOf(value, width, scalar.isSigned), scalar, wide);
    // Either neighbour may be stored.
    return { value: cell, doubt: Number.isFinite(value) ? 1 + doubt * 2 ** width : doubt + OPEN };
  }
  if (scalar.isFloat && width < scalar.width) {
    const cell = smallFloatOf(value, width);
    // Here too, and five of its bits are the exponent.
    const gap = Math.abs(value) < 2 ** 15 ? (cell + doubt) * 2 ** (5 - width) + 2 ** -14 : OPEN;
    return { value: cell, doubt: doubt + gap };
  }
  if (scalar.isFloat) return converted(real, scalar, wide);
  if (width === 64) return real;
  const whole = scalar.isSigned ? signedOfCell(value, given.width) : value;
  const limit = 2 ** (scalar.isSigned ? width - 1 : width);
  const fits = whole < limit && whole >= -limit;
  return { value: cellOfNumber(whole % 2 ** width, scalar, wide), doubt: fits ? doubt : doubt + OPEN };
}

const write: Compiler = (program, at) => {
  const { operands } = at;
  const { cells, scalar: given } = program.layoutOf(operands[2]);
  const [handle, from] = [program.slot(operands[0]), program.slot(operands[2])];
  const optional = modelledOperandsOf(at);
  const [point, sample] = [operands[1], optional.sample].map((value) => new Integers(program, value));
  const access = texelAccess(program, operands[0], optional.mask);
  return (lane) => {
    if (lane.isDiscarded) return;
    const image = imageAt(lane, handle);
    const layout = texelLayoutOf(image.input.format);
    const { channels, scalar } = layout;
    const placeDoubt = lane.doubts[handle] + point.doubtIn(lane) + sample.doubtIn(lane);
    if (placeDoubt !== 0) imageWriteInDoubt(lane, operands[0], placeDoubt);
    const start =
      locate(image, point.valuesIn(lane), sample.valuesIn(lane)[0]) ?? undefinedBehaviour('a write outside the image');
    for (let channel = 0; channel < channels; channel++) {
      const real = channel < cells ? realAt(lane, from + channel) : { value: 0, doubt: UNDEFINED };
      const { value, doubt } = stored(real, given, layout, channel, program.wide);
      image.region.storeNumber(lane, start + (channel * scalar.width) / 8, scalar, value, doubt, access);
    }
  };
};

const querySize: Compiler = (program, { id, operands }) => {
  const [to, handle, { cells }] = [program.slot(id), program.slot(operands[0]), program.layoutOf(id)];
  const lod = new Integers(program, operands[1]);
  return (lane) => {
    const { input } = imageAt(lane, handle);
    const { dimension, layers, levels } = input;
    const [level] = lod.valuesIn(lane);
    const answer = [...levelSize(input, level).slice(0, AXES[dimension]), dimension === 'cube' ? layers / 6 : layers];
    const doubt = lane.doubts[handle] + lod.doubtIn(lane) + (level >= 0 && level < levels ? 0 : OPEN);
    for (let cell = 0; cell < cells; cell++) setReal(lane, to + cell, { value: answer[cell], doubt });
  };
};

function queryCount(field: 'levels' | 'samples'): Compiler {
  return (program, { id, operands }) => {
    const [to, handle] = [program.slot(id), program.slot(operands[0])];
    return (lane) => setReal(lane, to, { value: imageAt(lane, handle).input[field], doubt: lane.doubts[handle] });
  };
}

export const TEXEL_OPERATIONS: OperationTable = {
  [Op.ImageFetch]: read,
  [Op.ImageRead]: read,
  [Op.ImageSparseFetch]: read,
  [Op.ImageSparseRead]: read,
  [Op.ImageWrite]: write,
  [Op.ImageQuerySize]: querySize,
  [Op.ImageQuerySizeLod]: querySize,
  [Op.ImageQueryLevels]: queryCount('levels'),
  [Op.ImageQuerySamples]: queryCount('samples'),
  [Op.ImageQueryLod]: (program, { id }) => {
    const [to, { cells }] = [program.slot(id), program.layoutOf(id)];
    return (lane) => fillCells(lane, to, cells, OPEN);
  },
  [Op.ImageSparseTexelsResident]: (program, { id, operands }) => {
    const [to, code] = [program.slot(id), program.slot(operands[0])];
    return (lane) =>
      setReal(lane, to, { value: 1, doubt: lane.values[code] === RESIDENT.value ? 0 : lane.doubts[code] + OPEN });
  },
  [Op.ImageTexelPointer]: (program, { id, operands }) => {
    const [to, pointer] = [program.slot(id), addressOf(program, operands[0], program.pointeeOf(operands[0]).type)];
    const [point, sample] = operands.slice(1).map((value) => new Integers(program, value));
    const { index } = program.layouts.behind(program.module.typeOf(id));
    return (lane) => {
      loadThrough(lane, pointer, to);
      const image = imageAt(lane, to);
      const start = locate(image, point.valuesIn(lane), sample.valuesIn(lane)[0]);
      lane.doubts[to] += point.doubtIn(lane) + sample.doubtIn(lane);
      lane.values.set([start === undefined ? Place.OutOfBounds : image.place, start ?? 0, index], to);
    };
  },
};
