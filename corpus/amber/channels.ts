// The channels of a texel or a vertex, plain or packed, in the order that a shader sees them.
import { viewOf } from '../../interpreter/machine/scalars.ts';
import { numberOfHalfBits } from '../../spirv/literals.ts';
import { elementAt } from './buffers.ts';
import type { DataType, Format } from './data-types.ts';
import type { Literal } from './words.ts';

export interface Channel {
  readonly name: string;
  readonly width: number;
  /** Its place in the format's name. */
  readonly index: number;
  /** Its lowest bit in a packed texel, whose name starts with the highest. */
  readonly shift: number;
}

export function channelsOf({ channels, widths }: Format): Channel[] {
  return [...'RGBAD'].flatMap((name) => {
    const index = channels.indexOf(name);
    const shift = widths.slice(index + 1).reduce((sum, width) => sum + width, 0);
    return index < 0 ? [] : { name, width: widths[index], index, shift };
  });
}

/** A float of 10 or 11 bits is a half with no sign and fewer digits. */
const droppedBits = ({ meaning }: Format, { width }: Channel): number => (meaning === 'UFLOAT' ? 15 - width : 0);

/** Gives the stored numbers of the element that starts at a byte. */
export function channelReader(bytes: Uint8Array, type: DataType, format: Format): (start: number) => Literal[] {
  const channels = channelsOf(format);
  return (start) => {
    const numbers = elementAt(bytes, type, start);
    return channels.map((channel) => {
      if (!format.isPacked) return numbers[channel.index];
      const bits = (Number(numbers[0]) >>> channel.shift) % 2 ** channel.width;
      if (format.meaning === 'UFLOAT') return numberOfHalfBits(bits << droppedBits(format, channel));
      return /^S(NORM|INT|SCALED)$/.test(format.meaning) ? BigInt.asIntN(channel.width, BigInt(bits)) : bits;
    });
  };
}

/** The bytes of a script's image, from those of the interpreter's, which gives each channel whole bytes of its own. */
export function storedTexels(texels: Uint8Array, format: Format): Uint8Array {
  const channels = channelsOf(format);
  const step = Math.ceil(channels[0].width / 8);
  const size = channels.length * step;
  if (!format.isPacked)
    return texels.map((_, at) => {
      const stored = Math.floor((at % size) / step);
      return texels[at + (channels.findIndex(({ index }) => index === stored) - stored) * step];
    });
  const view = viewOf(texels);
  const bitsAt = (at: number): number => (step === 1 ? view.getUint8(at) : view.getUint16(at, true));
  const words = Uint32Array.from({ length: texels.length / size }, (_, texel) =>
    channels.reduce(
      (all, channel, at) => all | ((bitsAt(texel * size + at * step) >> droppedBits(format, channel)) << channel.shift),
      0,
    ),
  );
  return new Uint8Array(words.buffer);
}
