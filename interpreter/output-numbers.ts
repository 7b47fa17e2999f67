// Which numbers the bytes of each output hold, and what to call them.

import type { ImageInput, Inputs, Memory } from './inputs.ts';
import type { ShaderInterface, StageSlot } from './interface.ts';
import type { Leaf } from './machine/layouts.ts';
import { numberAt, SCALARS, type Scalar, viewOf } from './machine/scalars.ts';
import type { StageKind } from './machine/stage.ts';
import { widenedScalar } from './machine/stage-outputs.ts';
import type { MemoryMap } from './memory-map.ts';
import { addressedName, type Outputs, resourceName, SLOT_BYTES } from './outputs.ts';
import { texelLayoutOf } from './texel-formats.ts';

export interface OutputNumber {
  readonly offset: number;
  readonly scalar: Scalar;
  /** The pixel, vertex, texel or member that it is part of, and its place there. */
  readonly item: string;
  readonly component: number;
  /** The member of the buffer's block; 0 in other outputs. */
  readonly member: number;
  /** Whether it is a normalised channel, and so an integer that may be off by a little. */
  readonly isNormalised: boolean;
  /** Whether it gets where it is with no conversion on the way, as it does not to an attachment or an image. */
  readonly isInBuffer: boolean;
}

function numbersOfSlot(
  { component, type, count }: Pick<StageSlot, 'component' | 'type' | 'count'>,
  rows: number,
  nameOfRow: (row: number) => string,
): OutputNumber[] {
  const scalar = widenedScalar(type);
  const numbers: OutputNumber[] = [];
  for (let row = 0; row < rows; row++) {
    const item = nameOfRow(row);
    for (let at = 0; at < count; at++) {
      const start = 4 * component + (at * scalar.width) / 8;
      numbers.push({
        offset: row * SLOT_BYTES + start,
        scalar,
        item,
        component: start / 4,
        member: 0,
        isNormalised: false,
        isInBuffer: false,
      });
    }
  }
  return numbers;
}

function numbersOfImage({ format, size: [width, height], bytes }: ImageInput): OutputNumber[] {
  const { channels, scalar, isNormalised } = texelLayoutOf(format);
  const step = scalar.width / 8;
  return Array.from({ length: bytes.length / step }, (_, at) => {
    const texel = Math.floor(at / channels);
    const slice = Math.floor(texel / (width * height));
    const item = `texel (${texel % width}, ${Math.floor(texel / width) % height}${slice > 0 ? `, ${slice}` : ''})`;
    return { offset: at * step, scalar, item, component: at % channels, member: 0, isNormalised, isInBuffer: false };
  });
}

/** Padding and pointers are left out. */
function numbersOfMemory({ bytes, addresses }: Memory, leaves: readonly Leaf[] | undefined): OutputNumber[] {
  const words = Array.from({ length: leaves ? 0 : bytes.length >> 2 }, (_, at) => ({
    offset: 4 * at,
    scalar: SCALARS.u32,
    path: [0, at],
  }));
  const typed = leaves?.flatMap(({ offset, layout, path }) =>
    layout.isPointer ? [] : [{ offset, scalar: layout.scalar, path }],
  );
  return (typed ?? words)
    .filter(({ offset }) => !addresses.some((address) => offset >= address.offset && offset < address.offset + 8))
    .map(({ offset, scalar, path }) => {
      const item = `member ${(path.length > 1 ? path.slice(0, -1) : path).join('.') || 0}`;
      return {
        offset,
        scalar,
        item,
        component: path.length > 1 ? path[path.length - 1] : 0,
        member: path[0] ?? 0,
        isNormalised: false,
        isInBuffer: true,
      };
    });
}

export function outputNumbersOf(
  shader: ShaderInterface,
  inputs: Inputs,
  map: MemoryMap,
  outputs: Outputs,
  kind: StageKind,
): Map<string, OutputNumber[]> {
  const all = new Map<string, OutputNumber[]>();
  const rowsOf = (name: string): number => (outputs.get(name)?.length ?? 0) / SLOT_BYTES;
  for (const { name, count, item } of kind.tallies ?? [])
    all.set(
      name,
      numbersOfSlot({ component: 0, type: 'u32', count }, rowsOf(name), (row) => `${item} ${row}`),
    );
  for (const slot of shader.outputs) {
    const nameOfRow = (row: number): string => kind.nameOfRow(row, inputs, slot);
    const numbers = (all.get(slot.name) ?? []).concat(numbersOfSlot(slot, rowsOf(slot.name), nameOfRow));
    all.set(
      slot.name,
      numbers.sort((a, b) => a.offset - b.offset),
    );
  }
  for (const buffer of inputs.buffers)
    if (buffer.kind === 'storage-buffer') all.set(resourceName(buffer), numbersOfMemory(buffer, map.get(buffer)));
  for (const [at, memory] of inputs.addressed.entries())
    all.set(addressedName(at), numbersOfMemory(memory, map.get(memory)));
  for (const image of inputs.images)
    if (image.kind.startsWith('storage')) all.set(resourceName(image), numbersOfImage(image));
  return all;
}

/** The shortest text that reads back as the same number. */
export function spell(value: number | bigint, { isFloat, width }: Scalar): string {
  for (let digits = 1; isFloat && width < 64 && digits <= 9; digits++) {
    const short = Number(Number(value).toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

/** The output's name, and a line for each pixel, vertex, texel or member. `mark` has the last word on each number. */
export function describeNumbers(
  name: string,
  numbers: readonly OutputNumber[],
  bytes: Uint8Array | undefined,
  mark: (text: string, at: number, value: number | bigint) => string,
): string[] {
  if (!bytes) return [];
  const lines = [name];
  for (const [at, { offset, scalar, item }] of numbers.entries()) {
    if (offset >= bytes.length) break;
    if (item !== numbers[at - 1]?.item) lines.push(`  ${item}:`);
    const value = numberAt(viewOf(bytes), offset, scalar);
    lines[lines.length - 1] += ` ${mark(spell(value, scalar), at, value)}`;
  }
  return lines;
}
