// The BUFFER and IMAGE commands.
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join } from 'node:path';
import type * as Pngjs from 'pngjs';
import { messageOf, naming } from '../../files/input-error.ts';
import { readBytes, readText } from '../../files/read.ts';
import { writeNumber } from '../../interpreter/derivation/overrides.ts';
import { MAX_MEMORY_BYTES } from '../../interpreter/inputs-json.ts';
import { numberAt, type Scalar, viewOf } from '../../interpreter/machine/scalars.ts';
import { type DataType, type Declared, readType } from './data-types.ts';
import { type Literal, Words } from './words.ts';

export interface AmberBuffer {
  readonly name: string;
  readonly place: string;
  readonly type: DataType;
  /** Of an image, in texels. */
  readonly size: readonly number[] | undefined;
  readonly levels: number;
  readonly samples: number;
  /** Undefined where the script gives none, or too many. */
  readonly bytes: Uint8Array | undefined;
}

/** A file that the script names, which is relative to the script. */
export function takePath(words: Words): string {
  const name = words.take('the name of a file');
  return isAbsolute(name) ? name : join(dirname(words.path), name);
}

/** An integer wraps round, as in Amber. */
export function storedAs({ isFloat, isSigned, width }: Scalar, value: Literal): Literal {
  if (isFloat) return Number(value);
  const whole = typeof value === 'bigint' ? value : BigInt(Number.isFinite(value) ? Math.trunc(value) : 0);
  return isSigned ? BigInt.asIntN(width, whole) : BigInt.asUintN(width, whole);
}

/** The numbers of the element that starts at that byte. */
export function elementAt(bytes: Uint8Array, { numbers }: DataType, start: number): Literal[] {
  return numbers.map(({ offset, scalar }) => numberAt(viewOf(bytes), start + offset, scalar));
}

function laidOut(type: DataType, count: number, valueAt: (index: number) => Literal): Uint8Array | undefined {
  const { numbers, size } = type;
  const length = Math.ceil(count / numbers.length) * size;
  if (length > MAX_MEMORY_BYTES) return undefined;
  const bytes = new Uint8Array(length);
  for (let index = 0; index < count; index++) {
    const { offset, scalar } = numbers[index % numbers.length];
    const value = valueAt(index);
    const start = Math.floor(index / numbers.length) * size + offset;
    if (value !== 0n) writeNumber(bytes, start, scalar, spelt(storedAs(scalar, value)), type.name);
  }
  return bytes;
}

const spelt = (value: Literal): number | string => (typeof value === 'bigint' ? String(value) : value);

function readData(words: Words, type: DataType, isWholeFile: boolean): Uint8Array | undefined {
  const values: Literal[] = [];
  const read = (): void => {
    const value = words.literal();
    if (typeof value === 'number' && !type.numbers[values.length % type.numbers.length].scalar.isFloat)
      throw words.fault(`${value} is no integer, which ${type.name} needs here`);
    values.push(value);
  };
  if (isWholeFile) while (words.hasMore() && !words.takeIf('END')) read();
  else words.untilEnd(read);
  return laidOut(type, values.length, (index) => values[index]);
}

function readPng(words: Words): Pick<AmberBuffer, 'size' | 'bytes'> {
  const path = takePath(words);
  const file = Buffer.from(naming(words.place, () => readBytes(path)));
  try {
    // The header's width and height, before the picture is unpacked.
    const size = [file.readUInt32BE(16), file.readUInt32BE(20)];
    if (file.includes('IHDR') && 4 * size[0] * size[1] > MAX_MEMORY_BYTES) return { size, bytes: undefined };
    const { PNG }: typeof Pngjs = createRequire(import.meta.url)('pngjs');
    return { size, bytes: new Uint8Array(PNG.sync.read(file).data) };
  } catch (error) {
    throw words.fault(`${path} is no PNG file: ${messageOf(error)}`);
  }
}

function readFile(words: Words, type: DataType): Partial<AmberBuffer> {
  const kind = ['TEXT', 'BINARY', 'PNG'].find((word) => words.takeIf(word)) ?? 'PNG';
  if (kind === 'PNG') return readPng(words);
  const path = takePath(words);
  return naming(words.place, () => {
    if (kind === 'TEXT') return { bytes: readData(new Words(path, readText(path)), type, true) };
    const bytes = readBytes(path);
    return { bytes: bytes.length > MAX_MEMORY_BYTES ? undefined : new Uint8Array(bytes) };
  });
}

function readInitialiser(words: Words, type: DataType, elements: number | undefined): Partial<AmberBuffer> {
  if (words.takeIf('DATA')) return { bytes: readData(words, type, false) };
  if (words.takeIf('FILE')) return readFile(words, type);
  if (elements === undefined) return {};
  const count = elements * type.numbers.length;
  if (!words.takeIf('SERIES_FROM')) {
    const value = words.takeIf('FILL') ? words.literal() : 0n;
    return { bytes: laidOut(type, count, () => value) };
  }
  const start = words.literal();
  words.expect('INC_BY');
  const step = words.literal();
  const valueAt = (index: number): Literal =>
    typeof start === 'bigint' && typeof step === 'bigint'
      ? start + BigInt(index) * step
      : Number(start) + index * Number(step);
  return { bytes: laidOut(type, count, valueAt) };
}

/** What follows `BUFFER NAME` or `IMAGE NAME`. */
export function readBuffer(words: Words, name: string, structs: ReadonlyMap<string, Declared>): AmberBuffer {
  const { place } = words;
  const sizes = new Map<string, number>();
  let declared: Declared | undefined;
  let isStd140 = false;
  for (;;) {
    const size = ['SIZE', 'WIDTH', 'HEIGHT', 'DEPTH', 'MIP_LEVELS', 'SAMPLES'].find((word) => words.takeIf(word));
    if (size) sizes.set(size, words.natural());
    else if (words.takeIf('DATA_TYPE') || words.takeIf('FORMAT')) declared = readType(words, structs);
    else if (words.takeIf('STD140')) isStd140 = true;
    else if (!['STD430', 'DIM_1D', 'DIM_2D', 'DIM_3D'].some((word) => words.takeIf(word))) break;
  }
  if (!declared) throw words.unexpected('DATA_TYPE or FORMAT');
  const type = declared(isStd140);
  const size = sizes.has('WIDTH') ? ['WIDTH', 'HEIGHT', 'DEPTH'].map((axis) => sizes.get(axis) ?? 1) : undefined;
  const elements = sizes.get('SIZE') ?? size?.reduce((all, count) => all * count);
  const [levels, samples] = ['MIP_LEVELS', 'SAMPLES'].map((count) => sizes.get(count) ?? 1);
  return { name, place, type, size, levels, samples, bytes: undefined, ...readInitialiser(words, type, elements) };
}
