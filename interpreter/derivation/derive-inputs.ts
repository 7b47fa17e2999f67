import { InputError } from '../../files/input-error.ts';
import { Op } from '../../spirv/enums.generated.ts';
import {
  type AttributeInput,
  type Binding,
  type BufferInput,
  type Extent,
  gridOf,
  type ImageInput,
  type Inputs,
  invocationCount,
  type Memory,
  type SamplerInput,
  sameBinding,
  type VaryingInput,
} from '../inputs.ts';
import { MAX_MEMORY_BYTES } from '../inputs-json.ts';
import type { BufferDescriptor, Descriptor, ImageDescriptor, StageSlot, TexelFormat } from '../interface.ts';
import { unsupported } from '../machine/halt.ts';
import { SCALARS } from '../machine/scalars.ts';
import { blockLayoutOf, type Placement, placementsOf } from '../memory-map.ts';
import { AXES } from '../operations/sampling.ts';
import { addressedName, resourceName } from '../outputs.ts';
import { pushConstantLayouts } from '../reflect.ts';
import { Addresses, type Pointee } from '../reflection/addresses.ts';
import { depthComparedIds } from '../reflection/descriptors.ts';
import { texelLayoutOf } from '../texel-formats.ts';
import { Workload } from '../workload.ts';
import type { Brief } from './brief.ts';
import { expectAllUsed, overridden, truncated, writeNumber } from './overrides.ts';
import type { Dealer } from './styles.ts';
import { Uniforms } from './uniform-facts.ts';

/** A chain of physical pointers ends in null after this many buffers. */
const MAX_POINTER_DEPTH = 4;
const MAX_ADDRESSED = 64;
const MAX_DERIVED_BYTES = 2 ** 20;
const MIN_RUNTIME_LENGTH = 32;
/** Odd, so that round coordinates do not fall between two texels. */
const MIN_IMAGE_SIZE = 9;

class Derivation {
  readonly addressed: Memory[] = [];
  private readonly runtimeLength: number;
  private readonly addresses: Addresses;

  constructor(
    private readonly brief: Brief,
    private readonly extent: Extent,
    private readonly dealer: Dealer,
  ) {
    this.addresses = new Addresses(brief.program);
    this.runtimeLength = Math.max(
      MIN_RUNTIME_LENGTH,
      dealer.style.room * Math.max(4, invocationCount(extent, brief.interface.workgroupSize)),
    );
  }

  memory(placements: readonly Placement[], size: number, depth = 0): Memory {
    const bytes = new Uint8Array(size);
    const addresses: { offset: number; target: number }[] = [];
    const isRepeated = placements.some(({ start }) => start > 0);
    for (const { layout: block, start } of placements) {
      const isArray = block.element !== undefined || isRepeated;
      for (const leaf of block.leavesWithin(size - start)) {
        const { layout, path } = leaf;
        const offset = start + leaf.offset;
        const previous = addresses.at(-1)?.offset ?? Number.NEGATIVE_INFINITY;
        if (offset > previous && offset < previous + 8) continue;
        const pointee = this.addresses.pointeeOf(block, leaf);
        // A file that lists the addressed buffers also says which integers lead to them.
        const isAddress = pointee && (!pointee.isInteger || (!this.brief.overrides.addressed && offset + 8 <= size));
        if (isAddress && depth < MAX_POINTER_DEPTH && this.addressed.length < MAX_ADDRESSED)
          addresses.push({ offset, target: this.addressedBuffer(pointee, depth) });
        else if (!isAddress && !layout.isPointer) {
          const isData = isArray || block.members[path[0]]?.opcode > Op.TypeMatrix;
          writeNumber(bytes, offset, layout.scalar, this.dealer.stored(layout.scalar, isData), '');
        }
      }
    }
    return { bytes, addresses };
  }

  private addressedBuffer(pointee: Pointee, depth: number): number {
    const { layout, stride } = pointee;
    const target = this.addressed.push({ bytes: new Uint8Array(), addresses: [] }) - 1;
    const repeats = stride > 0 && layout.tailStride === 0;
    const size =
      this.brief.overrides.addressed?.[target]?.size ??
      this.sizeFor(repeats ? 0 : layout.size, repeats ? stride : layout.tailStride);
    this.addressed[target] = this.memory(
      repeats ? placementsOf(pointee, size) : [{ layout, start: 0 }],
      size,
      depth + 1,
    );
    return target;
  }

  buffer(descriptor: BufferDescriptor, binding: Binding): BufferInput {
    const given = this.brief.overrides.buffers?.find((other) => sameBinding(other, binding));
    const least = descriptor.size + descriptor.stride;
    if (given?.size !== undefined && given.size < least)
      throw new InputError(`${resourceName(binding)}: the shader needs at least ${least} bytes`);
    const size = given?.size ?? this.sizeFor(descriptor.size, descriptor.stride);
    const placements =
      given && this.brief.isComplete ? [] : [{ layout: blockLayoutOf(this.brief.program, descriptor), start: 0 }];
    return { ...binding, kind: descriptor.kind, ...this.memory(placements, size) };
  }

  image({ kind, dimension, isArrayed, format: usual }: ImageDescriptor, binding: Binding): ImageInput {
    const what = resourceName(binding);
    const given = this.brief.overrides.images?.find((other) => sameBinding(other, binding));
    const format = (given?.format as TexelFormat | undefined) ?? usual;
    const { scalar, isNormalised, bytes: texelBytes } = texelLayoutOf(format);
    const grid = gridOf(this.extent, this.brief.interface.workgroupSize);
    const derived =
      AXES[dimension] === 1
        ? [this.runtimeLength]
        : grid.map((count, axis) => Math.max(axis < 2 ? MIN_IMAGE_SIZE : 3, count | 1));
    if (dimension === 'cube') derived.fill(MIN_IMAGE_SIZE);
    const [width, height = 1, depth = 1] =
      given?.size ?? derived.slice(0, AXES[dimension]).map((count) => Math.min(4096, count | 1));
    const faces = dimension === 'cube' ? 6 : 1;
    const layers = given?.layers ?? faces * (isArrayed ? 3 : 1);
    const isShaped =
      [width, height, depth].every((count, axis) => axis < AXES[dimension] || count === 1) &&
      (faces === 1 || width === height);
    if (!isShaped || (isArrayed ? layers % faces !== 0 : layers !== faces))
      throw new InputError(`${what}: a ${dimension} image cannot have this size or these layers`);
    const meaning = (of: TexelFormat) => /[us]int$/.exec(of)?.[0];
    if (meaning(format) !== meaning(usual)) throw new InputError(`${what}: the shader needs a format like ${usual}`);
    const size = width * height * depth * layers * texelBytes;
    if (size > MAX_MEMORY_BYTES && given)
      throw new InputError(`${what}: the image is larger than ${MAX_MEMORY_BYTES} bytes`);
    if (size > MAX_MEMORY_BYTES) unsupported('so large an image');
    const bytes = new Uint8Array(size);
    const step = scalar.width / 8;
    if (given?.texels && given.texels.length !== size / step)
      throw new InputError(`${what}: the image has ${size / step} numbers, not ${given.texels.length}`);
    for (let at = 0; at < size / step; at++) {
      const drawn = this.dealer.texel(scalar, isNormalised);
      writeNumber(bytes, at * step, scalar, given?.texels?.[at] ?? drawn, what);
    }
    return { ...binding, kind, dimension, isArrayed, format, size: [width, height, depth], layers, bytes };
  }

  sampler(descriptor: Descriptor, binding: Binding): SamplerInput {
    const given = this.brief.overrides.samplers?.find((other) => sameBinding(other, binding));
    const compares = depthComparedIds(this.brief.program.module).has(descriptor.variable);
    return {
      ...binding,
      filter: given?.filter ?? 'nearest',
      address: given?.address ?? (binding.binding % 2 ? 'repeat' : 'clamp-to-edge'),
      compares,
    };
  }

  varying(slot: StageSlot): VaryingInput {
    const { location, component, type, count } = slot;
    const { dealer } = this;
    const given = this.brief.overrides.varyings?.find(
      (other) => other.location === location && other.component === component,
    );
    const zeros = new Array<number>(count).fill(0);
    const isFlat = slot.isFlat || !SCALARS[type].isFloat;
    if (given) {
      const { base, dx = zeros, dy = zeros } = given;
      expectComponents(slot, [base, dx, dy]);
      if (isFlat && [...dx, ...dy].some(Boolean))
        throw new InputError(`location ${location} is flat, and has no dx or dy`);
      return { location, component, type, base, dx, dy };
    }
    if (isFlat)
      return {
        location,
        component,
        type,
        base: zeros.map(() => dealer.next(SCALARS[type], false)),
        dx: zeros,
        dy: zeros,
      };
    return { location, component, type, ...dealer.plane(count) };
  }

  attribute(slot: StageSlot): AttributeInput {
    const { location, component, type, count } = slot;
    const given = this.brief.overrides.attributes?.find(
      (other) => other.location === location && other.component === component,
    );
    expectComponents(slot, given?.values ?? []);
    const values = Array.from(
      { length: this.extent.vertexCount },
      (_, vertex) =>
        given?.values[vertex % given.values.length] ??
        Array.from({ length: count }, () => this.dealer.next(SCALARS[type], false)),
    );
    return { location, component, type, values };
  }

  private sizeFor(fixed: number, stride: number): number {
    if (fixed + stride > MAX_DERIVED_BYTES) unsupported('so large a buffer');
    const length = stride === 0 ? 0 : Math.min(this.runtimeLength, Math.floor(MAX_DERIVED_BYTES / stride));
    return Math.max(4, 4 * Math.ceil((fixed + length * stride) / 4));
  }
}

function expectComponents({ location, count, type }: StageSlot, lists: readonly (readonly number[])[]): void {
  if (lists.some(({ length }) => length !== count))
    throw new InputError(`location ${location} has ${count} components`);
  const misfit = SCALARS[type].isFloat ? undefined : lists.flat().find((value) => !Number.isInteger(value));
  if (misfit !== undefined) throw new InputError(`location ${location}: ${misfit} is no ${type}`);
}

function each<D extends Descriptor, T>(descriptors: readonly D[], make: (descriptor: D, binding: Binding) => T): T[] {
  return descriptors.flatMap((descriptor) => {
    const { set, binding, count } = descriptor;
    return Array.from({ length: count }, (_, element) => make(descriptor, { set, binding, element }));
  });
}

/** Inputs that agree with the facts and then with the overrides, and the facts that hold for them. */
export function deriveInputs(brief: Brief, extent: Extent, dealer: Dealer): Workload {
  const { program, overrides, specConstants } = brief;
  const { stage, entryPoint, descriptors, pushConstantSize, inputs: slots } = brief.interface;
  const derive = new Derivation(brief, extent, dealer);
  const buffers = each(
    descriptors.filter((descriptor) => 'size' in descriptor),
    (descriptor, binding) => derive.buffer(descriptor, binding),
  );
  const pushConstants = derive.memory(
    brief.isComplete ? [] : pushConstantLayouts(program).map((layout) => ({ layout, start: 0 })),
    pushConstantSize,
  );
  const { addressed } = derive;
  for (const { size = 4 } of overrides.addressed?.slice(addressed.length) ?? [])
    addressed.push(derive.memory([], size));
  const uniforms = new Uniforms(program, brief.interface, buffers);
  uniforms.obey(brief.facts);
  const inputs: Inputs = {
    ...extent,
    entryPoint,
    specConstants,
    buffers: buffers.map((buffer) => {
      const given = overrides.buffers?.find((other) => sameBinding(other, buffer));
      return { ...buffer, ...overridden(buffer, given, resourceName(buffer)) };
    }),
    addressed: addressed.map((memory, at) => overridden(memory, overrides.addressed?.[at], addressedName(at))),
    pushConstants: brief.isComplete
      ? truncated(overrides.pushConstants, pushConstantSize)
      : overridden(pushConstants, overrides.pushConstants, 'push constants'),
    images: each(
      descriptors.filter((descriptor) => 'format' in descriptor),
      (descriptor, binding) => derive.image(descriptor, binding),
    ),
    samplers: each(
      descriptors.filter(({ kind }) => kind.endsWith('sampler')),
      (descriptor, binding) => derive.sampler(descriptor, binding),
    ),
    varyings: stage === 'fragment' ? slots.map((slot) => derive.varying(slot)) : [],
    attributes: stage === 'vertex' ? slots.map((slot) => derive.attribute(slot)) : [],
  };
  expectAllUsed(overrides, inputs);
  return new Workload(brief.shader, program, brief.interface, inputs, uniforms.describe(brief.facts));
}
