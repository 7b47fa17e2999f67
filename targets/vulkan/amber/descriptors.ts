// A job's descriptors in AmberScript. One that has no input gets a blank, as Amber derives the layout from them.

import type { ExpectedNumber } from '../../../interpreter/expectation.ts';
import { type Binding, type SamplerInput, sameBinding } from '../../../interpreter/inputs.ts';
import type { BufferDescriptor, Descriptor, ImageDescriptor } from '../../../interpreter/interface.ts';
import { SCALARS } from '../../../interpreter/machine/scalars.ts';
import { resourceName } from '../../../interpreter/outputs.ts';
import { AXES, isPacked, texelLayoutOf } from '../../../interpreter/texel-formats.ts';
import { floatControl } from '../features.ts';
import type { Job, Work } from '../job.ts';
import { dataOf, expectNumbers, expectPackedTexels, expectTexels, formatName, texelsOf } from './buffers.ts';
import { startOfLevel } from './levels.ts';

/** Lines for the three parts of a script. */
export interface Parts {
  readonly declarations: string[];
  readonly pipeline: string[];
  /** In groups, as there may be more than a call takes as arguments. */
  readonly checks: string[][];
}

const nameOf = (prefix: string, { set, binding, element }: Binding): string =>
  `${prefix}_${set}_${binding}${element > 0 ? `_${element}` : ''}`;

function addSampler(parts: Parts, place: Binding, input: SamplerInput | undefined): string {
  const { filter = 'nearest', address = 'repeat', compares = false } = input ?? {};
  const name = nameOf('sampler', place);
  const modes = ['U', 'V', 'W'].map((axis) => `ADDRESS_MODE_${axis} ${address.replaceAll('-', '_')}`);
  const comparison = compares ? ' COMPARE on COMPARE_OP less_or_equal' : '';
  // Amber would stop at the second mip level.
  const settings = [`MAG_FILTER ${filter} MIN_FILTER ${filter}`, ...modes, 'MAX_LOD 1000.0'];
  parts.declarations.push(`SAMPLER ${name} ${settings.join(' ')}${comparison}`);
  return name;
}

function addBuffer(
  parts: Parts,
  { size, stride }: BufferDescriptor,
  place: Binding,
  { work, requirements }: Job,
  expected: readonly ExpectedNumber[],
): string {
  const name = nameOf('buffer', place);
  const bytes = work?.buffers.find((input) => sameBinding(input, place))?.bytes ?? new Uint8Array(size + stride);
  const widths = expected.map(({ type }) => SCALARS[type].width);
  const unit =
    ([32, 16] as const).find((bits) => (bytes.length * 8) % bits === 0 && widths.every((width) => width >= bits)) ?? 8;
  const { declarations, checks } = expectNumbers(name, unit, expected, (width) =>
    requirements.features.includes(floatControl('SignedZeroInfNanPreserve', width)),
  );
  parts.declarations.push(`BUFFER ${name} DATA_TYPE uint${unit} ${dataOf(bytes, `u${unit}`)}`, ...declarations);
  parts.checks.push(checks);
  return name;
}

function addImage(
  parts: Parts,
  descriptor: ImageDescriptor,
  place: Binding,
  work: Work | undefined,
  expected: readonly ExpectedNumber[],
): string {
  const name = nameOf('image', place);
  const image = work?.images.find((input) => sameBinding(input, place));
  const { format, dimension, size, levels } = image ?? { ...descriptor, size: [1, 1, 1], levels: 1 };
  // A blank is never read, so a plain image may stand for a cube, an array or a multisampled one.
  const axes = AXES[dimension];
  const extent = ['WIDTH', 'HEIGHT', 'DEPTH'].slice(0, axes).map((axis, at) => `${axis} ${size[at]}`);
  const head =
    dimension === 'buffer'
      ? `BUFFER ${name} DATA_TYPE ${formatName(format)}`
      : `IMAGE ${name} FORMAT ${formatName(format)}${levels > 1 ? ` MIP_LEVELS ${levels}` : ''} DIM_${axes}D ${extent.join(' ')}`;
  const blank = dimension === 'buffer' ? 'SIZE 1 FILL 0' : 'FILL 0';
  parts.declarations.push(
    `${head} ${image ? texelsOf(image.bytes.subarray(0, startOfLevel(image, 1)), format) : blank}`,
  );
  parts.checks.push(
    image && isPacked(texelLayoutOf(format))
      ? expectPackedTexels(name, image, expected)
      : expectTexels(name, format, expected),
  );
  return name;
}

export function addDescriptor(
  parts: Parts,
  descriptor: Descriptor,
  job: Job,
  expectations: readonly ExpectedNumber[],
): void {
  const { work } = job;
  const { set, binding, count, kind } = descriptor;
  const places = Array.from({ length: count }, (_, element) => ({ set, binding, element }));
  const sampler = (place: Binding): string =>
    addSampler(
      parts,
      place,
      work?.samplers.find((input) => sameBinding(input, place)),
    );
  const names = places.map((place) => {
    const expected = expectations.filter(({ output }) => output === resourceName(place));
    if (descriptor.kind === 'sampler') return sampler(place);
    return 'format' in descriptor
      ? addImage(parts, descriptor, place, work, expected)
      : addBuffer(parts, descriptor, place, job, expected);
  });
  const what = `${kind === 'sampler' ? 'SAMPLER' : 'BUFFER'}${count > 1 ? '_ARRAY' : ''} ${names.join(' ')}`;
  const role = kind === 'sampler' ? '' : ` AS ${'size' in descriptor ? kind.split('-')[0] : kind.replaceAll('-', '_')}`;
  const combined = kind === 'combined-image-sampler' ? ` SAMPLER ${sampler(places[0])}` : '';
  parts.pipeline.push(`BIND ${what}${role}${combined} DESCRIPTOR_SET ${set} BINDING ${binding}`);
}
