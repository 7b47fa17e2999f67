// Buffers and images in the device's own memory, each with a staging buffer through which the host reaches it.
import type { ImageInput } from '../../../interpreter/inputs.ts';
import { levelSize } from '../../../interpreter/texel-formats.ts';
import { FailedCall, type FunctionName, type Handle, Unsupported } from './api.ts';
import {
  BUFFER_USAGE,
  FORMAT_NOT_SUPPORTED,
  type Format,
  formatNumber,
  GENERAL_LAYOUT,
  IMAGE_USAGE,
  MEMORY,
  NONE,
} from './constants.ts';
import type { Scope, Staging } from './scope.ts';
import { type Members, structure } from './structures.ts';

/** Records a command. */
export type Recorder = (name: FunctionName, ...parameters: unknown[]) => void;

export interface Resource {
  readonly staging: Staging;
  /** For an image, the barrier that brings it into the general layout, where it stays. */
  readonly transition?: Members;
  upload(record: Recorder): void;
  download(record: Recorder): void;
}

export interface DeviceBuffer extends Resource {
  readonly buffer: Handle;
  readonly size: number;
}

interface DeviceImage extends Resource {
  readonly view: Handle;
}

type ImageShape = Pick<ImageInput, 'dimension' | 'isArrayed' | 'size' | 'layers' | 'bytes'> & {
  readonly levels?: number;
  readonly format: Format;
};

export const MEMORY_READ_AND_WRITE = 0x18000;
const CUBE_COMPATIBLE = 0x10;
/** For each dimension: the image type, the view type and the arrayed view type. */
const TYPES = { '1d': [0, 0, 4], '2d': [1, 1, 5], '3d': [2, 2, 2], cube: [1, 3, 6] } as const;

export function createBuffer(scope: Scope, bytes: Uint8Array, usage: number): DeviceBuffer {
  const size = Math.max(bytes.length, 1);
  const buffer = scope.create('Buffer', { size, usage: usage | BUFFER_USAGE.transfer });
  scope.allocate('Buffer', buffer, MEMORY.deviceLocal, (usage & BUFFER_USAGE.address) !== 0);
  const staging = scope.staging(size);
  staging.bytes.set(bytes);
  return {
    buffer,
    size,
    staging,
    upload: (record) => record('CmdCopyBuffer', staging.buffer, buffer, 1, { size }),
    download: (record) => record('CmdCopyBuffer', buffer, staging.buffer, 1, { size }),
  };
}

export function createImage(scope: Scope, shape: ImageShape, purpose: keyof typeof IMAGE_USAGE): DeviceImage {
  const { dimension, isArrayed, size, layers, bytes, levels = 1 } = shape;
  const [imageType, plainView, arrayedView] = TYPES[dimension as keyof typeof TYPES];
  const format = formatNumber(shape.format);
  const usage = IMAGE_USAGE[purpose] | IMAGE_USAGE.transfer;
  const flags = dimension === 'cube' ? CUBE_COMPATIBLE : 0;
  const { api, physical } = scope.device;
  let properties: Buffer;
  try {
    properties = api.query('GetPhysicalDeviceImageFormatProperties', 32, physical, format, imageType, 0, usage, flags);
  } catch (error) {
    if (!(error instanceof FailedCall) || error.result !== FORMAT_NOT_SUPPORTED) throw error;
    throw new Unsupported(`the device cannot use ${shape.format} for ${dimension} ${purpose} images`);
  }
  const maxExtent = size.map((_, axis) => properties.readUInt32LE(4 * axis));
  if (size.some((extent, axis) => extent > maxExtent[axis]))
    throw new Unsupported(`the device's ${dimension} images of ${shape.format} are at most ${maxExtent.join(' by ')}`);
  const image = scope.create('Image', {
    flags,
    imageType,
    format,
    extent: size,
    mipLevels: levels,
    arrayLayers: layers,
    samples: 1,
    usage,
  });
  scope.allocate('Image', image, MEMORY.deviceLocal);
  const aspectMask = shape.format === 'd32-sfloat' ? 2 : 1;
  const subresourceRange = { aspectMask, levelCount: levels, layerCount: layers };
  const extents = Array.from({ length: levels }, (_, level) => levelSize(shape, level));
  const texelsBefore = (level: number): number =>
    extents.slice(0, level).reduce((sum, [x, y, z]) => sum + x * y * z, 0);
  const regions = extents.map((imageExtent, mipLevel) => {
    const bufferOffset = (bytes.length / texelsBefore(levels)) * texelsBefore(mipLevel);
    return { bufferOffset, aspectMask, mipLevel, layerCount: layers, imageExtent };
  });
  const staging = scope.staging(bytes.length);
  staging.bytes.set(bytes);
  return {
    staging,
    view: scope.create('ImageView', { image, viewType: isArrayed ? arrayedView : plainView, format, subresourceRange }),
    transition: structure('ImageMemoryBarrier', {
      dstAccessMask: MEMORY_READ_AND_WRITE,
      newLayout: GENERAL_LAYOUT,
      srcQueueFamilyIndex: NONE,
      dstQueueFamilyIndex: NONE,
      image,
      subresourceRange,
    }),
    upload: (record) => record('CmdCopyBufferToImage', staging.buffer, image, GENERAL_LAYOUT, levels, regions),
    download: (record) => record('CmdCopyImageToBuffer', image, GENERAL_LAYOUT, staging.buffer, levels, regions),
  };
}
