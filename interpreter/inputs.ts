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

export interface ImageInput extends Binding {
  readonly kind: ImageKind;
  readonly dimension: Dimension;
  readonly isArrayed: boolean;
  readonly format: TexelFormat;
  readonly size: readonly [width: number, height: number, depth: number];
  /** Six for each cube. */
  readonly layers: number;
  readonly levels: number;
  readonly samples: number;
  /** Texels as `TexelLayout` has them: x runs fastest, then y, z, the sample, the layer and the mip level. */
  readonly bytes: Uint8Array;
}

/** A sampler of its own, or that of the combined image sampler with the same binding. Coordinates are normalised. */
export interface SamplerInput extends Binding {
  /** For both magnification and minification. The nearest mip level is taken. */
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
  /** The components, for each vertex. An input that a whole patch shares has them for each patch. */
  readonly values: readonly (readonly number[])[];
}

export interface NamedInput {
  /** That of its `StageSlot`. */
  readonly name: string;
  readonly type: NumberType;
  /** The components, for each vertex. A part of a payload has one list, which every workgroup gets. */
  readonly values: readonly (readonly number[])[];
}

export interface Inputs {
  readonly stage: Stage;
  readonly entryPoint: string;
  /** For compute, task and mesh shaders. */
  readonly workgroups: readonly [number, number, number];
  /** Fragment only. Both are even, so that every quad is whole. */
  readonly framebuffer: readonly [width: number, height: number];
  /** Fragment only: what covers the framebuffer. */
  readonly primitive: 'triangle' | 'point';
  /** For vertex, tessellation and geometry shaders. */
  readonly vertexCount: number;
  /** Vertex only: the `VertexIndex` of the first vertex, and the `InstanceIndex` of the one instance. */
  readonly firstVertex: number;
  readonly firstInstance: number;
  /** How many of those vertices make a patch, or a geometry shader's primitive. Else 1. */
  readonly primitiveSize: number;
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
  readonly namedInputs: readonly NamedInput[];
}

export function sameBinding(a: Binding, b: Binding): boolean {
  return a.set === b.set && a.binding === b.binding && a.element === b.element;
}

export type Extent = Pick<Inputs, 'stage' | 'workgroups' | 'framebuffer' | 'vertexCount'>;

/** The field that says how much of a stage runs. */
export function extentFieldOf(stage: Stage): Exclude<keyof Extent, 'stage'> {
  if (stage === 'compute' || stage === 'task' || stage === 'mesh') return 'workgroups';
  return stage === 'fragment' ? 'framebuffer' : 'vertexCount';
}

export function takesPatches(stage: Stage): boolean {
  return stage === 'tessellation-control' || stage === 'tessellation-evaluation';
}

/** Vertices that are left over belong to none. */
export function primitiveCount({ vertexCount, primitiveSize }: Pick<Inputs, 'vertexCount' | 'primitiveSize'>): number {
  return Math.floor(vertexCount / primitiveSize);
}

/** How many invocations, or vertices of primitives, there are along x, y and z. */
export function gridOf(
  { stage, workgroups, framebuffer, vertexCount }: Extent,
  workgroupSize: readonly number[],
): number[] {
  if (extentFieldOf(stage) === 'workgroups') return workgroups.map((count, axis) => count * workgroupSize[axis]);
  return stage === 'fragment' ? [...framebuffer, 1] : [vertexCount, 1, 1];
}

export function invocationCount(extent: Extent, workgroupSize: readonly number[]): number {
  return gridOf(extent, workgroupSize).reduce((all, count) => all * count);
}

export function bytesIn({ buffers, addressed, images }: Inputs): number {
  return [...buffers, ...addressed, ...images].reduce((sum, { bytes }) => sum + bytes.length, 0);
}
