// What a device must have before it may be given a module.

import { decorationsOf, hasDecoration, WHOLE } from '../../spirv/decorations.ts';
import { BuiltIn, type Capability, Decoration, ExecutionMode, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { enumerantName, enumerantNamed } from '../../spirv/grammar.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { decodeString } from '../../spirv/strings.ts';
import { elementTypeOf, pointeeOf } from '../../spirv/types.ts';
import { layoutFeatures, sharedBytes } from './block-layout.ts';
import { EXTENSIONS, FLOAT_CONTROLS, floatControl, spirvVersion, subgroupOperations, subgroupsIn } from './features.ts';
import type { DescriptorKind, LayoutBinding, Requirements, Work } from './job.ts';
import { arrayLengthOf } from './reflection/constants.ts';
import { type PipelineStage, STAGES } from './stages.ts';
import { offsetLimits, usageFeatures } from './usage.ts';

type Slots = readonly { readonly location: number }[];

/** What is known of an entry point. */
interface Outline {
  readonly stage: PipelineStage;
  readonly workgroupSize: readonly number[];
  readonly descriptors: readonly (LayoutBinding & { readonly size?: number })[];
  readonly pushConstantSize: number;
  readonly inputs: Slots;
  readonly outputs: Slots;
}

type CapabilityName = keyof typeof Capability;

/** Those that need nothing, or nothing beyond their extension or execution mode. */
const FREE: readonly CapabilityName[] = [
  'Matrix',
  'Shader',
  'Sampled1D',
  'Image1D',
  'SampledBuffer',
  'ImageBuffer',
  'ImageQuery',
  'DerivativeControl',
  'StorageImageExtendedFormats',
  'UniformDecoration',
  'InputAttachment',
  'DeviceGroup',
  'StencilExportEXT',
  'ShaderViewportIndexLayerEXT',
  'SubgroupBallotKHR',
  'SubgroupVoteKHR',
  ...FLOAT_CONTROLS,
];

/** Those whose feature is their own name after "shader". */
const PREFIXED: readonly CapabilityName[] = [
  'Float16',
  'Float64',
  'Int8',
  'Int16',
  'Int64',
  'ClipDistance',
  'CullDistance',
  'ImageGatherExtended',
  'DrawParameters',
  'DemoteToHelperInvocation',
  'StorageImageReadWithoutFormat',
  'StorageImageWriteWithoutFormat',
  'StorageImageMultisample',
  'FloatControls2',
  ...(
    [
      'UniformBuffer',
      'StorageBuffer',
      'SampledImage',
      'StorageImage',
      'UniformTexelBuffer',
      'StorageTexelBuffer',
      'InputAttachment',
    ] as const
  ).flatMap((kind) => [`${kind}ArrayDynamicIndexing`, `${kind}ArrayNonUniformIndexing`] as const),
];

/** Those whose feature is their own name. */
const NAMESAKES: readonly CapabilityName[] = [
  'ImageCubeArray',
  'SampleRateShading',
  'MultiViewport',
  'VariablePointers',
  'VariablePointersStorageBuffer',
  'RuntimeDescriptorArray',
  'StorageBuffer16BitAccess',
  'UniformAndStorageBuffer16BitAccess',
  'StoragePushConstant16',
  'StorageInputOutput16',
  'StorageBuffer8BitAccess',
  'UniformAndStorageBuffer8BitAccess',
  'StoragePushConstant8',
  'VulkanMemoryModel',
  'VulkanMemoryModelDeviceScope',
];

const OTHERS: Readonly<Partial<Record<CapabilityName, string | readonly string[]>>> = {
  Geometry: 'geometryShader',
  Tessellation: 'tessellationShader',
  GeometryPointSize: 'shaderTessellationAndGeometryPointSize',
  TessellationPointSize: 'shaderTessellationAndGeometryPointSize',
  ShaderLayer: 'shaderOutputLayer',
  ShaderViewportIndex: 'shaderOutputViewportIndex',
  MeshShadingEXT: 'meshShader',
  RayTracingKHR: ['rayTracingPipeline', 'accelerationStructure'],
  RayQueryKHR: ['rayQuery', 'accelerationStructure'],
  RayTraversalPrimitiveCullingKHR: 'rayTraversalPrimitiveCulling or rayQuery',
  RayTracingPositionFetchKHR: 'rayTracingPositionFetch',
  RayQueryPositionFetchKHR: 'rayTracingPositionFetch',
  FragmentBarycentricKHR: 'fragmentShaderBarycentric',
  FragmentShadingRateKHR: 'pipelineFragmentShadingRate or primitiveFragmentShadingRate',
  ImageMSArray: 'shaderStorageImageMultisample',
  SampledCubeArray: 'imageCubeArray',
  InterpolationFunction: ['sampleRateShading', 'shaderSampleRateInterpolationFunctions'],
  SparseResidency: 'shaderResourceResidency',
  MinLod: 'shaderResourceMinLod',
  MultiView: 'multiview',
  ShaderNonUniform: 'VK_EXT_descriptor_indexing',
  PhysicalStorageBufferAddresses: 'bufferDeviceAddress',
  Int64Atomics: 'shaderBufferInt64Atomics or shaderSharedInt64Atomics',
  AtomicFloat32AddEXT: 'shaderBufferFloat32AtomicAdd or shaderSharedFloat32AtomicAdd or shaderImageFloat32AtomicAdd',
  AtomicFloat64AddEXT: 'shaderBufferFloat64AtomicAdd or shaderSharedFloat64AtomicAdd',
  DotProduct: 'shaderIntegerDotProduct',
  DotProductInputAll: 'shaderIntegerDotProduct',
  DotProductInput4x8Bit: 'shaderIntegerDotProduct',
  DotProductInput4x8BitPacked: 'shaderIntegerDotProduct',
  WorkgroupMemoryExplicitLayoutKHR: 'workgroupMemoryExplicitLayout',
  WorkgroupMemoryExplicitLayout8BitAccessKHR: 'workgroupMemoryExplicitLayout8BitAccess',
  WorkgroupMemoryExplicitLayout16BitAccessKHR: 'workgroupMemoryExplicitLayout16BitAccess',
  ExpectAssumeKHR: 'shaderExpectAssume',
  ReplicatedCompositesEXT: 'shaderReplicatedComposites',
  GroupNonUniformRotateKHR: 'shaderSubgroupRotate',
  GroupNonUniform: subgroupOperations('basic'),
  GroupNonUniformVote: subgroupOperations('vote'),
  GroupNonUniformArithmetic: subgroupOperations('arithmetic'),
  GroupNonUniformBallot: subgroupOperations('ballot'),
  GroupNonUniformShuffle: subgroupOperations('shuffle'),
  GroupNonUniformShuffleRelative: subgroupOperations('shuffleRelative'),
  GroupNonUniformClustered: subgroupOperations('clustered'),
  GroupNonUniformQuad: subgroupOperations('quad'),
};

const capabilityNamed = (name: string): Capability => enumerantNamed('Capability', name) as Capability;

const BY_CAPABILITY = new Map<number, string | readonly string[]>([
  ...FREE.map((name) => [capabilityNamed(name), []] as const),
  ...PREFIXED.map((name) => [capabilityNamed(name), `shader${name}`] as const),
  ...NAMESAKES.map((name) => [capabilityNamed(name), name[0].toLowerCase() + name.slice(1)] as const),
  ...Object.entries(OTHERS).map(([name, needs]) => [capabilityNamed(name), needs] as const),
]);

const BY_EXTENSION = new Map<string | undefined, string>([
  ...Object.entries(EXTENSIONS).map(([name, { spirv }]) => [spirv, name] as const),
  ['SPV_KHR_no_integer_wrap_decoration', spirvVersion(0)],
]);

/** What we do not know is asked for by its own name, which no device has. */
function declaredFeatures(module: Module): string[] {
  const capabilities = module.capabilities.toArray().map(({ operands }) => operands[0]);
  const extensions = module.extensions.toArray().map(({ operands }) => decodeString(operands));
  const sets = module.imports.toArray().map(({ id }) => module.extendedSetName(id));
  const unknown = (name: string): string => `${name} (spvmorph cannot enable it)`;
  return [
    spirvVersion(module.minorVersion),
    ...capabilities.flatMap(
      (known) => BY_CAPABILITY.get(known) ?? unknown(`capability ${enumerantName('Capability', known) ?? known}`),
    ),
    ...extensions.map((name) => BY_EXTENSION.get(name) ?? unknown(name)),
    // spirv-val also accepts sets that are for OpenCL, or for tools alone.
    ...sets.filter((name) => name !== 'GLSL.std.450' && !name.startsWith('NonSemantic.')).map(unknown),
  ];
}

function modeFeatures(module: Module): string[] {
  return module.executionModes.toArray().flatMap(({ operands: [, mode, width] }) => {
    const control = FLOAT_CONTROLS.find((name) => ExecutionMode[name] === mode);
    if (control) return floatControl(control, width);
    return mode === ExecutionMode.LocalSizeId ? 'maintenance4' : [];
  });
}

function isWritable(module: Module, { kind, variable }: LayoutBinding): boolean {
  return kind.startsWith('storage') && !hasDecoration(module, variable, Decoration.NonWritable);
}

/** The innermost array of a type, which may be in another with an element for each vertex. */
function innermostArray(module: Module, type: Id): Id {
  const element = elementTypeOf(module, type, 0);
  return module.opcodeOf(element) === Op.TypeArray ? innermostArray(module, element) : type;
}

/** The length of the longest array that is the built-in, whether a variable or a member of a block. */
function builtInLength(module: Module, builtIn: BuiltIn): number {
  const lengths = [...module.withOpcode(Op.Variable), ...module.withOpcode(Op.TypeStruct)].flatMap(({ id, typeId }) =>
    decorationsOf(module, id)
      .filter(({ decoration, literals }) => decoration === Decoration.BuiltIn && literals[0] === builtIn)
      .map(({ member }) => (member === WHOLE ? pointeeOf(module, typeId) : elementTypeOf(module, id, member)))
      .map((type) => arrayLengthOf(module, innermostArray(module, type))),
  );
  return Math.max(0, ...lengths);
}

export function workgroupLimits(
  kind: 'Compute' | 'Task' | 'Mesh',
  size: readonly number[],
  sharedBytes: number,
): Requirements['limits'] {
  return {
    [`max${kind}SharedMemorySize`]: sharedBytes,
    [`max${kind}WorkGroupInvocations`]: size[0] * size[1] * size[2],
    ...Object.fromEntries(size.map((extent, axis) => [`max${kind}WorkGroupSize[${axis}]`, extent])),
  };
}

export function requirementsOf(module: Module, shader: Outline): Requirements {
  const { stage, descriptors, workgroupSize } = shader;
  const shared = module.withOpcode(Op.Variable).filter(({ operands }) => operands[0] === StorageClass.Workgroup);
  const features = new Set([
    ...declaredFeatures(module),
    ...modeFeatures(module),
    ...usageFeatures(module, stage),
    ...layoutFeatures(module),
  ]);
  if ([...features].some((name) => name.endsWith('subgroup operations'))) {
    features.add(subgroupsIn(stage));
    if (['shaderInt8', 'shaderInt16', 'shaderInt64', 'shaderFloat16'].some((name) => features.has(name)))
      features.add('shaderSubgroupExtendedTypes');
  }
  if (shared.some(({ operands }) => operands.length > 1)) features.add('shaderZeroInitializeWorkgroupMemory');
  const ofStage = STAGES[stage];
  if ('feature' in ofStage) features.add(ofStage.feature);
  if (ofStage.pipeline === 'Graphics' && descriptors.some((descriptor) => isWritable(module, descriptor)))
    features.add(stage === 'fragment' ? 'fragmentStoresAndAtomics' : 'vertexPipelineStoresAndAtomics');

  const count = (...kinds: DescriptorKind[]): number =>
    descriptors.reduce((sum, descriptor) => sum + (kinds.includes(descriptor.kind) ? descriptor.count : 0), 0);
  const span = (slots: Slots): number => Math.max(0, ...slots.map(({ location }) => location + 1));
  const colours = stage === 'fragment' ? span(shader.outputs) : 0;
  const [clips, culls] = [BuiltIn.ClipDistance, BuiltIn.CullDistance].map((builtIn) => builtInLength(module, builtIn));
  const largest = (wanted: DescriptorKind): number =>
    Math.max(0, ...descriptors.map((one) => (one.kind === wanted ? (one.size ?? 0) : 0)));
  const byStage: Partial<Record<PipelineStage, Requirements['limits']>> = {
    compute: workgroupLimits('Compute', workgroupSize, sharedBytes(module, shared)),
    vertex: {
      maxVertexInputAttributes: span(shader.inputs),
      maxVertexInputBindings: new Set(shader.inputs.map(({ location }) => location)).size,
      maxVertexOutputComponents: 4 * span(shader.outputs),
    },
    fragment: {
      maxFragmentInputComponents: 4 * span(shader.inputs),
      maxFragmentOutputAttachments: colours,
      maxColorAttachments: colours,
      maxFragmentCombinedOutputResources: colours + count('storage-buffer', 'storage-image', 'storage-texel-buffer'),
    },
  };
  const limits = {
    ...byStage[stage],
    ...offsetLimits(module),
    maxClipDistances: clips,
    maxCullDistances: culls,
    maxCombinedClipAndCullDistances: clips + culls,
    maxUniformBufferRange: largest('uniform-buffer'),
    maxStorageBufferRange: largest('storage-buffer'),
    maxPerStageResources: descriptors.reduce((sum, one) => sum + one.count, colours) - count('sampler'),
    maxPushConstantsSize: shader.pushConstantSize,
    maxBoundDescriptorSets: Math.max(0, ...descriptors.map(({ set }) => set + 1)),
    maxPerStageDescriptorSamplers: count('sampler', 'combined-image-sampler'),
    maxPerStageDescriptorUniformBuffers: count('uniform-buffer'),
    maxPerStageDescriptorStorageBuffers: count('storage-buffer'),
    maxPerStageDescriptorSampledImages: count('sampled-image', 'combined-image-sampler', 'uniform-texel-buffer'),
    maxPerStageDescriptorStorageImages: count('storage-image', 'storage-texel-buffer'),
    maxPerStageDescriptorAccelerationStructures: count('acceleration-structure'),
  };
  return { features: [...features], limits };
}

/** A buffer is bound whole, and the inputs may make it larger than its block. */
export function bufferRequirementsOf({ buffers, images }: Work): Requirements {
  const largest = (wanted: DescriptorKind): number =>
    Math.max(0, ...buffers.map(({ kind, bytes }) => (kind === wanted ? bytes.length : 0)));
  const limits = {
    maxUniformBufferRange: largest('uniform-buffer'),
    maxStorageBufferRange: largest('storage-buffer'),
    maxTexelBufferElements: Math.max(0, ...images.map(({ dimension, size }) => (dimension === 'buffer' ? size[0] : 0))),
  };
  return { features: [], limits };
}
