// What of a job AmberScript cannot say. Only what is known to work is let through, as a script that differs would mislead.
import type { ImageInput } from '../../../interpreter/inputs.ts';
import type { Descriptor } from '../../../interpreter/interface.ts';
import { numberAt, viewOf } from '../../../interpreter/machine/scalars.ts';
import { texelLayoutOf } from '../../../interpreter/texel-formats.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { readModule } from '../../../spirv/read-module.ts';
import { type Job, stageOf } from '../job.ts';

const STAGES = ['compute', 'vertex', 'fragment'];
const PLAIN_KIND = /^(sampler|(uniform|storage)(-texel)?-buffer|(sampled|storage)-image|combined-image-sampler)$/;
const PLAIN_FORMAT = /^(r|rg|rgba|d)(8|16|32)-/;
/** The name is a bare word in the script, where anything else would be read as a number or as more commands. */
const PLAIN_WORD = /^(?!nan$)[a-z_][\w.$@-]*$/i;
const SMALLEST_NORMAL_HALF = 2 ** -14;

function obstacleInDescriptor(descriptor: Descriptor): string | undefined {
  if (!PLAIN_KIND.test(descriptor.kind)) return `a descriptor of the kind ${descriptor.kind}`;
  if (!('dimension' in descriptor)) return undefined;
  if (descriptor.dimension === 'cube' || descriptor.isArrayed) return 'a cube or arrayed image';
  return PLAIN_FORMAT.test(descriptor.format) ? undefined : `an image of ${descriptor.format}`;
}

function obstacleInImage({ format, size, bytes }: ImageInput): string | undefined {
  if (!PLAIN_FORMAT.test(format)) return `an image of ${format}`;
  const { scalar, bytes: texelBytes } = texelLayoutOf(format);
  if (bytes.length !== size[0] * size[1] * size[2] * texelBytes) return 'an image with several mip levels or samples';
  const view = viewOf(bytes);
  for (let at = 0; scalar.name === 'f16' && at < bytes.length; at += 2) {
    const size = Math.abs(Number(numberAt(view, at, scalar)));
    if (!Number.isFinite(size) || (size > 0 && size < SMALLEST_NORMAL_HALF))
      return 'a 16-bit texel that is subnormal or not finite';
  }
  return undefined;
}

const hasMultisampledImage = (module: Module): boolean =>
  module.withOpcode(Op.TypeImage).some(({ operands: [, , , , isMultisampled] }) => isMultisampled === 1);

/** In words that follow "it has". Undefined if a script can do just what the job does. */
export function obstacleIn(job: Job): string | undefined {
  const { shaders, descriptors, attributes, work } = job;
  const stage = [stageOf(job), ...shaders.map((shader) => shader.stage)].find((one) => !STAGES.includes(one));
  if (stage) return `a ${stage} shader`;
  const modules = shaders.map(({ words }) => readModule(words));
  return [
    shaders.some(({ entryPoint }) => !PLAIN_WORD.test(entryPoint)) && 'an entry point whose name is no plain word',
    ...descriptors.map(obstacleInDescriptor),
    modules.some(hasMultisampledImage) && 'a multisampled image',
    ...(work?.images.map(obstacleInImage) ?? []),
    attributes.some(({ type }) => !type.endsWith('32')) && 'an attribute of 64 bits',
    work && work.addressed.length > 0 && 'a buffer address',
    work?.primitive === 'point' && 'a point to cover its framebuffer',
  ].find((obstacle) => typeof obstacle === 'string');
}
