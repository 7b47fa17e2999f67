// Opens a device with every feature that it has and that a shader may declare.
import { writeSync } from 'node:fs';
import koffi from 'koffi';
import {
  CORE_FEATURES,
  EXTENSION_LIMITS,
  EXTENSIONS,
  FLOAT_CONTROLS,
  floatControl,
  independence,
  LIMIT_OFFSETS,
  membersOf,
  PORTABILITY_FEATURES,
  PORTABILITY_SUBSET,
  SUBGROUP_OPERATIONS,
  spirvVersion,
  subgroupOperations,
  subgroupsIn,
  VULKAN_12_FEATURES,
} from '../features.ts';
import type { DeviceRecipe, Requirements } from '../job.ts';
import { PIPELINE_STAGES, STAGES } from '../stages.ts';
import { Api, type Handle, Unsupported } from './api.ts';
import { type Format, formatNumber } from './constants.ts';
import { structure } from './structures.ts';

/** The N of the newest Vulkan 1.N that we ask for, and of the newest SPIR-V that each Vulkan takes. */
const NEWEST_VULKAN = 3;
const API_VERSION = (1 << 22) | (NEWEST_VULKAN << 12);
const NEWEST_SPIRV = [0, 3, 5, 6];
/** VkPhysicalDeviceType, the best first: discrete, integrated, virtual, CPU and other. */
const PREFERENCE = [2, 1, 3, 4, 0];
const GRAPHICS_AND_COMPUTE = 0x3;
const PORTABILITY_ENUMERATION = 'VK_KHR_portability_enumeration';
const DEBUG_REPORT = 'VK_EXT_debug_report';
const REPORT_ERRORS = 0x8;
const HEADER_BYTES = 16;
const EXTENSION_BYTES = 260;
const LAYER_BYTES = 520;
/** VkShaderFloatControlsIndependence. */
const INDEPENDENCE = { all: 1, none: 2 };

const TYPE = {
  features: 1000059000,
  properties: 1000059001,
  subgroup: 1000094000,
  driver: 1000196000,
  floats: 1000197000,
};

const textAt = (bytes: Buffer, offset: number): string => bytes.toString('utf8', offset, bytes.indexOf(0, offset));

/** A chain of structures in native memory, each given by its type; answers the head and their bodies. */
function makeChain(types: readonly number[]): { head: Handle; bodies: Buffer[] } {
  const room = 1024;
  const head: Handle = koffi.alloc('uint8', room * types.length);
  const bytes = Buffer.from(koffi.view(head, room * types.length));
  const bodies = types.map((type, at) => {
    bytes.writeUInt32LE(type, at * room);
    if (at > 0) bytes.writeBigUInt64LE(head + BigInt(at * room), (at - 1) * room + 8);
    return bytes.subarray(at * room + HEADER_BYTES, (at + 1) * room);
  });
  return { head, bodies };
}

/** A release build of a driver may tell only a callback why it refuses a shader. */
function printErrors(api: Api, instance: Handle): void {
  const prototype = koffi.proto('uint32', ['uint32', 'uint32', 'uint64', 'size_t', 'int32', 'str', 'str', 'void*']);
  const print = (...parameters: unknown[]): number => {
    writeSync(process.stderr.fd, `${parameters[6]}\n`);
    return 0;
  };
  const pfnCallback = koffi.register(print, koffi.pointer(prototype));
  api.bindExtension('CreateDebugReportCallbackEXT', 'Instance', instance);
  const info = structure('DebugReportCallbackCreateInfoEXT', { flags: REPORT_ERRORS, pfnCallback });
  api.obtain('CreateDebugReportCallbackEXT', instance, info, null);
}

function createInstance(api: Api, listens: boolean): Handle {
  // Without the first, the loader hides drivers that sit on another API, such as MoltenVK.
  const extensions = api
    .enumerate('EnumerateInstanceExtensionProperties', EXTENSION_BYTES, null)
    .map((bytes) => textAt(bytes, 0))
    .filter((name) => name === PORTABILITY_ENUMERATION || (listens && name === DEBUG_REPORT));
  const info = structure('InstanceCreateInfo', {
    flags: Number(extensions.includes(PORTABILITY_ENUMERATION)),
    pApplicationInfo: structure('ApplicationInfo', { pApplicationName: 'spvmorph', apiVersion: API_VERSION }),
    enabledExtensionCount: extensions.length,
    ppEnabledExtensionNames: extensions,
  });
  const instance = api.obtain('CreateInstance', info, null);
  if (extensions.includes(DEBUG_REPORT)) printErrors(api, instance);
  return instance;
}

export class Device {
  readonly api: Api;
  readonly physical: Handle;
  readonly handle: Handle;
  readonly recipe: DeviceRecipe;
  readonly queueFamily: number;
  readonly queue: Handle;
  readonly description: string;
  /** The layers that are active above the driver. */
  readonly layers: readonly string[];
  /** The property flags of each memory type. */
  readonly memoryTypes: readonly number[];
  private readonly properties: Buffer;
  private readonly features = new Set<string>();
  private readonly limits = new Map<string, number>();
  private addressFunction: ((...parameters: unknown[]) => unknown) | undefined;

  /** `wanted` is the description of a device to prefer. If it `listens`, it prints the errors that the driver reports. */
  constructor(loader: string, wanted = '', listens = false) {
    const api = new Api(loader);
    this.api = api;
    const isWanted = (properties: Buffer): number => Number(wanted.startsWith(`${textAt(properties, 20)},`));
    const [best] = api
      .enumerate('EnumeratePhysicalDevices', 8, createInstance(api, listens))
      .map((bytes) => this.inspect(bytes.readBigUInt64LE()))
      .filter(({ queueFamily }) => queueFamily >= 0)
      .sort((a, b) => isWanted(b.properties) - isWanted(a.properties) || a.rank - b.rank);
    if (!best) throw new Error('no device can both draw and compute');
    ({ physical: this.physical, properties: this.properties, queueFamily: this.queueFamily } = best);

    this.layers = api
      .enumerate('EnumerateDeviceLayerProperties', LAYER_BYTES, this.physical)
      .map((bytes) => textAt(bytes, 0));
    const version = this.properties.readUInt32LE(0);
    const minor = Math.min((version >>> 12) & 0x3ff, NEWEST_VULKAN);
    [this.handle, this.recipe] = this.create(minor);
    if (this.has('rayTracingPipeline')) api.bindExtension('CreateRayTracingPipelinesKHR', 'Device', this.handle);
    if (this.has('meshShader')) api.bindExtension('CmdDrawMeshTasksEXT', 'Device', this.handle);
    this.queue = api.obtain('GetDeviceQueue', this.handle, this.queueFamily, 0);
    const memory = api.query('GetPhysicalDeviceMemoryProperties', 520, this.physical);
    this.memoryTypes = Array.from({ length: memory.readUInt32LE(0) }, (_, at) => memory.readUInt32LE(4 + 8 * at));
    const driver = minor < 2 ? undefined : this.extendedProperties(TYPE.driver);
    this.description = [
      textAt(this.properties, 20),
      driver && `${textAt(driver, 4)} ${textAt(driver, 260)}`.trim(),
      `Vulkan 1.${(version >>> 12) & 0x3ff}.${version & 0xfff}`,
    ]
      .filter(Boolean)
      .join(', ');
    this.noteProperties(minor);
    this.noteLimits();
  }

  private inspect(physical: Handle): { physical: Handle; properties: Buffer; queueFamily: number; rank: number } {
    const { head, bodies } = makeChain([TYPE.properties]);
    this.api.call('GetPhysicalDeviceProperties2', physical, head);
    const queueFamily = this.api
      .enumerate('GetPhysicalDeviceQueueFamilyProperties', 24, physical)
      .findIndex((family) => (family.readUInt32LE() & GRAPHICS_AND_COMPUTE) === GRAPHICS_AND_COMPUTE);
    return { physical, properties: bodies[0], queueFamily, rank: PREFERENCE.indexOf(bodies[0].readUInt32LE(16)) };
  }

  private extendedProperties(type: number): Buffer {
    const { head, bodies } = makeChain([TYPE.properties, type]);
    this.api.call('GetPhysicalDeviceProperties2', this.physical, head);
    return bodies[1];
  }

  private create(minor: number): [Handle, DeviceRecipe] {
    const { api, physical, features } = this;
    const offered = api
      .enumerate('EnumerateDeviceExtensionProperties', EXTENSION_BYTES, physical, null)
      .map((bytes) => textAt(bytes, 0));
    const isCore = (name: string): boolean => (EXTENSIONS[name]?.core ?? Number.POSITIVE_INFINITY) <= minor;
    const usable = Object.keys(EXTENSIONS).filter(
      (name) => isCore(name) || (offered.includes(name) && (EXTENSIONS[name].since ?? 0) <= minor),
    );
    const enabled = [...usable, PORTABILITY_SUBSET].filter((name) => !isCore(name) && offered.includes(name));
    const groups = [
      [TYPE.features, CORE_FEATURES] as const,
      ...(minor >= 2 ? [VULKAN_12_FEATURES] : []),
      ...(offered.includes(PORTABILITY_SUBSET) ? [PORTABILITY_FEATURES] : []),
      ...usable
        .filter((name) => minor < 2 || EXTENSIONS[name].core !== 2)
        .map((name) => EXTENSIONS[name].features)
        .filter((group) => group !== undefined),
    ];

    const { head, bodies } = makeChain(groups.map(([type]) => type));
    api.call('GetPhysicalDeviceFeatures2', physical, head);
    for (const name of usable) features.add(name);
    if (!offered.includes(PORTABILITY_SUBSET))
      for (const name of membersOf(PORTABILITY_FEATURES[1])) features.add(name);
    for (const [group, body] of bodies.entries()) {
      const members = membersOf(groups[group][1]);
      // With the memory model on but not its device scope, ordinary atomics would be forbidden.
      const scope = members.indexOf('vulkanMemoryModelDeviceScope');
      if (scope >= 0 && !body.readUInt32LE(4 * scope)) body.fill(0, 4 * (scope - 1), 4 * (scope + 2));
      for (const [at, name] of members.entries()) {
        if (name === '-') body.writeUInt32LE(0, 4 * at);
        else if (body.readUInt32LE(4 * at)) features.add(name);
      }
    }
    const queue = { queueFamilyIndex: this.queueFamily, queueCount: 1, pQueuePriorities: [1] };
    const info = structure('DeviceCreateInfo', {
      pNext: head,
      queueCreateInfoCount: 1,
      pQueueCreateInfos: [structure('DeviceQueueCreateInfo', queue)],
      enabledExtensionCount: enabled.length,
      ppEnabledExtensionNames: enabled,
    });
    const chosen = groups.map(([type, members], group) => {
      const digits = membersOf(members).map((_, at) => bodies[group].readUInt32LE(4 * at));
      return [type, digits.join('')] as const;
    });
    const recipe = { apiVersion: API_VERSION, extensions: enabled, features: chosen };
    return [api.obtain('CreateDevice', physical, info, null), recipe];
  }

  /** Adds to the features what needs no enabling. */
  private noteProperties(minor: number): void {
    const { features } = this;
    const newest = Math.max(NEWEST_SPIRV[minor], features.has('VK_KHR_spirv_1_4') ? 4 : 0);
    for (let version = 0; version <= newest; version++) features.add(spirvVersion(version));
    if (minor >= 1) {
      const subgroup = this.extendedProperties(TYPE.subgroup);
      for (const stage of PIPELINE_STAGES)
        if (subgroup.readUInt32LE(4) & STAGES[stage].bit) features.add(subgroupsIn(stage));
      for (const [bit, kind] of SUBGROUP_OPERATIONS.entries())
        if (subgroup.readUInt32LE(8) & (1 << bit)) features.add(subgroupOperations(kind));
      if (subgroup.readUInt32LE(12)) features.add('quadOperationsInAllStages');
    }
    if (features.has('VK_KHR_shader_float_controls')) {
      const floats = this.extendedProperties(TYPE.floats);
      const controls = FLOAT_CONTROLS.flatMap((mode) => [16, 32, 64].map((width) => floatControl(mode, width)));
      for (const [at, name] of controls.entries()) if (floats.readUInt32LE(8 + 4 * at)) features.add(name);
      for (const [at, kind] of (['denormBehavior', 'roundingMode'] as const).entries()) {
        if (floats.readUInt32LE(4 * at) !== INDEPENDENCE.none) features.add(independence(kind, '32-bit'));
        if (floats.readUInt32LE(4 * at) === INDEPENDENCE.all) features.add(independence(kind, 'all'));
      }
    }
  }

  private noteLimits(): void {
    const note = (bytes: Buffer, offsets: Readonly<Record<string, number>>): void => {
      for (const [limit, offset] of Object.entries(offsets))
        this.limits.set(limit, limit.startsWith('min') ? bytes.readInt32LE(offset) : bytes.readUInt32LE(offset));
    };
    note(this.properties, LIMIT_OFFSETS);
    for (const [extension, [type, offsets]] of Object.entries(EXTENSION_LIMITS))
      if (this.has(extension)) note(this.extendedProperties(type), offsets);
  }

  has(feature: string): boolean {
    return this.features.has(feature);
  }

  /** Throws `Unsupported` unless the device has it all. */
  require({ features, limits }: Requirements): void {
    const lacking = features.find((names) => !names.split(' or ').some((name) => this.features.has(name)));
    if (lacking) throw new Unsupported(`the device lacks ${lacking}`);
    for (const [limit, needed] of Object.entries(limits)) {
      const bound = this.limits.get(limit) ?? 0;
      if (limit.startsWith('min') ? needed < bound : needed > bound)
        throw new Unsupported(`the device's ${limit} is only ${bound}`);
    }
  }

  requireFormat(format: Format, place: 'image' | 'buffer', featureBits: number, purpose: string): void {
    const features = this.api.query('GetPhysicalDeviceFormatProperties', 12, this.physical, formatNumber(format));
    if ((features.readUInt32LE(place === 'image' ? 4 : 8) & featureBits) !== featureBits)
      throw new Unsupported(`the device cannot use ${format} for ${purpose}`);
  }

  addressOf(buffer: Handle): bigint {
    const names = ['vkGetBufferDeviceAddress', 'vkGetBufferDeviceAddressKHR'];
    this.addressFunction ??= this.api.deviceFunction(this.handle, names, 'uint64', '*', 'BufferDeviceAddressInfo*');
    return BigInt(
      this.addressFunction(this.handle, structure('BufferDeviceAddressInfo', { buffer })) as number | bigint,
    );
  }
}
