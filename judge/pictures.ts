// Outputs as PNG files: a fragment shader's colours, or a storage image.
import { PNG } from 'pngjs';
import type { Files } from '../files/write.ts';
import type { NumberType, TexelFormat } from '../interpreter/interface.ts';
import { SCALARS, viewOf } from '../interpreter/machine/scalars.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import { type Outputs, resourceName, SLOT_BYTES } from '../interpreter/outputs.ts';
import { texelLayoutOf } from '../interpreter/texel-formats.ts';

interface Canvas {
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly type: NumberType;
  /** The channels that hold something. */
  readonly channels: readonly number[];
  readonly pixelBytes: number;
  /** For each channel, the number that stands for full brightness. */
  readonly whites: readonly number[];
}

type Staged = Pick<Oracle, 'interface' | 'inputs'>;
type Pixel = readonly number[];

const OPAQUE = 255;
const RED: Pixel = [255, 0, 0, OPAQUE];

function imageCanvas(name: string, format: TexelFormat, width: number, height: number): Canvas {
  const { channels, scalar, widths, isNormalised, bytes } = texelLayoutOf(format);
  const whites = widths.map((bits) =>
    scalar.isFloat ? 1 : isNormalised ? 2 ** (bits - Number(scalar.isSigned)) - 1 : 255,
  );
  return {
    name,
    width,
    height,
    type: scalar.name,
    channels: [0, 1, 2, 3].slice(0, channels),
    pixelBytes: bytes,
    whites,
  };
}

/** Colours first. The slices and layers of an image lie one below the other. */
function canvasesOf({ interface: { stage, outputs }, inputs }: Staged): Canvas[] {
  const [width, height] = inputs.framebuffer;
  const slots = stage === 'fragment' ? outputs.toSorted((a, b) => (a.location >>> 0) - (b.location >>> 0)) : [];
  const attachments = slots.map(({ name, type }) => ({
    ...imageCanvas(name, type[0] === 'f' ? 'rgba32-sfloat' : 'rgba32-uint', width, height),
    channels: slots.flatMap((slot) =>
      slot.name === name ? Array.from({ length: slot.count }, (_, at) => slot.component + at) : [],
    ),
    pixelBytes: SLOT_BYTES,
  }));
  const images = inputs.images
    .filter(({ kind }) => kind === 'storage-image')
    .map((image) =>
      imageCanvas(resourceName(image), image.format, image.size[0], image.size[1] * image.size[2] * image.layers),
    );
  return [...attachments, ...images];
}

function pixelsOf({ name, width, height, type, channels, pixelBytes, whites }: Canvas, outputs: Outputs): Pixel[] {
  const scalar = SCALARS[type];
  const view = viewOf(outputs.get(name) ?? new Uint8Array(width * height * pixelBytes));
  return Array.from({ length: width * height }, (_, pixel) =>
    [0, 0, 0, OPAQUE].map((missing, channel) =>
      channels.includes(channel)
        ? (255 * scalar.read(view, pixel * pixelBytes + (channel * scalar.width) / 8)) / whites[channel]
        : missing,
    ),
  );
}

function encode({ width, height }: Canvas, pixels: readonly Pixel[]): Uint8Array {
  const png = new PNG({ width, height });
  png.data.set(Uint8ClampedArray.from(pixels.flat()));
  return PNG.sync.write(png);
}

/** The first colour attachment or else the first storage image, if the shader has either. */
export function pictureOf(shader: Staged, outputs: Outputs): Uint8Array | undefined {
  const [canvas] = canvasesOf(shader);
  return canvas && encode(canvas, pixelsOf(canvas, outputs));
}

/** If the output is a picture: as expected, as it came, and dimmed with each wrong pixel in red. */
export function picturesOfDifference(oracle: Oracle, output: string, actual: Outputs): Files {
  const canvas = canvasesOf(oracle).find(({ name }) => name === output);
  const bytes = actual.get(output);
  const whole = oracle.expected.get(output);
  // A user's runner may report less than a whole picture.
  if (!canvas || !bytes || !whole || bytes.length < whole.length) return {};
  const expected = pixelsOf(canvas, oracle.expected);
  const difference = expected.map(([red, green, blue]): Pixel => {
    const grey = Math.min((red + green + blue) / 3, 255) / 4;
    return [grey, grey, grey, OPAQUE];
  });
  const [wanted, given] = [whole, bytes].map(viewOf);
  for (const { output: name, offset, type, tolerance } of oracle.expectations(true)) {
    if (name !== output) continue;
    const gap = Math.abs(SCALARS[type].read(wanted, offset) - SCALARS[type].read(given, offset));
    if (!(gap <= tolerance)) difference[Math.floor(offset / canvas.pixelBytes)] = RED;
  }
  return {
    'expected.png': encode(canvas, expected),
    'actual.png': encode(canvas, pixelsOf(canvas, actual)),
    'difference.png': encode(canvas, difference),
  };
}
