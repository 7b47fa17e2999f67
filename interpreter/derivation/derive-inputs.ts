import { InputError } from '../../files/input-error.ts';
import { Op } from '../../spirv/enums.generated.ts';
import {
  type Binding,
  type BufferInput,
  type Extent,
  type Inputs,
  invocationCount,
  type Memory,
  sameBinding,
} from '../inputs.ts';
import type { BufferDescriptor, Descriptor } from '../interface.ts';
import { unsupported } from '../machine/halt.ts';
import { blockLayoutOf, type Placement, placementsOf } from '../memory-map.ts';
import { addressedName, resourceName } from '../outputs.ts';
import { pushConstantLayouts } from '../reflect.ts';
import { Addresses, type Pointee } from '../reflection/addresses.ts';
import { Workload } from '../workload.ts';
import type { Brief } from './brief.ts';
import { ImageDerivation } from './derive-images.ts';
import { deriveStageInputs } from './derive-stage-inputs.ts';
import { expectAllUsed, overridden, truncated, writeNumber } from './overrides.ts';
import type { Dealer } from './styles.ts';
import { Uniforms } from './uniform-facts.ts';

/** A chain of physical pointers ends in null after this many buffers. */
const MAX_POINTER_DEPTH = 4;
const MAX_ADDRESSED = 64;
const MAX_DERIVED_BYTES = 2 ** 20;
const MIN_RUNTIME_LENGTH = 32;

class Derivation {
  readonly addressed: Memory[] = [];
  readonly runtimeLength: number;
  private readonly addresses: Addresses;

  constructor(
    private readonly brief: Brief,
    extent: Extent,
    private readonly dealer: Dealer,
  ) {
    this.addresses = new Addresses(brief.program);
    this.runtimeLength =
      dealer.style.length ??
      Math.max(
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
          this.dealer.turnTo({ source: 'buffer', block, path });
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

  private sizeFor(fixed: number, stride: number): number {
    if (fixed + stride > MAX_DERIVED_BYTES) unsupported('so large a buffer');
    const length = stride === 0 ? 0 : Math.min(this.runtimeLength, Math.floor(MAX_DERIVED_BYTES / stride));
    return Math.max(4, 4 * Math.ceil((fixed + length * stride) / 4));
  }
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
  const { entryPoint, descriptors, pushConstantSize } = brief.interface;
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
  const pictures = new ImageDerivation(brief, extent, dealer, derive.runtimeLength);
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
      (descriptor, binding) => pictures.image(descriptor, binding),
    ),
    samplers: each(
      descriptors.filter(({ kind }) => kind.endsWith('sampler')),
      (descriptor, binding) => pictures.sampler(descriptor, binding),
    ),
    ...deriveStageInputs(brief, extent, dealer),
  };
  expectAllUsed(overrides, inputs);
  return new Workload(brief.shader, program, brief.interface, inputs, uniforms.describe(brief.facts));
}
