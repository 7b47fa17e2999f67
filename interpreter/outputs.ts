import type { Binding } from './inputs.ts';

/**
 * What a run leaves behind, as little-endian bytes by name:
 * - each storage buffer, storage image and storage texel buffer of the inputs, whole, under `resourceName`;
 * - each addressed buffer, under `addressedName`;
 * - each stage output under its `StageSlot.name`, with `SLOT_BYTES` for each vertex, primitive, patch or workgroup,
 *   or for each pixel row by row from the top. A slot starts at byte `4 * component`; narrower numbers are widened to 32 bits;
 * - in the same form, the integers that a stage gives by instructions and not in variables, under the names of `Tally`.
 */
export type Outputs = ReadonlyMap<string, Uint8Array>;

export const SLOT_BYTES = 16;

export enum Tally {
  /** For each invocation of a geometry shader. */
  Vertices = 'vertex count',
  /** For each vertex that it emits: its stream, and its place in its strip. */
  Strips = 'stream and place in strip',
  MeshSize = 'vertex and primitive count',
  MeshWorkgroups = 'mesh workgroups',
}

export function resourceName({ set, binding, element }: Binding): string {
  return `set ${set} binding ${binding}${element === 0 ? '' : ` element ${element}`}`;
}

export function addressedName(index: number): string {
  return `addressed buffer ${index}`;
}
