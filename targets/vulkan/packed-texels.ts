// The interpreter holds each channel of a packed format in 16 bits of its own, and a device holds a texel in 32.
import type { ImageInput } from '../../interpreter/inputs.ts';
import type { TexelFormat } from '../../interpreter/interface.ts';
import { isPacked, texelLayoutOf } from '../../interpreter/texel-formats.ts';

/** For each channel, where it lies in a texel and in its own 16 bits. A small float is a half that is cut short. */
function fieldsOf(format: TexelFormat): { start: number; mask: number; shift: number }[] {
  const { widths, scalar } = texelLayoutOf(format);
  return widths.map((width, at) => ({
    start: widths.slice(0, at).reduce((sum, before) => sum + before, 0),
    mask: 2 ** width - 1,
    shift: scalar.isFloat ? 15 - width : 0,
  }));
}

export function packed(image: ImageInput): ImageInput {
  if (!isPacked(texelLayoutOf(image.format))) return image;
  const [fields, channels] = [fieldsOf(image.format), new Uint16Array(new Uint8Array(image.bytes).buffer)];
  const texels = Uint32Array.from({ length: channels.length / fields.length }, (_, texel) =>
    fields.reduce((bits, { start, shift }, at) => bits | ((channels[texel * fields.length + at] >> shift) << start), 0),
  );
  return { ...image, bytes: new Uint8Array(texels.buffer) };
}

export function unpacked(bytes: Uint8Array, format: TexelFormat): Uint8Array {
  if (!isPacked(texelLayoutOf(format))) return bytes;
  const fields = fieldsOf(format);
  const channels = [...new Uint32Array(new Uint8Array(bytes).buffer)].flatMap((bits) =>
    fields.map(({ start, mask, shift }) => ((bits >>> start) & mask) << shift),
  );
  return new Uint8Array(Uint16Array.from(channels).buffer);
}
