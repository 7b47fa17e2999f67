// What a pipeline binds, as the inputs of one of its shaders.
import type { MemoryOverride } from '../../interpreter/inputs-json.ts';
import type { BufferDescriptor } from '../../interpreter/interface.ts';
import { viewOf } from '../../interpreter/machine/scalars.ts';
import type { TestInputs } from '../test-inputs.ts';
import type { AmberBuffer } from './buffers.ts';
import { storedTexels } from './channels.ts';
import { addImage, levelsOf } from './images.ts';
import type { AmberSampler, Bound, Pipeline } from './pipelines.ts';

/** What each buffer holds at one point of a script. One that is absent holds what is not known. */
export type Contents = ReadonlyMap<AmberBuffer, Uint8Array>;

function dataOf(bytes: Uint8Array): MemoryOverride['data'] {
  const view = viewOf(bytes);
  const u32 = Array.from({ length: bytes.length >> 2 }, (_, at) => view.getUint32(4 * at, true));
  return [{ u32 }, { u8: [...bytes.subarray(4 * u32.length)] }];
}

function padded(bytes: Uint8Array, size: number): Uint8Array {
  const whole = new Uint8Array(Math.max(size, bytes.length));
  whole.set(bytes);
  return whole;
}

function addBuffer(test: TestInputs, bound: Bound, { size, stride }: BufferDescriptor, whole: Uint8Array): void {
  const { place, set, binding, element, start, end } = bound;
  const given = whole.subarray(start, end);
  const bytes = padded(given, size + stride);
  if (bytes.length > given.length)
    test.note(place, `the shader's block has ${bytes.length} bytes, so zeros follow these ${given.length}`);
  test.add(place, { buffers: [{ set, binding, element, size: bytes.length, data: dataOf(bytes) }] });
}

/** `levels` is the most that an image has which it may sample. */
function addSampler(
  test: TestInputs,
  { set, binding, element }: Bound,
  { place, settings }: AmberSampler,
  levels: number,
): void {
  const filter = settings.get('MAG_FILTER') ?? 'nearest';
  const mode = settings.get('ADDRESS_MODE_U') ?? 'repeat';
  const address = mode === 'repeat' ? mode : 'clamp-to-edge';
  const isKept =
    mode === address.replaceAll('-', '_') &&
    mode === (settings.get('ADDRESS_MODE_V') ?? 'repeat') &&
    filter === (settings.get('MIN_FILTER') ?? 'nearest') &&
    (settings.get('COMPARE') !== 'on' || settings.get('COMPARE_OP') === 'less_or_equal') &&
    (levels === 1 ||
      (Number(settings.get('MIN_LOD') ?? 0) <= 0 && Number(settings.get('MAX_LOD') ?? 1) >= levels - 1)) &&
    !settings.has('UNNORMALIZED_COORDS');
  if (!isKept) test.note(place, `the interpreter has no such sampler, and uses a plain ${filter} one with ${address}`);
  test.add(place, { samplers: [{ set, binding, element, filter: filter as 'nearest', address }] });
}

/** The content of a buffer that the shader reads, with a note where it is not known. */
export function contentOf(
  test: TestInputs,
  place: string,
  buffer: AmberBuffer,
  contents: Contents,
): Uint8Array | undefined {
  const bytes = contents.get(buffer);
  if (!bytes) test.note(place, `${buffer.name} is drawn to, has no data or is over 16 MiB, so its content is derived`);
  return bytes;
}

export function addResources(test: TestInputs, pipeline: Pipeline, contents: Contents): void {
  const { descriptors, pushConstantSize } = test.brief.interface;
  for (const [at, bound] of pipeline.bound.entries()) {
    const { place, buffer, sampler, set, binding, element } = bound;
    const descriptor = descriptors.find((one) => one.set === set && one.binding === binding && element < one.count);
    // It may be for another stage.
    if (!descriptor) continue;
    if (sampler && descriptor.kind.endsWith('sampler'))
      addSampler(test, bound, sampler, Math.max(...(buffer ? [bound] : pipeline.bound).map(levelsOf)));
    const bytes = buffer && contentOf(test, place, buffer, contents);
    if (buffer && 'format' in descriptor) addImage(test, bound, descriptor, bytes);
    if (!bytes || descriptor.kind === 'sampler') continue;
    if ('size' in descriptor) addBuffer(test, bound, descriptor, bytes);
    const overlaps = (other: Bound): boolean =>
      other.buffer === buffer && other.start < (bound.end ?? bytes.length) && bound.start < (other.end ?? bytes.length);
    if (pipeline.bound.slice(0, at).some((other) => overlaps(other) && (other.isWritable || bound.isWritable)))
      test.note(place, `${buffer.name} is bound twice, and each binding gets its own copy`);
  }
  const pushed = pushConstantSize > 0 ? pipeline.pushConstants : undefined;
  const bytes = pushed && contentOf(test, pushed.place, pushed, contents);
  if (bytes) test.add(pushed.place, { pushConstants: { data: dataOf(bytes.subarray(0, pushConstantSize)) } });
}

/** Puts what a run left in a resource back into the script's buffer. */
export function writeBack(
  { buffer, start }: Bound,
  isImage: boolean,
  before: Uint8Array,
  after: Uint8Array,
  into: Uint8Array,
): void {
  const { type, samples } = buffer as AmberBuffer;
  // Amber reads no multisampled image back.
  if (samples > 1) return;
  const [old, fresh] = [before, after].map((bytes) =>
    isImage && type.format ? storedTexels(bytes, type.format) : bytes,
  );
  // Another binding of the buffer may have written the other bytes.
  for (let at = 0; at < fresh.length; at++) if (fresh[at] !== old[at]) into[start + at] = fresh[at];
}
