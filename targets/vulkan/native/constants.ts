// Values of Vulkan's enumerations and flags.
import type { TexelFormat } from '../../../interpreter/interface.ts';
import { type DescriptorKind, type Location, locationFormat } from '../job.ts';

export const DEVICE_LOST = -4;
export const FORMAT_NOT_SUPPORTED = -11;
/** VK_ATTACHMENT_UNUSED, VK_QUEUE_FAMILY_IGNORED and VK_SHADER_UNUSED_KHR. */
export const NONE = 0xffffffff;
export const GENERAL_LAYOUT = 1;

export const DESCRIPTOR_TYPES: Readonly<Record<DescriptorKind, number>> = {
  sampler: 0,
  'combined-image-sampler': 1,
  'sampled-image': 2,
  'storage-image': 3,
  'uniform-texel-buffer': 4,
  'storage-texel-buffer': 5,
  'uniform-buffer': 6,
  'storage-buffer': 7,
  'input-attachment': 10,
  'acceleration-structure': 1000150000,
};

export const BUFFER_USAGE = {
  transfer: 0x3,
  'uniform-texel-buffer': 0x4,
  'storage-texel-buffer': 0x8,
  'uniform-buffer': 0x10,
  'storage-buffer': 0x20,
  vertex: 0x80,
  address: 0x20000,
} as const;

export const IMAGE_USAGE = {
  transfer: 0x3,
  sampled: 0x4,
  storage: 0x8,
  colour: 0x10,
  depth: 0x20,
  input: 0x80,
} as const;
export const MEMORY = { deviceLocal: 0x1, hostVisibleAndCoherent: 0x6 } as const;

export const FORMAT_FEATURES = {
  uniformTexels: 0x8,
  storageTexels: 0x10,
  texelAtomics: 0x20,
  vertices: 0x40,
  linearFilter: 0x1000,
} as const;

/** The first VkFormat of each shape. The others follow it at fixed distances. */
const FIRST_FORMAT: Readonly<Record<string, number>> = {
  r8: 9,
  rg8: 16,
  rgba8: 37,
  r16: 70,
  rg16: 77,
  rgba16: 91,
  r32: 98,
  rg32: 101,
  rgba32: 107,
  r64: 110,
  rg64: 113,
};
const NARROW_MEANINGS = ['unorm', 'snorm', 'uscaled', 'sscaled', 'uint', 'sint', 'sfloat'];
const WIDE_MEANINGS = ['uint', 'sint', 'sfloat'];
const IRREGULAR: Readonly<Record<string, number>> = {
  'rgb10a2-unorm': 64,
  'rgb10a2-uint': 68,
  'rg11b10-ufloat': 122,
  'd32-sfloat': 126,
};

export type Format = TexelFormat | `rg64-${string}`;

export function formatNumber(format: Format): number {
  if (format in IRREGULAR) return IRREGULAR[format];
  const [shape, meaning] = format.split('-');
  return FIRST_FORMAT[shape] + (/32|64/.test(shape) ? WIDE_MEANINGS : NARROW_MEANINGS).indexOf(meaning);
}

/** The format that fills a location's 16 bytes. */
export function formatOfLocation({ type }: Location): Format {
  const format = locationFormat(type);
  return type.endsWith('64') ? `rg64-${format.split('-')[1]}` : format;
}
