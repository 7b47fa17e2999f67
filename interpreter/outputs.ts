import type { Binding } from './inputs.ts';

/**
 * What a run leaves behind, as little-endian bytes by name:
 * - each storage buffer, storage image and storage texel buffer of the inputs, whole, under `resourceName`;
 * - each addressed buffer, under `addressedName`;
 * - each stage output under its `StageSlot.name`, with `SLOT_BYTES` for each vertex, or for each pixel row by row
 *   from the top. A slot starts at byte `4 * component`; narrower numbers are widened to 32 bits.
 */
export type Outputs = ReadonlyMap<string, Uint8Array>;

export const SLOT_BYTES = 16;

export function resourceName({ set, binding, element }: Binding): string {
  return `set ${set} binding ${binding}${element === 0 ? '' : ` element ${element}`}`;
}

export function addressedName(index: number): string {
  return `addressed buffer ${index}`;
}
