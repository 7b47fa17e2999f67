import { InputError } from '../../files/input-error.ts';
import { type Binding, type Extent, gridOf, type ImageInput, type SamplerInput, sameBinding } from '../inputs.ts';
import { type ImageOverride, MAX_MEMORY_BYTES } from '../inputs-json.ts';
import type { Descriptor, ImageDescriptor, TexelFormat } from '../interface.ts';
import { unsupported } from '../machine/halt.ts';
import { resourceName } from '../outputs.ts';
import { mayHaveLevels } from '../reflection/descriptors.ts';
import { imageUsesOf } from '../reflection/image-uses.ts';
import { AXES, isPacked, levelOffset, smallFloatOf, type TexelLayout, texelLayoutOf } from '../texel-formats.ts';
import type { Brief } from './brief.ts';
import { writeNumber } from './overrides.ts';
import type { Dealer } from './styles.ts';

/** Odd, so that round coordinates do not fall between two texels. */
const MIN_IMAGE_SIZE = 9;
/** Shaders that resolve an image seldom expect more. */
const USUAL_SAMPLES = 8;

type Shape = Omit<ImageInput, keyof Binding | 'bytes'>;

/** The nearest number below that a channel of a packed format can hold. */
function fitted(value: number, { scalar, widths }: TexelLayout, channel: number): number {
  const width = widths[channel];
  return scalar.isFloat ? smallFloatOf(value, width) : value % 2 ** width;
}

export class ImageDerivation {
  /** `length` is that of a runtime array. */
  constructor(
    private readonly brief: Brief,
    private readonly extent: Extent,
    private readonly dealer: Dealer,
    private readonly length: number,
  ) {}

  image(descriptor: ImageDescriptor, binding: Binding): ImageInput {
    const what = resourceName(binding);
    const given = this.brief.overrides.images?.find((other) => sameBinding(other, binding));
    const shape = this.shapeOf(descriptor, given);
    const misfit = this.misfitOf(descriptor, shape);
    if (misfit) throw new InputError(`${what}: ${misfit}`);
    const size = levelOffset(shape, shape.levels);
    if (size > MAX_MEMORY_BYTES && given)
      throw new InputError(`${what}: the image is larger than ${MAX_MEMORY_BYTES} bytes`);
    if (size > MAX_MEMORY_BYTES) unsupported('so large an image');
    const layout = texelLayoutOf(shape.format);
    const { scalar, isNormalised, channels } = layout;
    const [bytes, step, hasNarrowChannels] = [new Uint8Array(size), scalar.width / 8, isPacked(layout)];
    if (given?.texels && given.texels.length !== size / step)
      throw new InputError(`${what}: the image has ${size / step} numbers, not ${given.texels.length}`);
    this.dealer.turnTo({ source: 'image' });
    for (let at = 0; at < size / step; at++) {
      const [drawn, own] = [this.dealer.texel(scalar, isNormalised), given?.texels?.[at]];
      const value = hasNarrowChannels ? fitted(Number(own ?? drawn), layout, at % channels) : (own ?? drawn);
      if (hasNarrowChannels && own !== undefined && value !== Number(own))
        throw new InputError(`${what}: ${own} does not fit channel ${at % channels} of ${shape.format}`);
      writeNumber(bytes, at * step, scalar, value, what);
    }
    return { ...binding, ...shape, bytes };
  }

  sampler(descriptor: Descriptor, binding: Binding): SamplerInput {
    const given = this.brief.overrides.samplers?.find((other) => sameBinding(other, binding));
    return {
      ...binding,
      filter: given?.filter ?? 'nearest',
      address: given?.address ?? this.dealer.addressMode(binding.binding),
      compares: imageUsesOf(this.brief.program.module).isCompared(descriptor.variable),
    };
  }

  private shapeOf(descriptor: ImageDescriptor, given: ImageOverride | undefined): Shape {
    const { kind, dimension, isArrayed, isMultisampled } = descriptor;
    const [width, height = 1, depth = 1] = given?.size ?? this.sizeOf(descriptor);
    return {
      kind,
      dimension,
      isArrayed,
      format: (given?.format as TexelFormat | undefined) ?? descriptor.format,
      size: [width, height, depth],
      layers: given?.layers ?? (dimension === 'cube' ? 6 : 1) * (isArrayed ? 3 : 1),
      levels: given?.levels ?? (given?.size || given?.texels ? 1 : descriptor.levels),
      samples: given?.samples ?? (isMultisampled ? USUAL_SAMPLES : 1),
    };
  }

  private sizeOf({ kind, dimension }: ImageDescriptor): readonly number[] {
    if (kind === 'input-attachment') return this.extent.framebuffer;
    if (dimension === 'cube') return [MIN_IMAGE_SIZE, MIN_IMAGE_SIZE];
    const grid = gridOf(this.extent, this.brief.interface.workgroupSize);
    const wanted =
      AXES[dimension] === 1 ? [this.length] : grid.map((count, axis) => Math.max(axis < 2 ? MIN_IMAGE_SIZE : 3, count));
    return wanted.slice(0, AXES[dimension]).map((count) => Math.min(4096, count | 1));
  }

  private misfitOf({ format: usual, isMultisampled }: ImageDescriptor, shape: Shape): string | undefined {
    const { kind, dimension, isArrayed, format, size, layers, levels, samples } = shape;
    const faces = dimension === 'cube' ? 6 : 1;
    const isShaped =
      size.every((count, axis) => axis < AXES[dimension] || count === 1) && (faces === 1 || size[0] === size[1]);
    if (!isShaped || (isArrayed ? layers % faces !== 0 : layers !== faces))
      return `a ${dimension} image cannot have this size or these layers`;
    const meaning = (of: TexelFormat): string | undefined => /[us]int$/.exec(of)?.[0];
    if (meaning(format) !== meaning(usual)) return `the shader needs a format like ${usual}`;
    if (isMultisampled !== samples > 1) return `the shader needs ${isMultisampled ? 'several samples' : 'one sample'}`;
    const most = mayHaveLevels(kind) && !isMultisampled ? 32 - Math.clz32(Math.max(...size)) : 1;
    if (levels > most) return `this image can have at most ${most} mip ${most > 1 ? 'levels' : 'level'}`;
    const isCovering = this.extent.framebuffer.every((count, axis) => size[axis] >= count);
    return kind === 'input-attachment' && !isCovering ? 'an input attachment must cover the framebuffer' : undefined;
  }
}
