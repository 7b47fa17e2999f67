import { ImageFormat } from '../spirv/enums.generated.ts';
import type { NumberType, TexelFormat } from './interface.ts';
import { SCALARS, type Scalar } from './machine/scalars.ts';

interface TexelLayout {
  readonly channels: number;
  /** How one channel is stored. */
  readonly scalar: Scalar;
  readonly isNormalised: boolean;
  readonly bytes: number;
}

const LETTERS: Readonly<Record<string, string>> = { sfloat: 'f', sint: 'i', snorm: 'i', uint: 'u', unorm: 'u' };

export const TEXEL_FORMAT_PATTERN = /^((r|rg|rgba)((8|16)-[us]norm|(8|16|32)-[us]int|(16|32)-sfloat)|d32-sfloat)$/;

const layouts = new Map<TexelFormat, TexelLayout>();

export function texelLayoutOf(format: TexelFormat): TexelLayout {
  let layout = layouts.get(format);
  if (!layout) {
    const [, { length: channels }, width, meaning] = /^([a-z]+)(\d+)-(.*)$/.exec(format) as RegExpExecArray;
    const scalar = SCALARS[`${LETTERS[meaning]}${width}` as NumberType];
    layout = { channels, scalar, isNormalised: meaning.endsWith('norm'), bytes: (channels * scalar.width) / 8 };
    layouts.set(format, layout);
  }
  return layout;
}

const MEANINGS: Readonly<Record<string, string>> = { f: 'sfloat', i: 'sint', ui: 'uint', snorm: 'snorm', '': 'unorm' };

/** Undefined for packed and 64-bit formats. */
export function texelFormatOf(format: ImageFormat): TexelFormat | undefined {
  const [, stem, suffix] = /^([a-z]+\d+)(.*)$/.exec(ImageFormat[format].toLowerCase()) ?? [];
  const name = `${stem}-${MEANINGS[suffix]}`;
  return TEXEL_FORMAT_PATTERN.test(name) ? (name as TexelFormat) : undefined;
}
