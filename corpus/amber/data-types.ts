// Where Amber puts the numbers of a buffer's elements.
import type { NumberType } from '../../interpreter/interface.ts';
import { SCALARS, type Scalar } from '../../interpreter/machine/scalars.ts';
import type { Words } from './words.ts';

const MAX_STRUCT_NUMBERS = 4096;

/** The channels in the order of the format's name, and their meaning as Vulkan spells it. */
export interface Format {
  readonly channels: string;
  readonly widths: readonly number[];
  readonly meaning: string;
  /** Whether a texel is given as one integer. */
  readonly isPacked: boolean;
}

export interface DataType {
  readonly name: string;
  readonly numbers: readonly { readonly offset: number; readonly scalar: Scalar }[];
  readonly size: number;
  readonly alignment: number;
  /** The padding at its end in which a struct's next scalars may stand. */
  readonly slack: number;
  /** Of a scalar, a vector or a format. */
  readonly format?: Format;
}

/** A type under std140 or std430. */
export type Declared = (isStd140: boolean) => DataType;

const SCALAR_NAMES: Readonly<Record<string, NumberType>> = { float16: 'f16', float: 'f32', double: 'f64' };
const SHAPE = /^(?:vec([234])<(\w+)>|mat([234])x([234])<(\w+)>|(\w+))(\[\])?$/;
const FORMAT = /^((?:[RGBAXDS]\d+_?)+)_([US](?:NORM|SCALED|INT|FLOAT)|SRGB)(?:_PACK(8|16|32)|_S8_UINT)?$/;

const roundUp = (size: number, unit: number): number => Math.ceil(size / unit) * unit;

function grid(name: string, scalar: Scalar, rows: number, columns: number, isPadded: boolean): DataType {
  const step = scalar.width / 8;
  const stride = step * (isPadded ? 4 : rows);
  const numbers = Array.from({ length: rows * columns }, (_, at) => ({
    offset: Math.floor(at / rows) * stride + (at % rows) * step,
    scalar,
  }));
  return { name, numbers, size: columns * stride, alignment: stride, slack: columns > 1 ? 0 : stride - rows * step };
}

function shapeNamed(name: string): Declared | undefined {
  const [, length, ofVector, columns = 1, rows = length ?? 1, ofMatrix, alone, isArray] = SHAPE.exec(name) ?? [];
  const component = ofVector ?? ofMatrix ?? alone ?? '';
  const [, unsigned, width] = /^(u?)int(8|16|32|64)$/.exec(component) ?? [];
  const scalar = SCALARS[width ? (`${unsigned || 'i'}${width}` as NumberType) : SCALAR_NAMES[component]];
  if (!scalar) return undefined;
  const meaning = scalar.isFloat ? 'SFLOAT' : scalar.isSigned ? 'SINT' : 'UINT';
  const format = {
    channels: 'RGBA'.slice(0, +rows),
    widths: Array(+rows).fill(scalar.width),
    meaning,
    isPacked: false,
  };
  return (isStd140) => ({
    ...grid(name, scalar, +rows, +columns, +rows === 3 || (isStd140 && Boolean(ofMatrix ?? isArray))),
    ...(!ofMatrix && { format }),
  });
}

function formatNamed(name: string): Declared | undefined {
  const [, parts, meaning, packed] = FORMAT.exec(name) ?? [];
  if (!parts) return undefined;
  const channels = parts.replace(/[\d_]/g, '');
  const letter = meaning === 'SFLOAT' ? 'f' : meaning[0] === 'S' && meaning !== 'SRGB' ? 'i' : 'u';
  const scalar = SCALARS[`${letter}${parseInt(parts.slice(1), 10)}` as NumberType];
  const format = { channels, widths: parts.match(/\d+/g)?.map(Number) ?? [], meaning, isPacked: packed !== undefined };
  if (packed) return () => ({ ...grid(name, SCALARS[`u${packed}` as NumberType], 1, 1, false), format });
  if (!scalar || name.endsWith('_S8_UINT')) return () => grid(name, SCALARS.u32, 1, 1, false);
  return () => ({ ...grid(name, scalar, channels.length, 1, channels === 'RGB'), format });
}

export function readType(words: Words, structs: ReadonlyMap<string, Declared>): Declared {
  const name = words.take('a type or a format');
  const type = structs.get(name) ?? formatNamed(name) ?? shapeNamed(name);
  if (!type) throw words.fault(`there is no type or format ${name}`);
  return type;
}

interface Member {
  readonly type: Declared;
  readonly offset: number | undefined;
}

/** Amber pads every member to the alignment of the whole, and then fills that padding with the scalars that follow. */
function structOf(name: string, members: readonly Member[], stride: number | undefined, isStd140: boolean): DataType {
  const types = members.map(({ type }) => type(isStd140));
  const alignment = Math.max(1, ...types.map((type) => type.alignment));
  let [size, slack] = [0, 0];
  const numbers = types.flatMap((type, at) => {
    const { offset } = members[at];
    const isPacked = offset === undefined && type.format?.channels === 'R' && !type.name.endsWith(']');
    const start = isPacked && type.size <= slack ? size - slack : (offset ?? size);
    if (start === size || offset !== undefined) size = start + Math.max(type.size, alignment);
    slack = size - (start + type.size - type.slack);
    return type.numbers.map((number) => ({ ...number, offset: start + number.offset }));
  });
  const unit = isStd140 ? 16 : 1;
  const whole = Math.max(stride ?? roundUp(size, unit), size - slack);
  return { name, numbers, size: whole, alignment: roundUp(alignment, unit), slack: whole === size ? slack : 0 };
}

/** What follows `STRUCT NAME`. */
export function readStruct(words: Words, name: string, structs: ReadonlyMap<string, Declared>): Declared {
  const stride = words.takeIf('STRIDE') ? words.natural() : undefined;
  const members: Member[] = [];
  let count = 0;
  words.untilEnd(() => {
    const type = readType(words, structs);
    words.take("the member's name");
    let offset: number | undefined;
    while (words.peek() !== undefined) {
      if (words.takeIf('OFFSET')) offset = words.natural();
      // Amber reads these two, and lays nothing out by them.
      else if (words.takeIf('ARRAY_STRIDE') || words.takeIf('MATRIX_STRIDE')) words.natural();
      else words.endLine();
    }
    members.push({ type, offset });
    count += type(false).numbers.length;
    if (count > MAX_STRUCT_NUMBERS) throw words.fault(`a struct is limited to ${MAX_STRUCT_NUMBERS} numbers`);
  });
  if (members.length === 0) throw words.fault(`the struct ${name} has no member`);
  const [std430, std140] = [false, true].map((isStd140) => structOf(name, members, stride, isStd140));
  return (isStd140) => (isStd140 ? std140 : std430);
}
