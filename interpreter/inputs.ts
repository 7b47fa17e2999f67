// Everything that one run of a shader depends on. docs/execution.md says how each stage is run on it.
import type { BufferKind, Dimension, ImageKind, NumberType, Stage, TexelFormat } from './interface.ts';

/** Little-endian bytes, some of which stand for the addresses of other buffers. */
export interface Memory {
  readonly bytes: Uint8Array;
  /** Before the run, the 8 bytes at `offset` get the device address of `Inputs.addressed[target]`. */
  readonly addresses: readonly { readonly offset: number; readonly target: number }[];
}

export interface Binding {
  readonly set: number;
  readonly binding: number;
  /** The index in an array of descriptors, else 0. */
  readonly element: number;
}

/** Bound whole. */
export interface BufferInput extends Binding, Memory {
  readonly kind: BufferKind;
}

/** It has one mip level and one sample. */
export interface ImageInput extends Binding {
  readonly kind: ImageKind;
  readonly dimension: Dimension;
  readonly isArrayed: boolean;
  readonly format: TexelFormat;
  readonly size: readonly [width: number, height: number, depth: number];
  /** Six for each cube. */
  readonly layers: number;
  /** Tightly packed texels: x runs fastest, then y, z and the layer. */
  readonly bytes: Uint8Array;
}

/** A sampler of its own, or that of the combined image sampler with the same binding. Coordinates are normalised. */
export interface SamplerInput extends Binding {
  /** For both magnification and minification. */
  readonly filter: 'nearest' | 'linear';
  readonly address: 'repeat' | 'clamp-to-edge';
  /** Whether it compares depths, with less-or-equal. */
  readonly compares: boolean;
}

interface SlotInput {
  readonly location: number;
  readonly component: number;
  readonly type: NumberType;
}

/** At the point (u, v) of the framebuffer, both from 0 to 1, component i is `base[i] + u * dx[i] + v * dy[i]`. */
export interface VaryingInput extends SlotInput {
  readonly base: readonly number[];
  /** All zero for a flat varying, like `dy`. */
  readonly dx: readonly number[];
  readonly dy: readonly number[];
}

export interface AttributeInput extends SlotInput {
  /** The components, for each vertex. */
  readonly values: readonly (readonly number[])[];
}

export interface Inputs {
  readonly stage: Stage;
  readonly entryPoint: string;
  /** Compute only. */
  readonly workgroups: readonly [number, number, number];
  /** Fragment only. Both are even, so that every quad is whole. */
  readonly framebuffer: readonly [width: number, height: number];
  /** Vertex only. */
  readonly vertexCount: number;
  /** The elements of an array of descriptors follow one another. */
  readonly buffers: readonly BufferInput[];
  /** Buffers that are reached only through physical pointers. */
  readonly addressed: readonly Memory[];
  readonly pushConstants: Memory;
  /** Those not listed keep their defaults. A boolean takes 4 bytes. */
  readonly specConstants: readonly { readonly id: number; readonly bytes: Uint8Array }[];
  readonly images: readonly ImageInput[];
  readonly samplers: readonly SamplerInput[];
  readonly varyings: readonly VaryingInput[];
  readonly attributes: readonly AttributeInput[];
}

export function sameBinding(a: Binding, b: Binding): boolean {
  return a.set === b.set && a.binding === b.binding && a.element === b.element;
}

export type Extent = Pick<Inputs, 'stage' | 'workgroups' | 'framebuffer' | 'vertexCount'>;

/** How many invocations run along x, y and z. */
export function gridOf(
  { stage, workgroups, framebuffer, vertexCount }: Extent,
  workgroupSize: readonly number[],
): number[] {
  if (stage === 'compute') return workgroups.map((count, axis) => count * workgroupSize[axis]);
  return stage === 'fragment' ? [...framebuffer, 1] : [vertexCount, 1, 1];
}

export function invocationCount(extent: Extent, workgroupSize: readonly number[]): number {
  return gridOf(extent, workgroupSize).reduce((all, count) => all * count);
}
