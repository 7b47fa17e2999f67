import { integerOfWords, integerWords } from '../literals.ts';
import { type FloatFormat, parseFloatBits, SINGLE, spellFloat } from './floats.ts';

/** The type of a literal. */
export interface NumberType {
  readonly width: number;
  readonly isSigned: boolean;
  readonly format?: FloatFormat;
}

export const UINT32: NumberType = { width: 32, isSigned: false };
export const INT32: NumberType = { width: 32, isSigned: true };
export const FLOAT32: NumberType = { width: 32, isSigned: false, format: SINGLE };

/** Longer than any number that a person or a tool writes, and short enough to convert at once. */
const LONGEST_LITERAL = 2000;
const INTEGER = /^([+-]?)(0[xX][\da-fA-F]+|0[0-7]*|[1-9]\d*)$/;

/** The words of a literal, or undefined if it is none of the type. Integers are spelt as in C. */
export function parseNumber(text: string, { width, isSigned, format }: NumberType): number[] | undefined {
  if (text.length > LONGEST_LITERAL) return undefined;
  if (format) {
    const bits = parseFloatBits(text, format);
    return bits === undefined ? undefined : integerWords(bits, width, false);
  }
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits === undefined || (sign === '-' && !isSigned)) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -magnitude : magnitude;
  // Plain hexadecimal gives the bits, so it may set the sign bit.
  const wrapped = isSigned && !/^0x/i.test(text) ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
  return wrapped === value ? integerWords(value, width, isSigned) : undefined;
}

export function spellNumber(words: readonly number[], { width, isSigned, format }: NumberType): string {
  if (format) return spellFloat(integerOfWords(words, width, false), format);
  return String(integerOfWords(words, 32 * words.length, isSigned));
}

export function describeNumberType({ width, isSigned, format }: NumberType): string {
  return `${format ? 'a' : isSigned ? 'a signed' : 'an unsigned'} ${width}-bit ${format ? 'float' : 'integer'}`;
}
