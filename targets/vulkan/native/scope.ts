import koffi from 'koffi';
import type { PipelineKind } from '../stages.ts';
import { chained, type FunctionName, type Handle, type ObjectName, Unsupported } from './api.ts';
import { BUFFER_USAGE, MEMORY } from './constants.ts';
import type { Device } from './device.ts';
import type { Maker } from './pipeline.ts';
import { type Members, structure } from './structures.ts';

const ALLOCATE_DEVICE_ADDRESS = 0x2;

/** A buffer that the host can read and write. */
export interface Staging {
  readonly buffer: Handle;
  readonly bytes: Buffer;
}

/** Owns the Vulkan objects of one job. */
export class Scope implements Maker<Handle> {
  private readonly owned: (readonly [destroy: FunctionName, Handle])[] = [];

  constructor(readonly device: Device) {}

  /** Calls a function whose first parameter is the device. */
  call(name: FunctionName, ...parameters: unknown[]): void {
    this.device.api.call(name, this.device.handle, ...parameters);
  }

  obtain(name: FunctionName, ...parameters: unknown[]): Handle {
    return this.device.api.obtain(name, this.device.handle, ...parameters);
  }

  own(destroy: FunctionName, handle: Handle): Handle {
    this.owned.push([destroy, handle]);
    return handle;
  }

  create(name: ObjectName, members: Members): Handle {
    return this.own(`Destroy${name}`, this.obtain(`Create${name}`, structure(`${name}CreateInfo`, members), null));
  }

  createPipeline(kind: PipelineKind, info: Members): Handle {
    const handle =
      kind === 'RayTracing'
        ? this.obtain('CreateRayTracingPipelinesKHR', null, null, 1, info, null)
        : this.obtain(`Create${kind}Pipelines`, null, 1, info, null);
    return this.own('DestroyPipeline', handle);
  }

  /** Gives a buffer or an image memory of its own. Only memory for the host must have the properties. */
  allocate(kind: 'Buffer' | 'Image', object: Handle, properties: number, isAddressed = false): Handle {
    const { api, handle, memoryTypes } = this.device;
    const needs = api.query(`Get${kind}MemoryRequirements`, 24, handle, object);
    const find = (wanted: number): number =>
      memoryTypes.findIndex((flags, type) => (needs.readUInt32LE(16) >>> type) & 1 && (flags & wanted) === wanted);
    const memoryTypeIndex = find(properties) < 0 && properties === MEMORY.deviceLocal ? find(0) : find(properties);
    if (memoryTypeIndex < 0) throw new Unsupported('the device has no suitable memory');
    const info = structure('MemoryAllocateInfo', {
      pNext: isAddressed ? chained('MemoryAllocateFlagsInfo', { flags: ALLOCATE_DEVICE_ADDRESS }) : null,
      allocationSize: needs.readBigUInt64LE(0),
      memoryTypeIndex,
    });
    const memory = this.own('FreeMemory', this.obtain('AllocateMemory', info, null));
    this.call(`Bind${kind}Memory`, object, memory, 0);
    return memory;
  }

  staging(size: number): Staging {
    const buffer = this.create('Buffer', { size, usage: BUFFER_USAGE.transfer });
    const memory = this.allocate('Buffer', buffer, MEMORY.hostVisibleAndCoherent);
    return { buffer, bytes: Buffer.from(koffi.view(this.obtain('MapMemory', memory, 0, size, 0), size)) };
  }

  destroy(): void {
    for (const [destroy, handle] of this.owned.toReversed()) this.call(destroy, handle, null);
  }
}
