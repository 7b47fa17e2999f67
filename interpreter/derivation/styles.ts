import type { Inputs, SamplerInput, VaryingInput } from '../inputs.ts';
import type { Layout } from '../machine/layouts.ts';
import type { Scalar } from '../machine/scalars.ts';

/** One way of choosing input values. */
export interface Style {
  /** The range of integers in arrays and images, which are mostly data. A negative end counts only where signed. */
  readonly data: readonly [number, number];
  /** The range of other integers, which are mostly counts, modes and indexes. */
  readonly parameters: readonly [number, number];
  readonly floats: readonly [number, number];
  /** Floats are multiples of its inverse. Coarse ones keep arithmetic exact, and fine ones avoid ties. */
  readonly grain: number;
  /** Elements of a runtime array for each invocation. */
  readonly room: number;
  /** Set where a runtime array has just so many, as for a shader that loops over all of them. */
  readonly length?: number;
}

/** From the most varied to the most harmless. */
export const STYLES: readonly Style[] = [
  { data: [-60, 250], parameters: [2, 7], floats: [-0.5, 1.5], grain: 16, room: 4 },
  { data: [0, 15], parameters: [1, 4], floats: [0.0625, 1], grain: 1024, room: 4 },
  { data: [1, 7], parameters: [1, 3], floats: [0.25, 4], grain: 1024, room: 16 },
  { data: [0, 3], parameters: [0, 3], floats: [0.0625, 1], grain: 16, room: 16 },
  { data: [1, 3], parameters: [1, 2], floats: [0.5, 2], grain: 1024, room: 16 },
  { data: [0, 1], parameters: [0, 1], floats: [0.0625, 1], grain: 1024, room: 64 },
  { data: [1, 1], parameters: [1, 1], floats: [1, 2], grain: 4, room: 64 },
  { data: [0, 0], parameters: [0, 0], floats: [0.0625, 1], grain: 64, room: 64 },
];

/** From the most invocations to the fewest. */
export const EXTENTS = [
  { workgroups: [2, 1, 1], framebuffer: [8, 8], vertexCount: 8 },
  { workgroups: [1, 1, 1], framebuffer: [4, 4], vertexCount: 4 },
  { workgroups: [1, 1, 1], framebuffer: [2, 2], vertexCount: 2 },
] as const;

export type Plane = Pick<VaryingInput, 'base' | 'dx' | 'dy'>;

/** What the next numbers are for: one number of a buffer, or a whole image or stage input. */
export type Recipient =
  | { readonly source: 'buffer'; readonly block: Layout; readonly path: readonly number[] }
  | { readonly source: 'image' | 'stage' };

/** The numbers of one style. They are the same on every machine. */
export class Dealer {
  constructor(
    readonly style: Style,
    private state: number = STYLES.indexOf(style) + 1,
  ) {}

  /** An integer from `low` to `high`, both included. */
  between(low: number, high: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return low + Math.floor((this.state / 2 ** 32) * (high - low + 1));
  }

  oneOf<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  drawStart(): Pick<Inputs, 'firstVertex' | 'firstInstance'> {
    return { firstVertex: 0, firstInstance: 0 };
  }

  /** A style deals alike to all. */
  turnTo(_recipient: Recipient): void {}

  addressMode(binding: number): SamplerInput['address'] {
    return binding % 2 ? 'repeat' : 'clamp-to-edge';
  }

  next({ isFloat, isSigned, width }: Scalar, isData: boolean): number {
    const { floats, grain, data, parameters } = this.style;
    if (isFloat) return this.between(floats[0] * grain, floats[1] * grain) / grain;
    const [low, high] = isData ? data : parameters;
    return this.between(isSigned ? low : Math.max(0, low), Math.min(high, 2 ** (width - 1) - 1));
  }

  /** For a buffer, which also takes an integer that only a string can spell. */
  stored(scalar: Scalar, isData: boolean): number | string {
    return this.next(scalar, isData);
  }

  /** One channel, as it is stored. */
  texel(scalar: Scalar, isNormalised: boolean): number {
    if (scalar.isFloat) return this.between(1, 63) / 64;
    return isNormalised ? this.between(0, 2 ** (scalar.width - 1) - 1) : this.next(scalar, true);
  }

  /** For an interpolated varying: much like texture coordinates, but askew. */
  plane(count: number): Plane {
    const each = (draw: (at: number) => number): number[] => Array.from({ length: count }, (_, at) => draw(at) / 1024);
    const slope = (axis: number): number[] =>
      each((at) => (at % 2 === axis ? this.between(640, 860) : this.between(-40, 60)));
    return { base: each(() => this.between(45, 100)), dx: slope(0), dy: slope(1) };
  }
}
