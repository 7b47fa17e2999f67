// Float literals, spelt and read as SPIRV-Tools does: decimals round to nearest, while hex floats and narrow
// formats truncate, and infinities and NaNs are hex floats with the highest exponent.
import { floatOfWords } from '../literals.ts';

export interface FloatFormat {
  /** What a disassembly calls the type. */
  readonly name: string;
  /** 0 for fixed point. */
  readonly exponentBits: number;
  readonly fractionBits: number;
  /** For a format that does not keep its highest exponent for infinity. */
  readonly largest?: number;
}

export const SINGLE: FloatFormat = { name: 'float', exponentBits: 8, fractionBits: 23 };
const DOUBLE: FloatFormat = { name: 'double', exponentBits: 11, fractionBits: 52 };
/** Powers of two, with no sign and no zero. */
const SCALE: FloatFormat = { name: 'fp8e8m0', exponentBits: 8, fractionBits: 0 };
const FIXED_POINT: FloatFormat = { name: 'mxint8', exponentBits: 0, fractionBits: 6 };

/** By the name of the encoding, or else by width. */
export const FLOAT_FORMATS: ReadonlyMap<string | number, FloatFormat> = new Map<string | number, FloatFormat>([
  [16, { name: 'half', exponentBits: 5, fractionBits: 10 }],
  [32, SINGLE],
  [64, DOUBLE],
  ['BFloat16KHR', { name: 'bfloat16', exponentBits: 8, fractionBits: 7 }],
  ['Float8E4M3EXT', { name: 'fp8e4m3', exponentBits: 4, fractionBits: 3, largest: 448 }],
  ['Float8E5M2EXT', { name: 'fp8e5m2', exponentBits: 5, fractionBits: 2 }],
  ['Float6E2M3EXT', { name: 'fp6e2m3', exponentBits: 2, fractionBits: 3, largest: 7.5 }],
  ['Float6E3M2EXT', { name: 'fp6e3m2', exponentBits: 3, fractionBits: 2, largest: 28 }],
  ['Float4E2M1EXT', { name: 'fp4e2m1', exponentBits: 2, fractionBits: 1, largest: 6 }],
  ['Float8UnsignedE8M0EXT', SCALE],
  ['MXInt8EXT', FIXED_POINT],
]);

/** `mantissa` times 2 to the `exponent`. */
interface Exact {
  readonly isNegative: boolean;
  readonly mantissa: bigint;
  readonly exponent: number;
}

const biasOf = ({ exponentBits }: FloatFormat): number => 2 ** (exponentBits - 1) - 1;
const bitLength = (value: bigint): number => value.toString(2).length;

function unpack(bits: bigint, format: FloatFormat): Exact {
  const { exponentBits, fractionBits } = format;
  if (format === FIXED_POINT) return exactly(Number(BigInt.asIntN(8, bits)) / 2 ** fractionBits);
  const field = Number(BigInt.asUintN(exponentBits, bits >> BigInt(fractionBits)));
  const isSubnormal = field === 0 && format !== SCALE;
  return {
    isNegative: ((bits >> BigInt(exponentBits + fractionBits)) & 1n) === 1n,
    mantissa: BigInt.asUintN(fractionBits, bits) | (isSubnormal ? 0n : 1n << BigInt(fractionBits)),
    exponent: (isSubnormal ? 1 : field) - biasOf(format) - fractionBits,
  };
}

function exactly(value: number): Exact {
  return unpack(new BigUint64Array(Float64Array.of(value).buffer)[0], DOUBLE);
}

function pack({ isNegative, mantissa, exponent }: Exact, format: FloatFormat): bigint {
  const { exponentBits, fractionBits } = format;
  const sign = isNegative ? 1n << BigInt(exponentBits + fractionBits) : 0n;
  const length = bitLength(mantissa);
  const field = exponent + length - 1 + biasOf(format);
  const highest = 2 ** exponentBits - 1;
  if (mantissa === 0n || field < -fractionBits) return sign;
  if (field > highest) return sign | (BigInt(highest) << BigInt(fractionBits));
  const fraction = mantissa << BigInt(fractionBits + 1 - length + Math.min(0, field - 1));
  return sign | (BigInt(Math.max(0, field)) << BigInt(fractionBits)) | BigInt.asUintN(fractionBits, fraction);
}

function spellHex({ isNegative, mantissa, exponent }: Exact): string {
  const sign = isNegative ? '-' : '';
  if (mantissa === 0n) return `${sign}0x0p+0`;
  const length = bitLength(mantissa);
  const digits = (mantissa << BigInt((4 - ((length - 1) % 4)) % 4)).toString(16).slice(1).replace(/0+$/, '');
  const power = exponent + length - 1;
  return `${sign}0x1${digits && '.'}${digits}p${power < 0 ? '' : '+'}${power}`;
}

/** C's `%.Ng`, whose exact ties go to the even digit where JavaScript's go up. */
function spellDecimal(value: number, precision: number): string {
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const magnitude = Math.abs(value);
  const [exact, exactPower] = magnitude.toExponential(100).split('e');
  const isTieAfterEven = /^[02468]50*$/.test(exact.slice(precision));
  const [rounded, written] = isTieAfterEven
    ? [exact.slice(0, precision + 1), exactPower]
    : magnitude.toExponential(precision - 1).split('e');
  const power = Number(written);
  const trim = (number: string): string => number.replace(/\.?0*$/, '');
  if (power < -4 || power >= precision)
    return `${sign}${trim(rounded)}e${written[0]}${written.slice(1).padStart(2, '0')}`;
  const digits = '0'.repeat(Math.max(0, -power)) + rounded.replace('.', '');
  const point = Math.max(0, power) + 1;
  return sign + trim(`${digits.slice(0, point)}.${digits.slice(point)}`);
}

export function spellFloat(bits: bigint, format: FloatFormat): string {
  if (format === SINGLE || format === DOUBLE) {
    const value = floatOfWords([Number(bits & 0xffffffffn), Number(bits >> 32n)], format === SINGLE ? 32 : 64);
    const isNormal = Number.isFinite(value) && Math.abs(value) >= 2 ** (1 - biasOf(format));
    if (value === 0 || isNormal) return spellDecimal(value, format === SINGLE ? 9 : 17);
  }
  return spellHex(unpack(bits, format));
}

const HEX = /^([+-]?)0[xX]([\da-fA-F]*)(?:\.([\da-fA-F]*))?p([+-]?\d+)$/;
const DECIMAL = /^[+-]?(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;

/** Rounding to a double first goes wrong where that lands midway between two singles; then the digits decide. */
function nearestSingle(value: number, [, whole, fraction = '', power = '0']: RegExpExecArray): number {
  const rounded = Math.fround(value);
  const rival = 2 * value - rounded;
  if (rounded === value || !Number.isFinite(rounded) || Math.fround(rival) !== rival) return rounded;
  const scale = Number(power) - fraction.length;
  const written = (BigInt(whole + fraction) << 150n) * 10n ** BigInt(Math.max(0, scale));
  const midpoint = BigInt(Math.abs(value) * 2 ** 150) * 10n ** BigInt(Math.max(0, -scale));
  return written !== midpoint && written > midpoint === Math.abs(rival) > Math.abs(rounded) ? rival : rounded;
}

/** The bits of a literal, or undefined if it is none or is too large. */
export function parseFloatBits(text: string, format: FloatFormat): bigint | undefined {
  if (format === SCALE || format === FIXED_POINT) return parseBlockScaled(text, format);
  const hex = HEX.exec(text);
  if (hex) {
    const [, sign, whole, fraction = '', power] = hex;
    const exponent = Number(power) - 4 * fraction.length;
    return pack({ isNegative: sign === '-', mantissa: BigInt(`0x0${whole}${fraction}`), exponent }, format);
  }
  const decimal = DECIMAL.exec(text);
  if (!decimal) return undefined;
  const value = format === DOUBLE ? Number(text) : nearestSingle(Number(text), decimal);
  const fits = format.largest ? Math.abs(value) <= format.largest : Math.abs(value) < 2 ** (biasOf(format) + 1);
  return fits ? pack(exactly(value), format) : undefined;
}

function parseBlockScaled(text: string, format: FloatFormat): bigint | undefined {
  const bits = parseFloatBits(text, DOUBLE);
  if (bits === undefined) return undefined;
  const [value] = new Float64Array(BigUint64Array.of(bits).buffer);
  if (format === SCALE) return value >= 2 ** -127 && value <= 2 ** 127 ? pack(exactly(value), SCALE) : undefined;
  const units = value * 2 ** format.fractionBits;
  return Math.abs(units) <= 127 ? BigInt.asUintN(8, BigInt(Math.trunc(units))) : undefined;
}
