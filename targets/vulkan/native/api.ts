// Calls into the Vulkan loader.
import koffi from 'koffi';
import { type Members, membersOfStructure, STRUCTURES, type StructureName, structure } from './structures.ts';

/** A type of structures.ts, as koffi names it. */
function nativeType(type: string): string {
  return type.replace(/^[A-Z]/, 'Vk$&').replace(/^\*/, 'void*');
}

for (const name of Object.keys(STRUCTURES) as StructureName[]) {
  const members = membersOfStructure(name).map(([member, type]) => [member, nativeType(type)]);
  koffi.struct(nativeType(name), Object.fromEntries(members));
}

/** For a `pNext`, whose type koffi cannot know. */
export function chained(name: StructureName, members: Members): unknown {
  return koffi.as(structure(name, members), nativeType(`${name}*`));
}

export type Handle = bigint;

/** Parameter types as in structures.ts, with `u` for 32 bits and `out` for a place to put a handle. */
const RETURNING_RESULT = {
  CreateInstance: 'InstanceCreateInfo* * out',
  EnumerateInstanceExtensionProperties: '* * *',
  EnumeratePhysicalDevices: '* * *',
  EnumerateDeviceLayerProperties: '* * *',
  EnumerateDeviceExtensionProperties: '* * * *',
  GetPhysicalDeviceImageFormatProperties: '* u u u u u *',
  CreateDevice: '* DeviceCreateInfo* * out',
  AllocateMemory: '* MemoryAllocateInfo* * out',
  MapMemory: '* * uint64 uint64 u out',
  BindBufferMemory: '* * * uint64',
  BindImageMemory: '* * * uint64',
  CreateComputePipelines: '* * u ComputePipelineCreateInfo* * out',
  CreateGraphicsPipelines: '* * u GraphicsPipelineCreateInfo* * out',
  AllocateDescriptorSets: '* DescriptorSetAllocateInfo* out',
  AllocateCommandBuffers: '* CommandBufferAllocateInfo* out',
  BeginCommandBuffer: '* CommandBufferBeginInfo*',
  EndCommandBuffer: '*',
  QueueSubmit: '* u SubmitInfo* *',
  QueueWaitIdle: '*',
};

const OF_EXTENSIONS = {
  CreateDebugReportCallbackEXT: '* DebugReportCallbackCreateInfoEXT* * out',
  CreateRayTracingPipelinesKHR: '* * * u RayTracingPipelineCreateInfoKHR* * out',
  CmdDrawMeshTasksEXT: '* u u u',
};

const RETURNING_NOTHING = {
  GetPhysicalDeviceProperties2: '* *',
  GetPhysicalDeviceFeatures2: '* *',
  GetPhysicalDeviceMemoryProperties: '* *',
  GetPhysicalDeviceQueueFamilyProperties: '* * *',
  GetPhysicalDeviceFormatProperties: '* u *',
  GetDeviceQueue: '* u u out',
  GetBufferMemoryRequirements: '* * *',
  GetImageMemoryRequirements: '* * *',
  FreeMemory: '* * *',
  DestroyPipeline: '* * *',
  UpdateDescriptorSets: '* u WriteDescriptorSet* u *',
  CmdPipelineBarrier: '* u u u u MemoryBarrier* u * u ImageMemoryBarrier*',
  CmdCopyBuffer: '* * * u BufferCopy*',
  CmdCopyBufferToImage: '* * * u u BufferImageCopy*',
  CmdCopyImageToBuffer: '* * u * u BufferImageCopy*',
  CmdBindPipeline: '* u *',
  CmdBindDescriptorSets: '* u * u u ** u *',
  CmdBindVertexBuffers: '* u u ** uint64*',
  CmdPushConstants: '* * u u u *',
  CmdBeginRenderPass: '* RenderPassBeginInfo* u',
  CmdEndRenderPass: '*',
  CmdDispatch: '* u u u',
  CmdDraw: '* u u u u',
};

/** Those made by vkCreateNAME from a VkNAMECreateInfo, and ended by vkDestroyNAME. */
const OBJECTS = [
  'Buffer',
  'BufferView',
  'Image',
  'ImageView',
  'Sampler',
  'ShaderModule',
  'DescriptorSetLayout',
  'DescriptorPool',
  'PipelineLayout',
  'RenderPass',
  'Framebuffer',
  'CommandPool',
] as const;

export type ObjectName = (typeof OBJECTS)[number];
export type FunctionName =
  | keyof typeof RETURNING_RESULT
  | keyof typeof OF_EXTENSIONS
  | keyof typeof RETURNING_NOTHING
  | `${'Create' | 'Destroy'}${ObjectName}`;

const ERRORS: Readonly<Record<number, string>> = {
  [-1]: 'OUT_OF_HOST_MEMORY',
  [-2]: 'OUT_OF_DEVICE_MEMORY',
  [-3]: 'INITIALIZATION_FAILED',
  [-4]: 'DEVICE_LOST',
  [-7]: 'EXTENSION_NOT_PRESENT',
  [-8]: 'FEATURE_NOT_PRESENT',
  [-9]: 'INCOMPATIBLE_DRIVER',
  [-11]: 'FORMAT_NOT_SUPPORTED',
  [-13]: 'UNKNOWN',
  [-1000012000]: 'INVALID_SHADER_NV',
};

export class FailedCall extends Error {
  constructor(
    name: FunctionName,
    readonly result: number,
  ) {
    super(`vk${name} returned ${result in ERRORS ? `VK_ERROR_${ERRORS[result]}` : result}`);
  }
}

/** The device lacks something that a job needs. */
export class Unsupported extends Error {}

export function isLoadable(library: string): boolean {
  try {
    koffi.load(library);
    return true;
  } catch {
    return false;
  }
}

type NativeFunction = (...parameters: unknown[]) => unknown;

function parametersOf(types: string): (string | ReturnType<typeof koffi.out>)[] {
  return types
    .split(' ')
    .map((type) => (type === 'out' ? koffi.out('void**') : nativeType(type === 'u' ? 'uint32' : type)));
}

export class Api {
  private readonly library: ReturnType<typeof koffi.load>;
  private readonly functions = new Map<string, NativeFunction>();

  constructor(loader: string) {
    this.library = koffi.load(loader);
    for (const [name, types] of Object.entries(RETURNING_RESULT)) this.bind(name, 'int', types);
    for (const [name, types] of Object.entries(RETURNING_NOTHING)) this.bind(name, 'void', types);
    for (const name of OBJECTS) {
      this.bind(`Create${name}`, 'int', `* ${name}CreateInfo* * out`);
      this.bind(`Destroy${name}`, 'void', '* * *');
    }
  }

  private bind(name: string, result: string, types: string): void {
    this.functions.set(name, this.library.func(`vk${name}`, result, parametersOf(types)));
  }

  /** Makes a function of an extension callable, which the loader does not export. */
  bindExtension(name: keyof typeof OF_EXTENSIONS, owner: 'Instance' | 'Device', handle: Handle): void {
    const address = this.library.func(`void* vkGet${owner}ProcAddr(void*, str)`)(handle, `vk${name}`);
    const prototype = koffi.proto(name.startsWith('Cmd') ? 'void' : 'int', parametersOf(OF_EXTENSIONS[name]));
    this.functions.set(name, (...parameters) => koffi.call(address, prototype, ...parameters));
  }

  /** Throws a `FailedCall` for an error code. */
  call(name: FunctionName, ...parameters: unknown[]): void {
    const result = this.functions.get(name)?.(...parameters);
    if (typeof result === 'number' && result < 0) throw new FailedCall(name, result);
  }

  /** For a function whose last parameter takes a handle. */
  obtain(name: FunctionName, ...parameters: unknown[]): Handle {
    const place = [0n];
    this.call(name, ...parameters, place);
    return place[0];
  }

  /** For a function whose last parameter takes a structure, which is read by offset. */
  query(name: FunctionName, size: number, ...parameters: unknown[]): Buffer {
    const bytes = Buffer.alloc(size);
    this.call(name, ...parameters, bytes);
    return bytes;
  }

  /** For a function that ends in a count and an array. */
  enumerate(name: FunctionName, itemSize: number, ...parameters: unknown[]): Buffer[] {
    const count = new Uint32Array(1);
    this.call(name, ...parameters, count, null);
    const bytes = this.query(name, count[0] * itemSize, ...parameters, count);
    return Array.from({ length: count[0] }, (_, at) => bytes.subarray(at * itemSize, (at + 1) * itemSize));
  }

  /** For a function that the loader may not export, of which the device has one of the names. */
  deviceFunction(device: Handle, names: readonly string[], result: string, ...types: string[]): NativeFunction {
    const find = this.library.func('void* vkGetDeviceProcAddr(void*, str)');
    const address = names.map((name) => find(device, name)).find(Boolean);
    const prototype = koffi.proto(result, types.map(nativeType));
    return (...parameters) => koffi.call(address, prototype, ...parameters);
  }
}
