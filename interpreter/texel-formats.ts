import { ImageFormat } from '../spirv/enums.generated.ts';
import { halfBitsOf, numberOfHalfBits } from '../spirv/literals.ts';
import type { ImageInput } from './inputs.ts';
import type { NumberType, TexelFormat } from './interface.ts';
import { SCALARS, type Scalar } from './machine/scalars.ts';

/** A packed format is held unpacked, with each channel in a number of its own. */
export interface TexelLayout {
  readonly channels: number;
  /** How one channel is stored. */
  readonly scalar: Scalar;
  /** How many bits the format gives each channel. */
  readonly widths: readonly number[];
  readonly isNormalised: boolean;
  readonly bytes: number;
}

const LETTERS: Readonly<Record<string, string>> = {
  sfloat: 'f',
  ufloat: 'f',
  sint: 'i',
  snorm: 'i',
  uint: 'u',
  unorm: 'u',
};

export const TEXEL_FORMAT_PATTERN =
  /^((r|rg|rgba)((8|16)-[us]norm|(8|16|32)-[us]int|(16|32)-sfloat)|r64-[us]int|rgb10a2-(unorm|uint)|rg11b10-ufloat|d32-sfloat)$/;

const layouts = new Map<TexelFormat, TexelLayout>();

export function texelLayoutOf(format: TexelFormat): TexelLayout {
  let layout = layouts.get(format);
  if (!layout) {
    const [shape, meaning] = format.split('-');
    const widths = [...shape.matchAll(/([a-z]+)(\d+)/g)].flatMap(([, names, width]) =>
      [...names].map(() => Number(width)),
    );
    const scalar = SCALARS[`${LETTERS[meaning]}${2 ** Math.ceil(Math.log2(widths[0]))}` as NumberType];
    const channels = widths.length;
    layout = { channels, scalar, widths, isNormalised: meaning.endsWith('norm'), bytes: (channels * scalar.width) / 8 };
    layouts.set(format, layout);
  }
  return layout;
}

export function isPacked({ widths, scalar }: TexelLayout): boolean {
  return widths[0] < scalar.width;
}

const MEANINGS: Readonly<Record<string, string>> = { f: 'sfloat', i: 'sint', ui: 'uint', snorm: 'snorm', '': 'unorm' };

const PACKED: Readonly<Partial<Record<ImageFormat, TexelFormat>>> = {
  [ImageFormat.R11fG11fB10f]: 'rg11b10-ufloat',
  [ImageFormat.Rgb10A2]: 'rgb10a2-unorm',
  [ImageFormat.Rgb10a2ui]: 'rgb10a2-uint',
};

/** Undefined for one that SPIR-V does not have. */
export function texelFormatOf(format: ImageFormat): TexelFormat | undefined {
  const [, stem, suffix] = /^([a-z]+\d+)(.*)$/.exec(ImageFormat[format]?.toLowerCase() ?? '') ?? [];
  const name = `${stem}-${MEANINGS[suffix]}`;
  return TEXEL_FORMAT_PATTERN.test(name) ? (name as TexelFormat) : PACKED[format];
}

/** The unsigned float of 10 or 11 bits at or just below a number. It is a half with no sign and fewer digits. */
export function smallFloatOf(value: number, width: number): number {
  const dropped = 15 - width;
  return numberOfHalfBits((halfBitsOf(Math.max(0, value)) >> dropped) << dropped);
}

export const AXES = { '1d': 1, buffer: 1, '2d': 2, cube: 2, '3d': 3 } as const;

export type ImageShape = Pick<ImageInput, 'format' | 'size' | 'layers' | 'samples'>;

export function levelSize({ size }: Pick<ImageShape, 'size'>, level: number): readonly number[] {
  return level === 0 ? size : size.map((count) => Math.max(1, count >> level));
}

/** Where a mip level starts, and so how many bytes those before it take. */
export function levelOffset(image: ImageShape, level: number): number {
  let texels = 0;
  for (let at = 0; at < level; at++) texels += levelSize(image, at).reduce((all, count) => all * count);
  return texels * image.layers * image.samples * texelLayoutOf(image.format).bytes;
}

export function texelOffset(
  image: ImageShape,
  [x, y = 0, z = 0]: readonly number[],
  layer: number,
  level: number,
  sample = 0,
): number {
  const [width, height, depth] = levelSize(image, level);
  const index = x + width * (y + height * (z + depth * (sample + image.samples * layer)));
  return (level === 0 ? 0 : levelOffset(image, level)) + index * texelLayoutOf(image.format).bytes;
}
