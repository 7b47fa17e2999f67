// Amber has data for an image's first mip level only, and fills every other level from the start of that.
import type { ImageInput } from '../../../interpreter/inputs.ts';
import { levelOffset } from '../../../interpreter/texel-formats.ts';

/** It halves the width and the height even down to 0, and never the depth. */
export function canHaveLevels({ size: [width, height, depth], levels }: ImageInput): boolean {
  return levels === 1 || (depth === 1 && Math.min(width, height) >> (levels - 1) > 0);
}

/** In the image's bytes, whether its texels are packed or not. */
export function startOfLevel(image: ImageInput, level: number): number {
  return (levelOffset(image, level) * image.bytes.length) / levelOffset(image, image.levels);
}

export function filledFromFirstLevel(image: ImageInput): ImageInput {
  const bytes = new Uint8Array(image.bytes);
  for (let level = 1; level < image.levels; level++) {
    const start = startOfLevel(image, level);
    bytes.copyWithin(start, 0, startOfLevel(image, level + 1) - start);
  }
  return { ...image, bytes };
}
