// Makes the resources that a job's inputs describe, and the descriptor sets that hold them.
import {
  type Binding,
  type ImageInput,
  type Memory,
  type SamplerInput,
  sameBinding,
} from '../../../interpreter/inputs.ts';
import type { Descriptor } from '../../../interpreter/interface.ts';
import { addressedName, resourceName } from '../../../interpreter/outputs.ts';
import type { PipelineJob, Work } from '../job.ts';
import type { Handle } from './api.ts';
import { BUFFER_USAGE, DESCRIPTOR_TYPES, FORMAT_FEATURES, formatNumber, GENERAL_LAYOUT } from './constants.ts';
import { createBuffer, createImage, type DeviceBuffer, type Resource } from './resources.ts';
import type { Scope } from './scope.ts';
import { type Members, structure } from './structures.ts';

const LESS_OR_EQUAL = 3;
/** VK_LOD_CLAMP_NONE. */
const ANY_LEVEL = 1000;
const ADDRESS_MODES = { repeat: 0, 'clamp-to-edge': 2 };

export class Bindings {
  readonly sets: readonly Handle[];
  readonly pushConstants: Buffer;
  /** All that must be uploaded. */
  readonly resources: Resource[] = [];
  /** Those that are outputs, by name. */
  readonly results = new Map<string, Resource>();
  /** Those of images, by name. */
  readonly views = new Map<string, Handle>();
  private readonly addresses: readonly bigint[];
  private readonly pointing: (readonly [Memory, Buffer])[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly job: PipelineJob,
    private readonly work: Work,
    setLayouts: readonly Handle[],
  ) {
    this.sets = this.allocateSets(job, setLayouts);
    this.addresses = work.addressed.map((memory, index) => {
      const { buffer } = this.addBuffer(
        memory,
        BUFFER_USAGE['storage-buffer'] | BUFFER_USAGE.address,
        addressedName(index),
      );
      return scope.device.addressOf(buffer);
    });
    for (const input of work.buffers) {
      const name = input.kind === 'storage-buffer' ? resourceName(input) : undefined;
      const { buffer, size } = this.addBuffer(input, BUFFER_USAGE[input.kind], name);
      this.write(input, input.kind, { pBufferInfo: { buffer, range: size } });
    }
    const alone = work.samplers.filter((sampler) => !work.images.some((image) => sameBinding(image, sampler)));
    for (const input of alone) this.write(input, 'sampler', { pImageInfo: { sampler: this.createSampler(input) } });
    for (const input of work.images) {
      if (input.dimension === 'buffer') this.addTexelBuffer(input);
      else this.addImage(input, alone);
    }
    this.pushConstants = Buffer.alloc(job.pushConstantSize);
    this.pushConstants.set(work.pushConstants.bytes.subarray(0, job.pushConstantSize));
    if (job.pushConstantSize > 0) this.pointing.push([work.pushConstants, this.pushConstants]);
    for (const [{ addresses }, bytes] of this.pointing)
      for (const { offset, target } of addresses) bytes.writeBigUInt64LE(this.addresses[target], offset);
  }

  /** Puts the inputs' own bytes back over the addresses that are still in place, which differ from run to run. */
  hideAddresses(): void {
    for (const [memory, bytes] of this.pointing)
      for (const { offset, target } of memory.addresses)
        if (bytes.readBigUInt64LE(offset) === this.addresses[target])
          bytes.set(memory.bytes.subarray(offset, offset + 8), offset);
  }

  private allocateSets({ descriptors }: PipelineJob, setLayouts: readonly Handle[]): Handle[] {
    if (descriptors.length === 0) return [];
    const pPoolSizes = descriptors.map(({ kind, count }) => ({ type: DESCRIPTOR_TYPES[kind], descriptorCount: count }));
    const descriptorPool = this.scope.create('DescriptorPool', {
      maxSets: setLayouts.length,
      poolSizeCount: pPoolSizes.length,
      pPoolSizes,
    });
    return setLayouts.map((layout) => {
      const members = { descriptorPool, descriptorSetCount: 1, pSetLayouts: [layout] };
      return this.scope.obtain('AllocateDescriptorSets', structure('DescriptorSetAllocateInfo', members));
    });
  }

  private write({ set, binding, element }: Binding, kind: Descriptor['kind'], content: Members): void {
    const place = { dstSet: this.sets[set], dstBinding: binding, dstArrayElement: element, descriptorCount: 1 };
    const write = structure('WriteDescriptorSet', { ...place, descriptorType: DESCRIPTOR_TYPES[kind], ...content });
    this.scope.call('UpdateDescriptorSets', 1, write, 0, null);
  }

  private add(resource: Resource, resultName: string | undefined): void {
    this.resources.push(resource);
    if (resultName) this.results.set(resultName, resource);
  }

  private addBuffer(memory: Memory, usage: number, resultName: string | undefined): DeviceBuffer {
    const buffer = createBuffer(this.scope, memory.bytes, usage);
    this.add(buffer, resultName);
    this.pointing.push([memory, buffer.staging.bytes]);
    return buffer;
  }

  private addTexelBuffer(input: ImageInput): void {
    const isStorage = input.kind === 'storage-texel-buffer';
    const features = isStorage ? FORMAT_FEATURES.storageTexels : FORMAT_FEATURES.uniformTexels;
    this.scope.device.requireFormat(input.format, 'buffer', features, `a ${input.kind}`);
    const hasAtomics = this.job.requirements.features.some((name) => name.startsWith('shaderImageFloat32'));
    if (isStorage && hasAtomics && input.format === 'r32-sfloat')
      this.scope.device.requireFormat(input.format, 'buffer', FORMAT_FEATURES.texelAtomics, 'atomics on texels');
    const usage = BUFFER_USAGE[isStorage ? 'storage-texel-buffer' : 'uniform-texel-buffer'];
    const { buffer, size } = this.addBuffer(
      { ...input, addresses: [] },
      usage,
      isStorage ? resourceName(input) : undefined,
    );
    const view = this.scope.create('BufferView', { buffer, format: formatNumber(input.format), range: size });
    this.write(input, input.kind, { pTexelBufferView: [view] });
  }

  private addImage(input: ImageInput, separateSamplers: readonly SamplerInput[]): void {
    const purpose =
      input.kind === 'storage-image' ? 'storage' : input.kind === 'input-attachment' ? 'input' : 'sampled';
    const own = this.work.samplers.find((sampler) => sameBinding(sampler, input));
    const mayBeFiltered = (own ? [own] : separateSamplers).some(
      ({ filter, compares }) => filter === 'linear' && !compares,
    );
    if (mayBeFiltered && purpose === 'sampled' && !input.format.endsWith('int'))
      this.scope.device.requireFormat(input.format, 'image', FORMAT_FEATURES.linearFilter, 'linear filtering');
    const image = createImage(this.scope, input, purpose);
    this.add(image, purpose === 'storage' ? resourceName(input) : undefined);
    this.views.set(resourceName(input), image.view);
    const pImageInfo = { sampler: own && this.createSampler(own), imageView: image.view, imageLayout: GENERAL_LAYOUT };
    this.write(input, input.kind, { pImageInfo });
  }

  private createSampler({ filter, address, compares }: SamplerInput): Handle {
    if (compares) this.scope.device.require({ features: ['mutableComparisonSamplers'], limits: {} });
    return this.scope.create('Sampler', {
      magFilter: Number(filter === 'linear'),
      minFilter: Number(filter === 'linear'),
      addressModes: Array(3).fill(ADDRESS_MODES[address]),
      compareEnable: Number(compares),
      compareOp: LESS_OR_EQUAL,
      maxLod: ANY_LEVEL,
    });
  }
}
