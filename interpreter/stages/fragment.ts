import { BuiltIn, ExecutionModel } from '../../spirv/enums.generated.ts';
import type { Inputs } from '../inputs.ts';
import type { Environment } from '../machine/environment.ts';
import type { Operation } from '../machine/lane.ts';
import { cellOfNumber, flushingDoubt, SCALARS, UNDEFINED } from '../machine/scalars.ts';
import { commonSchedules, repeatingSchedules, schedulesWith, Trait } from '../machine/schedule.ts';
import type { BuiltInSource, StageKind } from '../machine/stage.ts';
import type { PlacedSlot } from '../reflection/stage-slots.ts';
import { suppliedBy } from './supply.ts';

/** Relative to the values at the triangle's corners. Vulkan sets no bound, and rasterisers use floats. */
const INTERPOLATION_ERROR = 2 ** -18;
const HALF_INTERPOLATION_ERROR = 2 ** -9;
/** A point's size and centre are snapped to a grid. */
const POINT_ERROR = 2 ** -12;

/** The triangle's vertices as (u, v), counter-clockwise in Vulkan's sense. */
export const CORNERS: readonly (readonly [u: number, v: number])[] = [
  [0, 0],
  [0, 2],
  [2, 0],
];

/** The clip and cull distances of every vertex. They are positive, so that nothing is clipped. */
export const DISTANCES: readonly number[] = Array.from({ length: 32 }, (_, at) => 0.75 + at / 8);

/** The side of the squares of pixels that a rasteriser such as lavapipe's shades at once. */
const TILE = 4;
const tiled = (length: number): number => TILE * Math.ceil(length / TILE);

export function hasPartialTiles({ stage, framebuffer }: Inputs): boolean {
  return stage === 'fragment' && framebuffer.some((length) => length % TILE !== 0);
}

/** Fragments are numbered quad by quad. Those that fill the tiles below and then beside the framebuffer come last. */
function pixelOf(index: number, [width, height]: Inputs['framebuffer']): [x: number, y: number] {
  const quad = index >> 2;
  const beside = quad - (width * tiled(height)) / 4;
  const column = beside < 0 ? quad % (width / 2) : width / 2;
  const row = beside < 0 ? Math.floor(quad / (width / 2)) : beside;
  return [2 * column + (index & 1), 2 * row + ((index >> 1) & 1)];
}

function varying(
  { slopes, program }: Environment,
  { framebuffer, varyings }: Inputs,
  slot: PlacedSlot,
  at: number,
): Operation | undefined {
  const [input, index] = suppliedBy(varyings, ({ base }) => base.length, slot, at) ?? [];
  if (!input || index === undefined) return undefined;
  const scalar = SCALARS[slot.type];
  if (slot.arrayLength > 0) {
    return ({ values, doubts }) => {
      for (const [vertex, [u, v]] of CORNERS.slice(0, slot.arrayLength).entries()) {
        const cell = slot.cell + at + vertex * slot.stride;
        values[cell] = cellOfNumber(
          input.base[index] + u * input.dx[index] + v * input.dy[index],
          scalar,
          program.wide,
        );
        doubts[cell] = scalar.isFloat ? flushingDoubt(values[cell], scalar.width) : 0;
      }
    };
  }
  const isInterpolated = scalar.isFloat && !slot.isFlat;
  const [base, dx, dy] = [input.base[index], ...(isInterpolated ? [input.dx[index], input.dy[index]] : [0, 0])];
  const error = !isInterpolated ? 0 : scalar.width === 16 ? HALF_INTERPOLATION_ERROR : INTERPOLATION_ERROR;
  const doubt = error * (Math.abs(base) + 2 * Math.abs(dx) + 2 * Math.abs(dy));
  const [slopeX, slopeY] = [dx / framebuffer[0], dy / framebuffer[1]];
  const cell = slot.cell + at;
  slopes.set(cell, [slopeX, slopeY]);
  return ({ index: fragment, values, doubts }) => {
    const [x, y] = pixelOf(fragment, framebuffer);
    values[cell] = cellOfNumber(base + (x + 0.5) * slopeX + (y + 0.5) * slopeY, scalar, program.wide);
    doubts[cell] = scalar.isFloat ? doubt + flushingDoubt(values[cell], scalar.width) : 0;
  };
}

function doubtOfBuiltIn({ primitive }: Inputs, builtIn: BuiltIn, at: number, value: number): number {
  switch (builtIn) {
    case BuiltIn.FragCoord:
      return at >= 2 ? INTERPOLATION_ERROR : 0;
    case BuiltIn.PointCoord:
      return primitive === 'point' ? POINT_ERROR : UNDEFINED;
    case BuiltIn.BaryCoordKHR:
    case BuiltIn.BaryCoordNoPerspKHR:
      return 4 * INTERPOLATION_ERROR;
    case BuiltIn.ClipDistance:
    case BuiltIn.CullDistance:
      return INTERPOLATION_ERROR * value;
    default:
      return 0;
  }
}

/** A helper invocation shows only where another reads from it, and only if it can tell that it is one. */
function showsHelpers(traits: number): boolean {
  const canTell = traits & (Trait.AsksIfHelper | Trait.Atomics | Trait.Updates);
  return Boolean(traits & Trait.Subgroups || (traits & Trait.Derivatives && canTell));
}

export const fragment: StageKind = {
  name: 'fragment',
  model: ExecutionModel.Fragment,
  hasQuads: true,
  nameOfRow: (row, { framebuffer: [width] }) => `pixel (${row % width}, ${Math.floor(row / width)})`,

  schedulesAfter(traits) {
    const { always, onDevices } = commonSchedules(traits, 128);
    return {
      always: showsHelpers(traits) ? [...always, ...schedulesWith({ splitsQuads: true })] : always,
      onDevices: [...onDevices, ...repeatingSchedules(traits)],
    };
  },

  begin(environment, inputs, outputs) {
    const { framebuffer } = inputs;
    const count = framebuffer[0] * framebuffer[1];
    const sampleMask = environment.program.outputSlots.find(({ builtIn }) => builtIn === BuiltIn.SampleMask)?.cell;
    const weights: BuiltInSource = ({ index }) => {
      if (inputs.primitive === 'point') return [1, 0, 0];
      const [u, v] = pixelOf(index, framebuffer).map((at, axis) => (at + 0.5) / framebuffer[axis]);
      return [1 - u / 2 - v / 2, v / 2, u / 2].map(Math.fround);
    };
    const sources: Partial<Record<BuiltIn, BuiltInSource>> = {
      [BuiltIn.FragCoord]({ index }) {
        const [x, y] = pixelOf(index, framebuffer);
        return [x + 0.5, y + 0.5, 0.5, 1];
      },
      [BuiltIn.HelperInvocation]({ isHelper }) {
        environment.traits |= Trait.AsksIfHelper;
        return [Number(isHelper)];
      },
      [BuiltIn.SamplePosition]: () => [0.5, 0.5],
      [BuiltIn.FrontFacing]: () => [1],
      [BuiltIn.SampleMask]({ isHelper }) {
        environment.traits |= Trait.AsksIfHelper;
        return [Number(!isHelper)];
      },
      [BuiltIn.PrimitiveId]: () => [0],
      [BuiltIn.SampleId]: () => [0],
      [BuiltIn.Layer]: () => [0],
      [BuiltIn.ViewportIndex]: () => [0],
      [BuiltIn.ShadingRateKHR]: () => [0],
      [BuiltIn.FullyCoveredEXT]: () => [0],
      [BuiltIn.FragSizeEXT]: () => [1, 1],
      [BuiltIn.FragInvocationCountEXT]: () => [1],
      [BuiltIn.ClipDistance]: () => DISTANCES,
      [BuiltIn.CullDistance]: () => DISTANCES,
      [BuiltIn.BaryCoordKHR]: weights,
      [BuiltIn.BaryCoordNoPerspKHR]: weights,
      [BuiltIn.PointCoord]: ({ index }) =>
        pixelOf(index, framebuffer).map((at, axis) =>
          Math.fround(0.5 + (at + 0.5 - framebuffer[axis] / 2) / Math.max(...framebuffer)),
        ),
    };
    outputs.extend(count);
    return {
      count: environment.schedule.fillsTiles ? tiled(framebuffer[0]) * tiled(framebuffer[1]) : count,
      isHelper: (index) => index >= count,
      groupSize: environment.schedule.subgroupSize,
      builtIn: (builtIn) => sources[builtIn],
      doubtOfBuiltIn: (builtIn, at, value) => doubtOfBuiltIn(inputs, builtIn, at, value),
      pixelOf: ({ index }) => pixelOf(index, framebuffer),
      input: (slot, at) => varying(environment, inputs, slot, at),
      finish(lane) {
        if (lane.isHelper) return;
        const [x, y] = pixelOf(lane.index, framebuffer);
        const row = x + y * framebuffer[0];
        const hasMask = sampleMask !== undefined && !lane.isDiscarded;
        const isMaskOpen = hasMask && lane.doubts[sampleMask] !== 0;
        const isMasked = hasMask && !isMaskOpen && (lane.values[sampleMask] & 1) === 0;
        if (!lane.isDiscarded && !isMasked) outputs.write(row, lane, lane.isLost || isMaskOpen);
        else if (lane.isLost) outputs.open(row);
      },
    };
  },
};
