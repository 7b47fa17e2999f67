// What of a job AmberScript cannot say. Only what is known to work is let through, as a script that differs would mislead.
import type { ExpectedNumber } from '../../../interpreter/expectation.ts';
import type { ImageInput, SamplerInput } from '../../../interpreter/inputs.ts';
import type { Descriptor } from '../../../interpreter/interface.ts';
import { numberAt, viewOf } from '../../../interpreter/machine/scalars.ts';
import { resourceName } from '../../../interpreter/outputs.ts';
import { isPacked, texelLayoutOf } from '../../../interpreter/texel-formats.ts';
import type { Job, Work } from '../job.ts';
import { canHaveLevels, filledFromFirstLevel } from './levels.ts';

/** The name is a bare word in the script, where anything else would be read as a number or as more commands. */
const PLAIN_WORD = /^(?!nan$)[a-z_][\w.$@-]*$/i;
const SMALLEST_NORMAL_HALF = 2 ** -14;

const firstOf = (obstacles: readonly (string | false | undefined)[]): string | undefined =>
  obstacles.find((obstacle) => typeof obstacle === 'string');

function obstacleInDescriptor(descriptor: Descriptor): string | undefined {
  if (descriptor.kind === 'input-attachment') return 'an input attachment';
  // Amber cannot enable the feature that they need.
  return 'format' in descriptor && descriptor.format.startsWith('r64') ? 'an image of 64-bit integers' : undefined;
}

function hasOddHalf({ format, bytes }: ImageInput): boolean {
  const { scalar } = texelLayoutOf(format);
  const view = viewOf(bytes);
  for (let at = 0; format.endsWith('16-sfloat') && at < bytes.length; at += 2) {
    const size = Math.abs(Number(numberAt(view, at, scalar)));
    if (!Number.isFinite(size) || (size > 0 && size < SMALLEST_NORMAL_HALF)) return true;
  }
  return false;
}

/** Amber reads a packed texel as one integer. */
function hasLooseTexel(image: ImageInput, expectations: readonly ExpectedNumber[]): boolean {
  const layout = texelLayoutOf(image.format);
  const expected = isPacked(layout) ? expectations.filter(({ output }) => output === resourceName(image)) : [];
  const texels = new Set(expected.map(({ offset }) => Math.floor(offset / layout.bytes)));
  return expected.length < texels.size * layout.channels || expected.some(({ tolerance }) => tolerance > 0);
}

function obstacleInImage(image: ImageInput, expectations: readonly ExpectedNumber[]): string | undefined {
  if (image.dimension === 'cube' || image.isArrayed) return 'a cube or arrayed image';
  if (!canHaveLevels(image)) return 'mip levels of an image that is not 2D, or too narrow to be halved';
  return firstOf([
    image.levels > 1 &&
      Buffer.compare(filledFromFirstLevel(image).bytes, image.bytes) !== 0 &&
      'mip levels with texels of their own',
    hasOddHalf(image) && 'a 16-bit texel that is subnormal or not finite',
    hasLooseTexel(image, expectations) && 'a packed texel whose channels are not all exact',
  ]);
}

/** Amber gives all of an array of combined image samplers the same sampler. */
function hasMixedSamplers({ kind, set, binding }: Descriptor, { samplers }: Work): boolean {
  const settingsOf = ({ filter, address }: SamplerInput): string => `${filter} ${address}`;
  const own = samplers.filter((sampler) => sampler.set === set && sampler.binding === binding);
  return kind === 'combined-image-sampler' && new Set(own.map(settingsOf)).size > 1;
}

/** In words that follow "it has". Undefined if a script can create the job's pipeline. */
export function obstacleInPipeline({ stage: own, shaders, descriptors }: Job): string | undefined {
  const stage = [own, ...shaders.map((shader) => shader.stage)].find((one) => one === 'task' || one === 'mesh');
  return firstOf([
    stage && `a ${stage} shader`,
    shaders.some(({ entryPoint }) => !PLAIN_WORD.test(entryPoint)) && 'an entry point whose name is no plain word',
    ...descriptors.map(obstacleInDescriptor),
  ]);
}

/** Likewise, if it can also give that pipeline the job's inputs and check its results. */
export function obstacleInWork(
  { descriptors, work }: Job,
  expectations: readonly ExpectedNumber[],
): string | undefined {
  if (!work) return undefined;
  return firstOf([
    work.addressed.length > 0 && 'a buffer address',
    descriptors.some((descriptor) => hasMixedSamplers(descriptor, work)) && 'an array of images whose samplers differ',
    ...work.images.map((image) => obstacleInImage(image, expectations)),
  ]);
}
