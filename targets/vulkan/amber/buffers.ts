// Buffers and images in AmberScript, and the checks on them.

import type { ExpectedNumber } from '../../../interpreter/expectation.ts';
import type { ImageInput } from '../../../interpreter/inputs.ts';
import type { NumberType, TexelFormat } from '../../../interpreter/interface.ts';
import { numberAt, SCALARS, viewOf } from '../../../interpreter/machine/scalars.ts';
import { isPacked, levelOffset, texelLayoutOf } from '../../../interpreter/texel-formats.ts';
import { floatWords, halfBitsOf } from '../../../spirv/literals.ts';
import { packed } from '../packed-texels.ts';

const NUMBERS_A_LINE = 8;
const PACKED_NAMES: Readonly<Record<string, string>> = {
  'rgb10a2-unorm': 'A2B10G10R10_UNORM_PACK32',
  'rgb10a2-uint': 'A2B10G10R10_UINT_PACK32',
  'rg11b10-ufloat': 'B10G11R11_UFLOAT_PACK32',
};

/** Amber takes a number for a float only if it has a point. */
function literal(value: number | bigint, isFloat: boolean): string {
  if (!isFloat) return `${value}`;
  if (Number.isNaN(value)) return 'nan';
  const text = Object.is(value, -0) ? '-0' : `${value}`.replace('Infinity', '1e999');
  return text.replace(/^-?\d+(?=e|$)/, '$&.0');
}

export function dataOf(bytes: Uint8Array, type: NumberType): string {
  const { width, isFloat } = SCALARS[type];
  const view = viewOf(bytes);
  const numbers = Array.from({ length: (bytes.length * 8) / width }, (_, at) => {
    const text = literal(numberAt(view, (at * width) / 8, SCALARS[type]), isFloat);
    return `${at % NUMBERS_A_LINE === 0 ? '\n  ' : ' '}${text}`;
  });
  return `DATA${numbers.join('')}\nEND`;
}

export function formatName(format: string): string {
  if (format in PACKED_NAMES) return PACKED_NAMES[format];
  const [, channels, width, meaning] = /^([a-z]+)(\d+)-(.*)$/.exec(format) as RegExpExecArray;
  return `${[...channels].map((channel) => channel + width).join('')}_${meaning}`.toUpperCase();
}

/** The bytes are as a device has them. */
export function texelsOf(bytes: Uint8Array, format: TexelFormat): string {
  const layout = texelLayoutOf(format);
  return dataOf(bytes, isPacked(layout) ? 'u32' : layout.scalar.name);
}

const slackOf = (tolerance: number): string =>
  tolerance > 0 ? `TOLERANCE ${literal(Number((tolerance * 1.01).toPrecision(3)), true)} ` : '';

/** Every channel of these texels is exact. */
export function expectPackedTexels(buffer: string, image: ImageInput, expected: readonly ExpectedNumber[]): string[] {
  const { scalar, bytes } = texelLayoutOf(image.format);
  const channels = new Uint16Array(levelOffset(image, 1) / 2);
  for (const { offset, value } of expected)
    channels[offset / 2] = scalar.isFloat ? halfBitsOf(Number(value)) : Number(value);
  const texels = viewOf(packed({ ...image, bytes: new Uint8Array(channels.buffer) }).bytes);
  return expected
    .filter(({ offset }) => offset % bytes === 0)
    .map(({ offset }) => (4 * offset) / bytes)
    .map((offset) => `EXPECT ${buffer} IDX ${offset} EQ ${texels.getUint32(offset, true)}`);
}

/** Amber checks a texel from its first channel on, with one tolerance, so channels after an open one go unchecked. */
export function expectTexels(buffer: string, format: TexelFormat, expected: readonly ExpectedNumber[]): string[] {
  const { channels, scalar, bytes } = texelLayoutOf(format);
  const byOffset = new Map(expected.map((one) => [one.offset, one]));
  return expected
    .filter(({ offset }) => offset % bytes === 0)
    .map(({ offset }) => {
      const all = Array.from({ length: channels }, (_, channel) => byOffset.get(offset + (channel * scalar.width) / 8));
      const known = all.slice(0, [...all, undefined].indexOf(undefined)) as ExpectedNumber[];
      const tolerance = Math.max(...known.map((one) => one.tolerance));
      return `EXPECT ${buffer} IDX ${offset} ${slackOf(tolerance)}EQ ${known.map(({ value }) => literal(value, scalar.isFloat)).join(' ')}`;
    });
}

function bitsOf(value: number, width: number): bigint {
  const [low, high = 0] = floatWords(value, width);
  return (BigInt(high) << 32n) | BigInt(low);
}

/**
 * A buffer has one type in Amber, so one that holds a struct is made of unsigned integers of `unit` bits. Floats of
 * one sign are ordered like their bits, which turns a tolerance into a range.
 */
function expectBits(buffer: string, unit: number, { offset, type, value, tolerance }: ExpectedNumber): string[] {
  const { width, isFloat } = SCALARS[type];
  const number = Number(value);
  const sign = number < 0 || Object.is(number, -0) ? -1 : 1;
  const [low, high] = [-tolerance, tolerance].map((slack) =>
    isFloat ? bitsOf(sign * Math.max(Math.abs(number) + slack, 0), width) : BigInt(value) + BigInt(Math.trunc(slack)),
  );
  const partsOf = (bits: bigint): bigint[] =>
    Array.from({ length: width / unit }, (_, at) => BigInt.asUintN(unit, bits >> BigInt(at * unit)));
  const note = isFloat || value < 0 ? `  # ${value}` : '';
  if (low === high) return [`EXPECT ${buffer} IDX ${offset} EQ ${partsOf(low).join(' ')}${note}`];
  const top = `EXPECT ${buffer} IDX ${offset + (width - unit) / 8}`;
  return [`${top} GE ${partsOf(low).at(-1)}${note}`, `${top} LE ${partsOf(high).at(-1)}`];
}

/**
 * The checks of a buffer of `unit`-bit integers. A float that may have either sign has no range of bits, so it is
 * checked in a copy that is read as floats, or not at all if it is not of 32 bits like them.
 */
export function expectNumbers(
  buffer: string,
  unit: number,
  expected: readonly ExpectedNumber[],
  keepsSignOfZero: (width: number) => boolean,
): { declarations: string[]; checks: string[] } {
  const hasEitherSign = ({ type, value, tolerance }: ExpectedNumber): boolean =>
    SCALARS[type].isFloat &&
    Math.abs(Number(value)) <= tolerance &&
    (tolerance > 0 || !keepsSignOfZero(SCALARS[type].width));
  const checks = expected.flatMap((one) => (hasEitherSign(one) ? [] : expectBits(buffer, unit, one)));
  const floats = expected.filter((one) => hasEitherSign(one) && one.type === 'f32' && unit === 32);
  if (floats.length === 0) return { declarations: [], checks };
  const copy = `${buffer}_floats`;
  const ofCopy = floats.map(
    ({ offset, value, tolerance }) => `EXPECT ${copy} IDX ${offset} ${slackOf(tolerance)}EQ ${literal(value, true)}`,
  );
  return {
    declarations: [`BUFFER ${copy} FORMAT R32_SFLOAT`],
    checks: [...checks, `COPY ${buffer} TO ${copy}`, ...ofCopy],
  };
}
