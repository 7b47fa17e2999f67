// Which mip levels an implementation may sample.
import type { Real } from '../floats/terms.ts';
import type { ImageInput } from '../inputs.ts';
import { AXES } from '../texel-formats.ts';
import { onFace } from './sampling.ts';

/** Vulkan lets a level of detail keep only four bits of its fraction. */
const PRECISION = 1 / 16;
/** Every device heeds so large a bias, and may clamp a larger one. */
const SURE_BIAS = 2;
/** Devices differ in which face they take a cube's derivatives on. */
const CUBE_SLACK = 1 / 2;

/** Our level of detail, and the bounds of any implementation's. */
export interface Detail {
  readonly own: number;
  readonly low: number;
  readonly high: number;
  readonly isUndefined: boolean;
}

export function detailOf({ value, doubt }: Real): Detail {
  const isBounded = Number.isFinite(value + doubt);
  const [low, high] = isBounded ? [value - doubt, value + doubt] : [-Infinity, Infinity];
  return { own: value, low, high, isUndefined: Number.isNaN(doubt) };
}

/** With room for the others too. */
export function widened(detail: Detail, others: readonly Detail[]): Detail {
  const all = [detail, ...others];
  return {
    own: detail.own,
    low: Math.min(...all.map(({ low }) => low)),
    high: Math.max(...all.map(({ high }) => high)),
    isUndefined: all.some(({ isUndefined }) => isUndefined),
  };
}

/** How fast the coordinates on a cube's face change, where the direction changes by `step`. */
function onCube(direction: readonly Real[], step: readonly Real[]): Real[] {
  const [point, change] = [direction, step].map((vector) => vector.slice(0, 3).map(({ value }) => value));
  const [[, s, t, major], [, ds, dt, outwards]] = [onFace(point, point), onFace(point, change)];
  const doubt = [...direction.slice(0, 3), ...step.slice(0, 3)].reduce((sum, real) => sum + real.doubt, 0) / major;
  return [major * ds - s * outwards, major * dt - t * outwards].map((rate) => ({
    value: rate / (2 * major * major),
    doubt,
  }));
}

/** The scale factor lies between the largest of its terms and √2 times their sum. */
export function detailOfGradients(
  { dimension, size }: ImageInput,
  point: readonly Real[],
  ...gradients: (readonly Real[])[]
): Detail {
  let [own, low, high, doubts] = [0, 0, 0, 0];
  for (const gradient of gradients) {
    const rates = dimension === 'cube' ? onCube(point, gradient) : gradient.slice(0, AXES[dimension]);
    const terms = (sign: number): number[] =>
      rates.map(({ value, doubt }, axis) => Math.max(0, Math.abs(value) + (sign && sign * doubt)) * size[axis]);
    own = Math.max(own, Math.hypot(...terms(0)));
    low = Math.max(low, ...terms(-1));
    high = Math.max(high, Math.SQRT2 * terms(1).reduce((sum, term) => sum + term));
    doubts += rates.reduce((sum, { doubt }) => sum + doubt, 0);
  }
  if (!Number.isFinite(high)) return detailOf({ value: Math.log2(own), doubt: doubts + Infinity });
  const slack = dimension === 'cube' ? CUBE_SLACK : 0;
  return { own: Math.log2(own), low: Math.log2(low) - slack, high: Math.log2(high) + slack, isUndefined: false };
}

export function biased(detail: Detail, amount: Real): Detail {
  const bias = detailOf(amount);
  return {
    own: detail.own + bias.own,
    low: detail.low + Math.min(bias.low, SURE_BIAS),
    high: detail.high + Math.max(bias.high, -SURE_BIAS),
    isUndefined: detail.isUndefined || bias.isUndefined,
  };
}

export function noLessThan(detail: Detail, least: Real): Detail {
  const floor = detailOf(least);
  return {
    own: Math.max(detail.own, floor.own),
    low: Math.max(detail.low, floor.low),
    high: Math.max(detail.high, floor.high),
    isUndefined: detail.isUndefined || floor.isUndefined,
  };
}

/** Those of an image's levels that may be the nearest, with ours first. */
export function levelsOf({ own, low, high }: Detail, count: number): number[] {
  const nearest = (lod: number): number => Math.min(count - 1, Math.max(0, Math.ceil(lod - 0.5)));
  const first = nearest(own) || 0;
  // A bound that is NaN rules nothing out.
  const isRuledOut = (level: number): boolean =>
    level < nearest(low - PRECISION) || level > nearest(high + 2 * PRECISION);
  const all = Array.from({ length: count }, (_, level) => level);
  return [first, ...all.filter((level) => level !== first && !isRuledOut(level))];
}
