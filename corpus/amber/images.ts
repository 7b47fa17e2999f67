// A script's image, as that of a shader's descriptor.
import type { ImageOverride } from '../../interpreter/inputs-json.ts';
import type { ImageDescriptor } from '../../interpreter/interface.ts';
import { mayHaveLevels } from '../../interpreter/reflection/descriptors.ts';
import { AXES, TEXEL_FORMAT_PATTERN } from '../../interpreter/texel-formats.ts';
import { jsonNumberOf, type TestInputs } from '../test-inputs.ts';
import type { AmberBuffer } from './buffers.ts';
import { channelReader, channelsOf } from './channels.ts';
import type { Format } from './data-types.ts';
import type { Bound } from './pipelines.ts';

/** An image can have no more, and one that asks for more is named as not used. */
const MAX_LEVELS = 17;

/** As the interpreter spells it, if it has such a format. */
function texelFormatOf(format: Format): string | undefined {
  const shape = channelsOf(format).map(({ name, width }, at, all) =>
    all[at + 1]?.width === width ? name : name + width,
  );
  const name = `${shape.join('')}-${format.meaning}`.toLowerCase();
  return TEXEL_FORMAT_PATTERN.test(name) ? name : undefined;
}

/** The mip levels that the binding shows. */
export function levelsOf({ buffer, baseLevel }: Bound): number {
  return Math.max(1, (buffer?.levels ?? 1) - baseLevel);
}

/** Without `bytes`, its texels are derived. */
export function addImage(
  test: TestInputs,
  bound: Bound,
  descriptor: ImageDescriptor,
  bytes: Uint8Array | undefined,
): void {
  const { place, set, binding, element, baseLevel } = bound;
  const { type, size, samples } = bound.buffer as AmberBuffer;
  const levels = mayHaveLevels(descriptor.kind) ? levelsOf(bound) : 1;
  const image: ImageOverride = {
    set,
    binding,
    element,
    ...(levels > 1 && { levels }),
    ...(samples > 1 && { samples: samples as 2 }),
  };
  const format = type.format && texelFormatOf(type.format);
  if (bytes && !format) test.note(place, `the interpreter has no images of ${type.name}, so this one is derived`);
  if (!bytes || !format) {
    if (levels > 1 || samples > 1) test.add(place, { images: [image] });
    return;
  }
  const count = Math.floor(bytes.length / type.size);
  const whole = descriptor.dimension === 'buffer' || !size ? [count] : size.slice(0, AXES[descriptor.dimension]);
  const sizeAt = (level: number): number[] =>
    whole.map((side) => Math.max(1, Math.floor(side / 2 ** (baseLevel + level))));
  const read = channelReader(bytes, type, type.format as Format);
  // Amber fills every level from the start of the buffer, and leaves a multisampled image undefined.
  const texelsAt = (level: number): (number | string)[] => {
    const length =
      baseLevel + level === 0
        ? count
        : Math.min(
            count,
            sizeAt(level).reduce((all, side) => all * side),
          );
    return Array.from({ length }, (_, at) => read(at * type.size).map(jsonNumberOf)).flat();
  };
  const texels =
    samples > 1
      ? undefined
      : Array.from({ length: Math.min(levels, MAX_LEVELS) }, (_, level) => texelsAt(level)).flat();
  test.add(place, { images: [{ ...image, format, size: sizeAt(0), texels }] });
}
