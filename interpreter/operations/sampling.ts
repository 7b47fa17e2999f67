// Filtering.

import { type Real, SINGLE } from '../floats/terms.ts';
import type { SamplerInput } from '../inputs.ts';
import type { BoundImage } from '../machine/environment.ts';
import { OPEN, signedOfCell } from '../machine/scalars.ts';
import { AXES, levelSize, texelLayoutOf, texelOffset } from '../texel-formats.ts';
import { realOfNormalised } from './conversions.ts';

/** How far an implementation may move a coordinate, in texels. Vulkan lets it keep only four bits of the fraction. */
const SNAP = { nearest: 1 / 64, linear: 1 / 16 };
/** Filtering and normalised formats may be computed with 16-bit fixed-point numbers. */
const FILTER_ERROR = 2 ** -10;

interface Lookup {
  readonly image: BoundImage;
  readonly sampler: SamplerInput;
  /** Normalised, and followed by the layer if there is one. */
  readonly coordinates: readonly Real[];
  readonly reference: Real | undefined;
  /** In texels. A gather may have one for each of its four results. */
  readonly offsets: readonly (readonly number[])[];
  /** The channel that is gathered. */
  readonly gathers: number | undefined;
}

interface LevelLookup extends Lookup {
  readonly level: number;
  readonly size: readonly number[];
}

function wrapped({ address }: SamplerInput, at: number, count: number): number {
  return address === 'repeat' ? ((at % count) + count) % count : Math.min(count - 1, Math.max(0, at));
}

/** All four channels, or with a depth reference the answer to it. */
function channelsOf(
  { image, sampler, reference, level, size }: LevelLookup,
  texel: number[],
  layer: number,
  bias: number,
): number[] {
  const { format, dimension } = image.input;
  const { channels, scalar, widths, isNormalised } = texelLayoutOf(format);
  const values = [0, 0, 0, 1];
  // Filtering across the edge of a cube's face is left open.
  if (dimension === 'cube' && texel.some((at) => at < 0 || at >= size[0])) return values.fill(Number.NaN);
  const inside = texel.map((at, axis) => wrapped(sampler, at, size[axis]));
  const start = texelOffset(image.input, inside, layer, level);
  for (let channel = 0; channel < channels; channel++) {
    const cell = scalar.read(image.region.view, start + (channel * scalar.width) / 8);
    // The doubt may be infinite, and must not turn the unmoved reference into NaN.
    if (reference) values[channel] = Number(reference.value + (bias && bias * reference.doubt) <= cell);
    else if (isNormalised) values[channel] = realOfNormalised(cell, widths[channel], scalar.isSigned).value;
    // A wider integer would need more than a double.
    else if (!scalar.isFloat && cell >= 2 ** 53) values[channel] = Number.NaN;
    else values[channel] = scalar.isSigned ? signedOfCell(cell, scalar.width) : cell;
  }
  return values;
}

/** The face that a direction points at, and where a vector lies in that face's frame: along s and t, and outwards. */
export function onFace([x, y, z]: readonly number[], [a, b, c]: readonly number[]): number[] {
  const major = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (Math.abs(z) === major) return z > 0 ? [4, a, -b, c] : [5, -a, -b, -c];
  if (Math.abs(y) === major) return y > 0 ? [2, a, c, b] : [3, a, -c, -b];
  return x > 0 ? [0, -c, -b, a] : [1, c, -b, -a];
}

/** The face, and the two coordinates on it. */
function onCube(direction: readonly number[]): number[] {
  const [face, s, t, major] = onFace(direction, direction);
  return [face, (s / major + 1) / 2, (t / major + 1) / 2];
}

const GATHERED_CORNERS = [
  [0, 1],
  [1, 1],
  [1, 0],
  [0, 0],
];

/** The result at exact coordinates. `bias` moves the depth reference within its doubt. */
function sampleAt(lookup: LevelLookup, coordinates: readonly number[], bias: number): number[] {
  const { image, sampler, offsets, gathers, reference, size } = lookup;
  const { dimension, layers, isArrayed } = image.input;
  const [face, ...point] = dimension === 'cube' ? onCube(coordinates) : [0, ...coordinates.slice(0, AXES[dimension])];
  const faces = dimension === 'cube' ? 6 : 1;
  const slice = isArrayed ? Math.round(coordinates[coordinates.length - 1]) : 0;
  const layer = face + faces * Math.min(layers / faces - 1, Math.max(0, slice));
  const isLinear = gathers !== undefined || sampler.filter === 'linear';
  const scaled = point.map((at, axis) => at * size[axis] - (isLinear ? 0.5 : 0));
  const channels = reference && gathers === undefined ? [0] : [0, 1, 2, 3];
  if (!scaled.every(Number.isFinite) || Number.isNaN(layer)) return channels.map(() => Number.NaN);
  const texelAt = (corner: readonly number[], offset: readonly number[] = []) =>
    scaled.map((at, axis) => Math.floor(at) + (corner[axis] ?? 0) + (offset[axis] ?? 0));
  if (gathers !== undefined) {
    return GATHERED_CORNERS.map((corner, at) => {
      const texel = offsets.length > 1 ? texelAt([], offsets[at]) : texelAt(corner, offsets[0]);
      return channelsOf(lookup, texel, layer, bias)[gathers] ?? 0;
    });
  }
  const sums = channels.map(() => 0);
  for (let bits = 0; bits < (isLinear ? 2 ** scaled.length : 1); bits++) {
    const corner = scaled.map((_, axis) => (bits >> axis) & 1);
    const weight = isLinear
      ? scaled.reduce((all, at, axis) => all * Math.abs(1 - corner[axis] - (at - Math.floor(at))), 1)
      : 1;
    const texel = channelsOf(lookup, texelAt(corner, offsets[0]), layer, bias);
    for (let channel = 0; channel < sums.length; channel++) sums[channel] += weight * texel[channel];
  }
  return sums;
}

/** How far each coordinate may be off, or undefined if texels could lie between the ends of that range. */
function marginsOf({ image: { input }, sampler, coordinates, gathers, size }: LevelLookup): number[] | undefined {
  const isCube = input.dimension === 'cube';
  const axes = isCube ? 3 : AXES[input.dimension];
  const major = Math.max(...coordinates.slice(0, 3).map(({ value }) => Math.abs(value)));
  const snap = SNAP[gathers === undefined ? sampler.filter : 'nearest'];
  const texels = coordinates.map((_, axis) => (axis >= axes ? 1 : isCube ? (2 * major) / size[0] : 1 / size[axis]));
  const margins = coordinates.map(
    ({ value, doubt }, axis) => doubt + 2 * SINGLE.unit * Math.abs(value) + snap * texels[axis],
  );
  return margins.every((margin, axis) => margin < texels[axis] / 4) ? margins : undefined;
}

/** Whether nothing but one texel decides the result, wherever the coordinates lie within their margins. */
function staysInOneTexel(
  { image, sampler, coordinates, reference, gathers, size }: LevelLookup,
  margins: number[],
): boolean {
  const { dimension, isArrayed } = image.input;
  if (sampler.filter !== 'nearest' || reference || gathers !== undefined || dimension === 'cube' || isArrayed)
    return false;
  return coordinates.every(
    ({ value }, axis) =>
      Math.floor((value - margins[axis]) * size[axis]) === Math.floor((value + margins[axis]) * size[axis]),
  );
}

function onLevel({ image, sampler, coordinates, reference, offsets, gathers }: Lookup, level: number): LevelLookup {
  return { image, sampler, coordinates, reference, offsets, gathers, level, size: levelSize(image.input, level) };
}

function sampleLevel(lookup: LevelLookup, tracksRounding: boolean): Real[] {
  const { coordinates, reference, sampler, image } = lookup;
  const centre = coordinates.map(({ value }) => value);
  const values = sampleAt(lookup, centre, 0);
  const inherited = coordinates.reduce((sum, { doubt }) => sum + doubt, reference?.doubt ?? 0);
  const margins = tracksRounding && Number.isFinite(inherited) ? marginsOf(lookup) : undefined;
  if (!margins) return values.map((value) => ({ value: value || 0, doubt: inherited + (tracksRounding ? OPEN : 0) }));

  const isRounded = sampler.filter === 'linear' || texelLayoutOf(image.input.format).isNormalised;
  const spreads = values.map((value): number => (Number.isFinite(value) ? 0 : OPEN));
  const corners = staysInOneTexel(lookup, margins) ? 0 : 2 ** (centre.length + 1);
  // The lowest bit moves the depth reference.
  for (let bits = 0; bits < corners; bits += reference ? 1 : 2) {
    const moved = centre.map((value, axis) => value + ((bits >> axis) & 2 ? margins[axis] : -margins[axis]));
    for (const [at, value] of sampleAt(lookup, moved, bits & 1 ? 1 : -1).entries())
      spreads[at] = Math.max(spreads[at], Math.abs(value - values[at]));
  }
  return values.map((value, at) => ({
    value: value || 0,
    doubt: Number.isFinite(spreads[at])
      ? spreads[at] + (isRounded ? FILTER_ERROR * Math.max(1, Math.abs(value)) : 0)
      : OPEN,
  }));
}

/** The usual lookup, and on a campaign's hot path: one nearest texel of a plain image of floats, with no doubt to find. */
function plainTexel({ image, sampler, coordinates, reference, gathers, offsets }: Lookup): Real[] | undefined {
  const { format, dimension, isArrayed, size } = image.input;
  if (format !== 'rgba32-sfloat' || dimension !== '2d' || isArrayed) return undefined;
  if (sampler.filter !== 'nearest' || reference || gathers !== undefined) return undefined;
  const [u, v] = coordinates;
  const x = wrapped(sampler, Math.floor(u.value * size[0]) + offsets[0][0], size[0]);
  const y = wrapped(sampler, Math.floor(v.value * size[1]) + (offsets[0][1] ?? 0), size[1]);
  if (!Number.isFinite(u.value + v.value + x + y)) return undefined;
  const start = 16 * (x + y * size[0]);
  return [0, 4, 8, 12].map((at) => ({
    value: image.region.view.getFloat32(start + at, true) || 0,
    doubt: u.doubt + v.doubt,
  }));
}

/** From the first of the mip levels, of which any may be taken. Integers come signed where their format is. */
export function sample(lookup: Lookup, levels: readonly number[], tracksRounding: boolean): Real[] {
  const plain = tracksRounding || levels[0] > 0 ? undefined : plainTexel(lookup);
  if (plain) return plain;
  const [own, ...others] = levels
    .slice(0, tracksRounding ? undefined : 1)
    .map((level) => sampleLevel(onLevel(lookup, level), tracksRounding));
  if (others.length === 0) return own;
  return own.map(({ value, doubt }, at) => ({
    value,
    doubt: Math.max(doubt, ...others.map((other) => Math.abs(other[at].value - value) + other[at].doubt)),
  }));
}
