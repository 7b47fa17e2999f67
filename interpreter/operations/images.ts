import { ImageOperands, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { defaultMode } from '../floats/controls.ts';
import { exact } from '../floats/reals.ts';
import type { Real } from '../floats/terms.ts';
import type { SamplerInput } from '../inputs.ts';
import { imageWriteInDoubt } from '../machine/detours.ts';
import { type BoundImage, Place } from '../machine/environment.ts';
import { undefinedBehaviour, unsupported } from '../machine/halt.ts';
import { doubtOfCells, fillCells, type Lane, realAt, setReal } from '../machine/lane.ts';
import type { Program } from '../machine/program.ts';
import type { Access } from '../machine/races.ts';
import {
  cellOfNumber,
  flushingDoubt,
  hardened,
  OPEN,
  type Scalar,
  signedOfCell,
  UNDEFINED,
} from '../machine/scalars.ts';
import { ZERO_SLOT } from '../machine/slots.ts';
import type { WideIntegers } from '../machine/wide-integers.ts';
import { texelLayoutOf } from '../texel-formats.ts';
import { addressOf, loadThrough, plainAccess, rootOf } from './access.ts';
import { normalisedOf, realOfNormalised } from './conversions.ts';
import { AXES, sample, texelOffset } from './sampling.ts';
import type { Compiler, OperationTable } from './table.ts';

function imageAt({ values, doubts, environment }: Lane, slot: number): BoundImage {
  if (Number.isNaN(doubts[slot])) undefinedBehaviour('the image is undefined');
  return environment.images[values[slot]] ?? unsupported('an image that the inputs lack');
}

function samplerAt({ values, doubts, environment }: Lane, slot: number): SamplerInput {
  if (Number.isNaN(doubts[slot])) undefinedBehaviour('the sampler is undefined');
  return environment.samplers[values[slot]] ?? unsupported('a sampler that the inputs lack');
}

/** Signed integers that a lane holds. */
class Integers {
  private readonly slot: number;
  private readonly cells: number;
  private readonly width: number;

  /** No id stands for a single zero. */
  constructor(program: Program, id: Id | undefined) {
    const layout = id ? program.layoutOf(id) : undefined;
    this.slot = id ? program.slot(id) : ZERO_SLOT;
    this.cells = layout?.cells ?? 1;
    this.width = (layout?.component ?? layout?.element?.scalar)?.width ?? 32;
  }

  valuesIn({ values }: Lane): number[] {
    const all: number[] = [];
    for (let at = 0; at < this.cells; at++) all.push(signedOfCell(values[this.slot + at], this.width));
    return all;
  }

  doubtIn(lane: Lane): number {
    return doubtOfCells(lane, this.slot, this.cells);
  }
}

const OFFSETS = ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets | ImageOperands.Offsets;

/** The ids of the optional operands that matter, from the mask at `start` on. */
function optionalOperands(operands: readonly number[], start: number): { lod?: Id; offset?: Id } {
  const mask = operands[start] ?? 0;
  if (mask & (ImageOperands.Sample | ImageOperands.Offsets)) unsupported('this image operand');
  const lod = start + 1 + (mask & ImageOperands.Bias);
  const offset = lod + (mask & ImageOperands.Lod ? 1 : 0) + (mask & ImageOperands.Grad ? 2 : 0);
  return {
    lod: mask & ImageOperands.Lod ? operands[lod] : undefined,
    offset: mask & OFFSETS ? operands[offset] : undefined,
  };
}

function converted({ value, doubt }: Real, scalar: Scalar, wide: WideIntegers): Real {
  const cell = cellOfNumber(value, scalar, wide);
  if (!scalar.isFloat) return { value: cell, doubt: hardened(doubt) };
  const error =
    cell === value || !Number.isFinite(value)
      ? 0
      : defaultMode(scalar.width).precision.unit * Math.abs(value) + 2 ** -14 * Number(scalar.width === 16);
  return { value: cell, doubt: doubt + error + flushingDoubt(cell, scalar.width) };
}

function sampling(form: { isProjective?: boolean; compares?: boolean; gathers?: boolean }): Compiler {
  return (program, { id, operands }) => {
    const { cells, scalar } = program.layoutOf(id);
    const hasThird = form.compares || form.gathers;
    const [to, handle, point, third] = [id, ...operands.slice(0, hasThird ? 3 : 2)].map((value) => program.slot(value));
    const offsets = new Integers(program, optionalOperands(operands, hasThird ? 3 : 2).offset);
    const reals = program.realsFor(id, 32);
    return (lane) => {
      const [image, sampler] = [imageAt(lane, handle), samplerAt(lane, handle + 1)];
      const { dimension, isArrayed, format } = image.input;
      if (sampler.compares !== (form.compares ?? false) || (form.compares && format !== 'd32-sfloat'))
        unsupported('an image or sampler that is used both with and without a depth reference');
      const count = (dimension === 'cube' ? 3 : AXES[dimension]) + Number(isArrayed);
      const project = (slot: number): Real =>
        form.isProjective ? reals.divide(realAt(lane, slot), realAt(lane, point + count)) : realAt(lane, slot);
      const shifts = offsets.valuesIn(lane);
      const lookup = {
        image,
        sampler,
        coordinates: Array.from({ length: count }, (_, axis) => project(point + axis)),
        reference: form.compares ? project(third) : undefined,
        offsets: shifts.length === 8 ? [0, 2, 4, 6].map((at) => shifts.slice(at, at + 2)) : [shifts],
        gathers: form.gathers ? (form.compares ? 0 : lane.values[third]) : undefined,
      };
      const texel = sample(lookup, program.tracksRounding);
      const isInRange = shifts.every((shift) => shift >= -8 && shift < 8);
      const doubt = doubtOfCells(lane, handle, 2) + offsets.doubtIn(lane) + (isInRange ? 0 : OPEN);
      for (let cell = 0; cell < cells; cell++) {
        setReal(lane, to + cell, converted(texel[cell], scalar, program.wide));
        lane.doubts[to + cell] += doubt;
      }
    };
  };
}

/** Where a texel starts, or undefined if the image has no such texel. */
function locate(image: BoundImage, point: readonly number[]): number | undefined {
  const { dimension, isArrayed, size, layers } = image.input;
  const texel = point.slice(0, AXES[dimension]);
  const layer = isArrayed || dimension === 'cube' ? point[texel.length] : 0;
  const isInside = layer >= 0 && layer < layers && texel.every((at, axis) => at >= 0 && at < size[axis]);
  return isInside ? texelOffset(image, texel, layer) : undefined;
}

function texelAccess(program: Program, image: Id, mask = 0): Access {
  const flushes = ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible;
  const isShared = (mask & ImageOperands.NonPrivateTexel) !== 0;
  return plainAccess(program, () => rootOf(program, image, true), isShared, (mask & flushes) !== 0);
}

const read: Compiler = (program, { id, operands }) => {
  const { cells, scalar: wanted } = program.layoutOf(id);
  const [to, handle] = [program.slot(id), program.slot(operands[0])];
  const optional = optionalOperands(operands, 2);
  const access = texelAccess(program, operands[0], operands[2]);
  const [point, offset, lod] = [operands[1], optional.offset, optional.lod].map(
    (value) => new Integers(program, value),
  );
  return (lane) => {
    const image = imageAt(lane, handle);
    const { channels, scalar, isNormalised } = texelLayoutOf(image.input.format);
    const shifts = offset.valuesIn(lane);
    const start = locate(
      image,
      point.valuesIn(lane).map((at, axis) => at + (shifts[axis] ?? 0)),
    );
    const inherited = lane.doubts[handle] + point.doubtIn(lane) + offset.doubtIn(lane) + lod.doubtIn(lane);
    if (start === undefined || lod.valuesIn(lane)[0] !== 0) return fillCells(lane, to, cells, inherited || UNDEFINED);
    for (let channel = 0; channel < cells; channel++) {
      let real = exact(channel === 3 ? 1 : 0);
      if (channel < channels) {
        image.region.loadNumber(lane, start + (channel * scalar.width) / 8, scalar, to + channel, access);
        real = realAt(lane, to + channel);
        if (isNormalised) {
          const { value } = realOfNormalised(real.value, scalar.width, scalar.isSigned);
          real = { value, doubt: (real.doubt + 0.5) / 2 ** (scalar.width - 2) };
        } else if (scalar.isSigned) real = { value: signedOfCell(real.value, scalar.width), doubt: real.doubt };
      }
      setReal(
        lane,
        to + channel,
        converted({ value: real.value, doubt: real.doubt + inherited }, wanted, program.wide),
      );
    }
  };
};

const write: Compiler = (program, { operands }) => {
  const { cells, scalar: given } = program.layoutOf(operands[2]);
  const [handle, from] = [program.slot(operands[0]), program.slot(operands[2])];
  const point = new Integers(program, operands[1]);
  optionalOperands(operands, 3);
  const access = texelAccess(program, operands[0], operands[3]);
  return (lane) => {
    if (lane.isDiscarded) return;
    const image = imageAt(lane, handle);
    const { channels, scalar, isNormalised } = texelLayoutOf(image.input.format);
    const placeDoubt = lane.doubts[handle] + point.doubtIn(lane);
    if (placeDoubt !== 0) imageWriteInDoubt(lane, operands[0], placeDoubt);
    const start = locate(image, point.valuesIn(lane)) ?? undefinedBehaviour('a write outside the image');
    for (let channel = 0; channel < channels; channel++) {
      let { value, doubt } = channel < cells ? realAt(lane, from + channel) : { value: 0, doubt: UNDEFINED };
      if (isNormalised) {
        // Either neighbour may be stored.
        doubt = Number.isFinite(value) ? 1 + doubt * 2 ** scalar.width : doubt + OPEN;
        value = normalisedOf(value, scalar.width, scalar.isSigned);
      } else if (scalar.isFloat) ({ value, doubt } = converted({ value, doubt }, scalar, program.wide));
      else {
        if (scalar.isSigned) value = signedOfCell(value, given.width);
        const limit = 2 ** (scalar.isSigned ? scalar.width - 1 : scalar.width);
        if (value >= limit || value < -limit) doubt += OPEN;
      }
      image.region.storeNumber(
        lane,
        start + (channel * scalar.width) / 8,
        scalar,
        cellOfNumber(value, scalar, program.wide),
        doubt,
        access,
      );
    }
  };
};

const querySize: Compiler = (program, { id, operands }) => {
  const [to, handle, { cells }] = [program.slot(id), program.slot(operands[0]), program.layoutOf(id)];
  const lod = new Integers(program, operands[1]);
  return (lane) => {
    const { dimension, size, layers } = imageAt(lane, handle).input;
    const answer = [...size.slice(0, AXES[dimension]), dimension === 'cube' ? layers / 6 : layers];
    const doubt = lane.doubts[handle] + lod.doubtIn(lane) + (lod.valuesIn(lane)[0] === 0 ? 0 : OPEN);
    for (let cell = 0; cell < cells; cell++) setReal(lane, to + cell, { value: answer[cell], doubt });
  };
};

function always(result: Real): Compiler {
  return (program, { id }) => {
    const [to, { cells }] = [program.slot(id), program.layoutOf(id)];
    return (lane) => {
      for (let cell = 0; cell < cells; cell++) setReal(lane, to + cell, result);
    };
  };
}

export const IMAGE_OPERATIONS: OperationTable = {
  [Op.ImageSampleImplicitLod]: sampling({}),
  [Op.ImageSampleExplicitLod]: sampling({}),
  [Op.ImageSampleDrefImplicitLod]: sampling({ compares: true }),
  [Op.ImageSampleDrefExplicitLod]: sampling({ compares: true }),
  [Op.ImageSampleProjImplicitLod]: sampling({ isProjective: true }),
  [Op.ImageSampleProjExplicitLod]: sampling({ isProjective: true }),
  [Op.ImageSampleProjDrefImplicitLod]: sampling({ isProjective: true, compares: true }),
  [Op.ImageSampleProjDrefExplicitLod]: sampling({ isProjective: true, compares: true }),
  [Op.ImageGather]: sampling({ gathers: true }),
  [Op.ImageDrefGather]: sampling({ gathers: true, compares: true }),
  [Op.ImageFetch]: read,
  [Op.ImageRead]: read,
  [Op.ImageWrite]: write,
  [Op.ImageQuerySize]: querySize,
  [Op.ImageQuerySizeLod]: querySize,
  [Op.ImageQueryLevels]: always(exact(1)),
  [Op.ImageQueryLod]: always({ value: 0, doubt: OPEN }),
  [Op.ImageTexelPointer]: (program, { id, operands }) => {
    const [to, pointer] = [program.slot(id), addressOf(program, operands[0], program.pointeeOf(operands[0]).type)];
    const point = new Integers(program, operands[1]);
    const { index } = program.layouts.behind(program.module.typeOf(id));
    return (lane) => {
      loadThrough(lane, pointer, to);
      const image = imageAt(lane, to);
      const start = locate(image, point.valuesIn(lane));
      lane.doubts[to] += point.doubtIn(lane);
      lane.values.set([start === undefined ? Place.OutOfBounds : image.place, start ?? 0, index], to);
    };
  },
};
