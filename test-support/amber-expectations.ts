// Plays an AmberScript's dispatches on the interpreter, and tries its EXPECT commands on the buffers.
import { type AmberBuffer, elementAt, storedAs } from '../corpus/amber/buffers.ts';
import { channelReader, channelsOf } from '../corpus/amber/channels.ts';
import { modulesOf } from '../corpus/amber/offers.ts';
import { Playback } from '../corpus/amber/playback.ts';
import type { Contents } from '../corpus/amber/resources.ts';
import type { Script } from '../corpus/amber/script.ts';
import { type Literal, Words } from '../corpus/amber/words.ts';
import { vetModule } from '../corpus/shader.ts';
import { validate } from './spirv-tools.ts';

/** Amber's own, for floats and for normalised channels. */
const RELATIVE_TOLERANCE = 1e-8;
const TEXEL_TOLERANCE = 0.002;

export interface Tried {
  readonly place: string;
  /** Undefined if it is met. */
  readonly fault: string | undefined;
}

const ORDERS: Readonly<Record<string, (a: Literal, b: Literal) => boolean>> = {
  LT: (a, b) => a < b,
  LE: (a, b) => a <= b,
  GT: (a, b) => a > b,
  GE: (a, b) => a >= b,
};

function faultOfNumbers({ type }: AmberBuffer, bytes: Uint8Array, claim: string): string | undefined {
  const [, start, slack, percent, comparator, list] =
    /^IDX (\d+) (?:TOLERANCE ([\d.e+-]+) ?(%?).*? )?(EQ|NE|[LG][TE]) (.*)$/.exec(claim) ?? [];
  if (!list) return `not a claim about numbers: ${claim}`;
  const words = new Words('', list);
  for (let at = 0; words.hasMore(); at++) {
    const index = at % type.numbers.length;
    const { scalar } = type.numbers[index];
    const stated = storedAs(scalar, words.literal());
    const wanted = scalar.isFloat && scalar.width < 64 ? Math.fround(Number(stated)) : stated;
    const actual = elementAt(bytes, type, Number(start) + Math.floor(at / type.numbers.length) * type.size)[index];
    const scale = Math.abs(Number(wanted));
    const tolerance = slack
      ? Number(slack) * (percent ? scale / 100 : 1)
      : scalar.isFloat
        ? RELATIVE_TOLERANCE * scale
        : 0;
    const isEqual =
      `${actual}` === `${wanted}` || (tolerance > 0 && Math.abs(Number(actual) - Number(wanted)) <= tolerance);
    if (!(ORDERS[comparator]?.(actual, wanted) ?? isEqual === (comparator === 'EQ')))
      return `number ${at} is ${actual}, not ${comparator} ${wanted}`;
  }
  return undefined;
}

function faultOfPixels({ type, size }: AmberBuffer, bytes: Uint8Array, claim: string): string | undefined {
  const [, ...parts] = /^IDX (\d+) (\d+) SIZE (\d+) (\d+) EQ_RGBA? ([\d ]+)$/.exec(claim) ?? [];
  const { format } = type;
  if (parts.length === 0 || !size || format?.meaning !== 'UNORM') return `not a claim that is understood: ${claim}`;
  const [left, top, width, height, ...wanted] = parts.join(' ').split(' ').map(Number);
  const [read, channels] = [channelReader(bytes, type, format), channelsOf(format).slice(0, wanted.length)];
  if (left + width > size[0] || top + height > size[1]) return 'the rectangle is not within the image';
  for (let y = top; y < top + height; y++)
    for (let x = left; x < left + width; x++) {
      const texel = read((y * size[0] + x) * type.size);
      const actual = channels.map((channel, at) => Number(texel[at]) / (2 ** channel.width - 1));
      if (actual.some((value, at) => Math.abs(value - wanted[at] / 255) > TEXEL_TOLERANCE))
        return `the texel at ${x}, ${y} is ${texel.join(' ')}, not ${wanted.join(' ')}`;
    }
  return undefined;
}

function faultOf({ buffers }: Script, contents: Contents, name: string, claim: readonly string[]): string | undefined {
  const [buffer, other] = [name, claim[1]].map((one) => buffers.get(one));
  const bytes = buffer && contents.get(buffer);
  if (!bytes) return `the content of ${name} is not known`;
  if (claim.includes('SIZE')) return faultOfPixels(buffer, bytes, claim.join(' '));
  if (claim[0] !== 'EQ_BUFFER') return faultOfNumbers(buffer, bytes, claim.join(' '));
  return Buffer.from(bytes).equals((other && contents.get(other)) ?? Buffer.of())
    ? undefined
    : `it differs from ${claim[1]}`;
}

export function tryExpectations(script: Script): Tried[] {
  const vet = (words: Uint32Array): void => vetModule(words, {}, validate);
  const playback = new Playback(script, modulesOf(script, { targetEnv: undefined, vet }));
  return script.commands.flatMap((command) => {
    playback.perform(command);
    if (command.kind !== 'expect') return [];
    const fault = faultOf(script, playback.settled(), command.buffer, command.claim);
    const doubt = playback.doubtAbout(script.buffers.get(command.buffer));
    return { place: command.place, fault: fault && (doubt ?? fault) };
  });
}
