// What a shader takes and gives, in the terms that a driver needs to run it.
import type { BuiltIn } from '../spirv/enums.generated.ts';
import type { Id } from '../spirv/instruction.ts';

export const STAGE_NAMES = [
  'compute',
  'fragment',
  'vertex',
  'tessellation-control',
  'tessellation-evaluation',
  'geometry',
  'task',
  'mesh',
] as const;

export type Stage = (typeof STAGE_NAMES)[number];

export type NumberType = `${'u' | 'i'}${8 | 16 | 32 | 64}` | `f${16 | 32 | 64}`;

export type BufferKind = 'uniform-buffer' | 'storage-buffer';

export type ImageKind =
  | 'sampled-image'
  | 'combined-image-sampler'
  | 'storage-image'
  | 'uniform-texel-buffer'
  | 'storage-texel-buffer'
  | 'input-attachment';

export type Dimension = '1d' | '2d' | '3d' | 'cube' | 'buffer';

/** Channels, bits a channel and their meaning. `d32-sfloat` is the format of an image that is sampled with a depth reference. */
export type TexelFormat =
  | `${'r' | 'rg' | 'rgba'}${8 | 16}-${'unorm' | 'snorm' | 'uint' | 'sint'}`
  | `${'r' | 'rg' | 'rgba'}${'16-sfloat' | '32-sfloat' | '32-uint' | '32-sint'}`
  | `r64-${'uint' | 'sint'}`
  | `rgb10a2-${'unorm' | 'uint'}`
  | 'rg11b10-ufloat'
  | 'd32-sfloat';

interface DescriptorBase {
  readonly set: number;
  readonly binding: number;
  /** The length of an array of descriptors, else 1. */
  readonly count: number;
  readonly variable: Id;
}

export interface BufferDescriptor extends DescriptorBase {
  readonly kind: BufferKind;
  /** In bytes, up to the start of a runtime array. */
  readonly size: number;
  /** The stride of the runtime array, or 0. */
  readonly stride: number;
}

export interface ImageDescriptor extends DescriptorBase {
  readonly kind: ImageKind;
  readonly dimension: Dimension;
  readonly isArrayed: boolean;
  /** The declared format, or else the one that inputs get. */
  readonly format: TexelFormat;
  readonly isMultisampled: boolean;
  /** How many mip levels it takes to show which one the shader asks for. */
  readonly levels: number;
  /** Of an input attachment, or of the first in an array of them. */
  readonly attachmentIndex: number | undefined;
}

interface SamplerDescriptor extends DescriptorBase {
  readonly kind: 'sampler';
}

export type Descriptor = BufferDescriptor | ImageDescriptor | SamplerDescriptor;

/** One scalar or vector among a stage's inputs or outputs. Matrices, arrays and structs have a slot for each. */
export interface StageSlot {
  /** Its key in `Outputs`: `location 2`, `payload 0`, or a built-in such as `Position` or `ClipDistance 0`. */
  readonly name: string;
  /** -1 for a built-in, or a part of a task's payload. */
  readonly location: number;
  readonly builtIn: BuiltIn | undefined;
  /** The first 32-bit component that it takes in its location. */
  readonly component: number;
  readonly type: NumberType;
  readonly count: number;
  readonly isFlat: boolean;
  /** The length of the array that has one of it for each vertex or primitive, or 0 if there is no such array. */
  readonly arrayLength: number;
  /** Whether that array is one of a mesh's primitives. */
  readonly isPerPrimitive: boolean;
  /** An access chain into `variable` reaches it: with an index into that array, and then with those of `path`. */
  readonly variable: Id;
  readonly path: readonly number[];
}

export interface ShaderInterface {
  readonly stage: Stage;
  readonly entryPoint: string;
  /** 1, 1, 1 in a stage that has no workgroups. */
  readonly workgroupSize: readonly [number, number, number];
  /** The vertices of a geometry shader's input primitive, or of a patch that has all that the shader reads. Else 1. */
  readonly primitiveSize: number;
  /** Whether it is a fragment shader that reads `PointCoord`. */
  readonly expectsPoints: boolean;
  /** Every declared one, used or not, once for each set and binding. */
  readonly descriptors: readonly Descriptor[];
  /** In bytes; 0 if there are none. */
  readonly pushConstantSize: number;
  readonly specConstants: readonly { readonly id: number; readonly type: NumberType | 'bool' }[];
  /** Vertex attributes or varyings, without built-ins. */
  readonly inputs: readonly StageSlot[];
  /** What an earlier stage hands on with no location: the built-ins of each vertex, or a task's payload. */
  readonly namedInputs: readonly StageSlot[];
  /** With the built-ins that are captured. */
  readonly outputs: readonly StageSlot[];
}
