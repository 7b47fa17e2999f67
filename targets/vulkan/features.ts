// The optional parts of Vulkan that we know: those that a device is asked for, and a module may need.
import type { PipelineStage } from './stages.ts';

interface Extension {
  /** The SPIR-V extension that it allows. */
  readonly spirv?: string;
  /** The N of the Vulkan 1.N that took it in. */
  readonly core?: number;
  /** The N of the oldest Vulkan 1.N that has taken in the extensions that it depends on. */
  readonly since?: number;
  /** The type of its feature structure, and that structure's members in order; `-` stands for one that stays off. */
  readonly features?: readonly [structureType: number, members: string];
}

export const EXTENSIONS: Readonly<Record<string, Extension>> = {
  VK_KHR_storage_buffer_storage_class: { spirv: 'SPV_KHR_storage_buffer_storage_class', core: 1 },
  VK_KHR_16bit_storage: {
    spirv: 'SPV_KHR_16bit_storage',
    core: 1,
    features: [
      1000083000,
      'storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 storageInputOutput16',
    ],
  },
  VK_KHR_variable_pointers: {
    spirv: 'SPV_KHR_variable_pointers',
    core: 1,
    features: [1000120000, 'variablePointersStorageBuffer variablePointers'],
  },
  VK_KHR_shader_draw_parameters: {
    spirv: 'SPV_KHR_shader_draw_parameters',
    core: 1,
    features: [1000063000, 'shaderDrawParameters'],
  },
  VK_KHR_multiview: { spirv: 'SPV_KHR_multiview', core: 1, features: [1000053001, 'multiview - -'] },
  VK_KHR_8bit_storage: {
    spirv: 'SPV_KHR_8bit_storage',
    core: 2,
    features: [1000177000, 'storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8'],
  },
  VK_KHR_shader_float16_int8: { core: 2, features: [1000082000, 'shaderFloat16 shaderInt8'] },
  VK_KHR_shader_atomic_int64: { core: 2, features: [1000180000, 'shaderBufferInt64Atomics shaderSharedInt64Atomics'] },
  VK_KHR_shader_float_controls: { spirv: 'SPV_KHR_float_controls', core: 2 },
  VK_KHR_spirv_1_4: { core: 2 },
  VK_KHR_maintenance3: { core: 1 },
  VK_KHR_maintenance8: { features: [1000574000, 'maintenance8'] },
  VK_EXT_descriptor_indexing: {
    spirv: 'SPV_EXT_descriptor_indexing',
    core: 2,
    features: [
      1000161001,
      `shaderInputAttachmentArrayDynamicIndexing shaderUniformTexelBufferArrayDynamicIndexing
      shaderStorageTexelBufferArrayDynamicIndexing shaderUniformBufferArrayNonUniformIndexing
      shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayNonUniformIndexing
      shaderStorageImageArrayNonUniformIndexing shaderInputAttachmentArrayNonUniformIndexing
      shaderUniformTexelBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayNonUniformIndexing
      - - - - - - - - - runtimeDescriptorArray`,
    ],
  },
  VK_EXT_scalar_block_layout: { core: 2, features: [1000221000, 'scalarBlockLayout'] },
  VK_KHR_uniform_buffer_standard_layout: { core: 2, features: [1000253000, 'uniformBufferStandardLayout'] },
  VK_KHR_shader_subgroup_extended_types: { core: 2, features: [1000175000, 'shaderSubgroupExtendedTypes'] },
  VK_KHR_buffer_device_address: {
    spirv: 'SPV_KHR_physical_storage_buffer',
    core: 2,
    features: [1000257000, 'bufferDeviceAddress - -'],
  },
  VK_KHR_vulkan_memory_model: {
    spirv: 'SPV_KHR_vulkan_memory_model',
    core: 2,
    features: [
      1000211000,
      'vulkanMemoryModel vulkanMemoryModelDeviceScope vulkanMemoryModelAvailabilityVisibilityChains',
    ],
  },
  VK_EXT_shader_demote_to_helper_invocation: {
    spirv: 'SPV_EXT_demote_to_helper_invocation',
    core: 3,
    features: [1000276000, 'shaderDemoteToHelperInvocation'],
  },
  VK_KHR_shader_terminate_invocation: {
    spirv: 'SPV_KHR_terminate_invocation',
    core: 3,
    features: [1000215000, 'shaderTerminateInvocation'],
  },
  VK_KHR_shader_non_semantic_info: { spirv: 'SPV_KHR_non_semantic_info', core: 3 },
  VK_KHR_zero_initialize_workgroup_memory: { core: 3, features: [1000325000, 'shaderZeroInitializeWorkgroupMemory'] },
  VK_KHR_shader_integer_dot_product: {
    spirv: 'SPV_KHR_integer_dot_product',
    core: 3,
    features: [1000280000, 'shaderIntegerDotProduct'],
  },
  VK_KHR_maintenance4: { core: 3, features: [1000413000, 'maintenance4'] },
  VK_EXT_shader_subgroup_ballot: { spirv: 'SPV_KHR_shader_ballot' },
  VK_EXT_shader_subgroup_vote: { spirv: 'SPV_KHR_subgroup_vote' },
  VK_GOOGLE_decorate_string: { spirv: 'SPV_GOOGLE_decorate_string' },
  VK_GOOGLE_hlsl_functionality1: { spirv: 'SPV_GOOGLE_hlsl_functionality1' },
  VK_GOOGLE_user_type: { spirv: 'SPV_GOOGLE_user_type' },
  VK_EXT_shader_atomic_float: {
    spirv: 'SPV_EXT_shader_atomic_float_add',
    features: [
      1000260000,
      `shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics shaderBufferFloat64AtomicAdd
      shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd
      shaderImageFloat32Atomics shaderImageFloat32AtomicAdd - -`,
    ],
  },
  VK_KHR_workgroup_memory_explicit_layout: {
    spirv: 'SPV_KHR_workgroup_memory_explicit_layout',
    features: [
      1000336000,
      `workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout
      workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess`,
    ],
  },
  VK_KHR_shader_subgroup_uniform_control_flow: {
    spirv: 'SPV_KHR_subgroup_uniform_control_flow',
    features: [1000323000, 'shaderSubgroupUniformControlFlow'],
  },
  VK_KHR_shader_maximal_reconvergence: {
    spirv: 'SPV_KHR_maximal_reconvergence',
    features: [1000434000, 'shaderMaximalReconvergence'],
  },
  VK_KHR_shader_subgroup_rotate: {
    spirv: 'SPV_KHR_subgroup_rotate',
    features: [1000416000, 'shaderSubgroupRotate shaderSubgroupRotateClustered'],
  },
  VK_KHR_shader_expect_assume: { spirv: 'SPV_KHR_expect_assume', features: [1000544000, 'shaderExpectAssume'] },
  VK_KHR_shader_float_controls2: { spirv: 'SPV_KHR_float_controls2', features: [1000528000, 'shaderFloatControls2'] },
  VK_KHR_shader_relaxed_extended_instruction: {
    spirv: 'SPV_KHR_relaxed_extended_instruction',
    features: [1000558000, 'shaderRelaxedExtendedInstruction'],
  },
  VK_EXT_shader_replicated_composites: {
    spirv: 'SPV_EXT_replicated_composites',
    features: [1000564000, 'shaderReplicatedComposites'],
  },
  VK_KHR_maintenance5: { since: 3, features: [1000470000, 'maintenance5'] },
  VK_KHR_device_group: { spirv: 'SPV_KHR_device_group', core: 1, since: 1 },
  VK_EXT_shader_stencil_export: { spirv: 'SPV_EXT_shader_stencil_export' },
  VK_EXT_shader_viewport_index_layer: { spirv: 'SPV_EXT_shader_viewport_index_layer' },
  VK_KHR_fragment_shader_barycentric: {
    spirv: 'SPV_KHR_fragment_shader_barycentric',
    since: 1,
    features: [1000203000, 'fragmentShaderBarycentric'],
  },
  VK_KHR_fragment_shading_rate: {
    spirv: 'SPV_KHR_fragment_shading_rate',
    since: 2,
    features: [1000226003, 'pipelineFragmentShadingRate primitiveFragmentShadingRate -'],
  },
  VK_EXT_mesh_shader: {
    spirv: 'SPV_EXT_mesh_shader',
    since: 2,
    features: [1000328000, 'taskShader meshShader - primitiveFragmentShadingRateMeshShader -'],
  },
  VK_KHR_deferred_host_operations: {},
  VK_KHR_acceleration_structure: { since: 2, features: [1000150013, 'accelerationStructure - - - -'] },
  VK_KHR_ray_tracing_pipeline: {
    spirv: 'SPV_KHR_ray_tracing',
    since: 2,
    features: [1000347000, 'rayTracingPipeline - - - rayTraversalPrimitiveCulling'],
  },
  VK_KHR_ray_query: { spirv: 'SPV_KHR_ray_query', since: 2, features: [1000348013, 'rayQuery'] },
  VK_KHR_ray_tracing_position_fetch: {
    spirv: 'SPV_KHR_ray_tracing_position_fetch',
    since: 2,
    features: [1000481000, 'rayTracingPositionFetch'],
  },
};

/** The members of VkPhysicalDeviceFeatures. Robust buffer access stays off, as it does in most applications. */
export const CORE_FEATURES = `- - imageCubeArray independentBlend geometryShader tessellationShader sampleRateShading
  - - - - - - - - - largePoints - multiViewport - - - - - - vertexPipelineStoresAndAtomics fragmentStoresAndAtomics
  shaderTessellationAndGeometryPointSize shaderImageGatherExtended shaderStorageImageExtendedFormats
  shaderStorageImageMultisample shaderStorageImageReadWithoutFormat
  shaderStorageImageWriteWithoutFormat shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing
  shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing shaderClipDistance shaderCullDistance
  shaderFloat64 shaderInt64 shaderInt16 shaderResourceResidency shaderResourceMinLod - - - - - - - - - - -`;

/**
 * VkPhysicalDeviceVulkan12Features, the only way to ask for its last three members. It takes the place of the
 * structures of the extensions that Vulkan 1.2 took in, which must not stand beside it.
 */
export const VULKAN_12_FEATURES = [
  51,
  `- - storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8 shaderBufferInt64Atomics
  shaderSharedInt64Atomics shaderFloat16 shaderInt8 - ${EXTENSIONS.VK_EXT_descriptor_indexing.features?.[1]}
  - scalarBlockLayout - uniformBufferStandardLayout shaderSubgroupExtendedTypes - - - bufferDeviceAddress - -
  ${EXTENSIONS.VK_KHR_vulkan_memory_model.features?.[1]} shaderOutputViewportIndex shaderOutputLayer
  subgroupBroadcastDynamicId`,
] as const;

export const PORTABILITY_SUBSET = 'VK_KHR_portability_subset';
/** What a device with that extension may lack, and every other has. */
export const PORTABILITY_FEATURES = [
  1000163000,
  `- - - - - - mutableComparisonSamplers - - - shaderSampleRateInterpolationFunctions tessellationIsolines
  tessellationPointMode - -`,
] as const;

export const membersOf = (list: string): string[] => list.split(/\s+/);

/** In the order of the bits of VkSubgroupFeatureFlags. */
export const SUBGROUP_OPERATIONS = [
  'basic',
  'vote',
  'arithmetic',
  'ballot',
  'shuffle',
  'shuffleRelative',
  'clustered',
  'quad',
] as const;

/** In the order of VkPhysicalDeviceFloatControlsProperties, which has each for 16, 32 and 64 bits. */
export const FLOAT_CONTROLS = [
  'SignedZeroInfNanPreserve',
  'DenormPreserve',
  'DenormFlushToZero',
  'RoundingModeRTE',
  'RoundingModeRTZ',
] as const;

export const spirvVersion = (minor: number): string => `SPIR-V 1.${minor}`;
export const subgroupOperations = (kind: (typeof SUBGROUP_OPERATIONS)[number]): string => `${kind} subgroup operations`;
export const subgroupsIn = (stage: PipelineStage): string => `subgroup operations in ${stage} shaders`;
export const floatControl = (mode: (typeof FLOAT_CONTROLS)[number], width: number): string =>
  `shader${mode}Float${width}`;
export const independence = (kind: 'denormBehavior' | 'roundingMode', widths: '32-bit' | 'all'): string =>
  `${kind}Independence for ${widths} floats`;

/** Where each limit lies in VkPhysicalDeviceProperties, in bytes. Those that start with `min` are negative. */
export const LIMIT_OFFSETS = {
  maxTexelBufferElements: 316,
  maxUniformBufferRange: 320,
  maxStorageBufferRange: 324,
  maxPushConstantsSize: 328,
  maxBoundDescriptorSets: 360,
  maxPerStageDescriptorSamplers: 364,
  maxPerStageDescriptorUniformBuffers: 368,
  maxPerStageDescriptorStorageBuffers: 372,
  maxPerStageDescriptorSampledImages: 376,
  maxPerStageDescriptorStorageImages: 380,
  maxPerStageDescriptorInputAttachments: 384,
  maxPerStageResources: 388,
  maxVertexInputAttributes: 424,
  maxVertexInputBindings: 428,
  maxVertexOutputComponents: 440,
  maxTessellationPatchSize: 448,
  maxTessellationControlPerVertexInputComponents: 452,
  maxTessellationControlPerVertexOutputComponents: 456,
  maxTessellationControlPerPatchOutputComponents: 460,
  maxTessellationControlTotalOutputComponents: 464,
  maxTessellationEvaluationInputComponents: 468,
  maxTessellationEvaluationOutputComponents: 472,
  maxGeometryShaderInvocations: 476,
  maxGeometryInputComponents: 480,
  maxGeometryOutputComponents: 484,
  maxGeometryOutputVertices: 488,
  maxGeometryTotalOutputComponents: 492,
  maxFragmentInputComponents: 496,
  maxFragmentOutputAttachments: 500,
  maxFragmentCombinedOutputResources: 508,
  maxComputeSharedMemorySize: 512,
  maxComputeWorkGroupInvocations: 528,
  'maxComputeWorkGroupSize[0]': 532,
  'maxComputeWorkGroupSize[1]': 536,
  'maxComputeWorkGroupSize[2]': 540,
  minTexelOffset: 632,
  maxTexelOffset: 636,
  minTexelGatherOffset: 640,
  maxTexelGatherOffset: 644,
  maxColorAttachments: 688,
  maxClipDistances: 724,
  maxCullDistances: 728,
  maxCombinedClipAndCullDistances: 732,
} as const;

/** For each extension: the type of its structure of properties, and where each limit lies after the header. */
export const EXTENSION_LIMITS = {
  VK_EXT_mesh_shader: [
    1000328001,
    {
      maxTaskWorkGroupInvocations: 16,
      'maxTaskWorkGroupSize[0]': 20,
      'maxTaskWorkGroupSize[1]': 24,
      'maxTaskWorkGroupSize[2]': 28,
      maxTaskPayloadSize: 32,
      maxTaskSharedMemorySize: 36,
      maxTaskPayloadAndSharedMemorySize: 40,
      maxMeshWorkGroupInvocations: 60,
      'maxMeshWorkGroupSize[0]': 64,
      'maxMeshWorkGroupSize[1]': 68,
      'maxMeshWorkGroupSize[2]': 72,
      maxMeshSharedMemorySize: 76,
      maxMeshPayloadAndSharedMemorySize: 80,
      maxMeshOutputMemorySize: 84,
      maxMeshPayloadAndOutputMemorySize: 88,
      maxMeshOutputComponents: 92,
      maxMeshOutputVertices: 96,
      maxMeshOutputPrimitives: 100,
    },
  ],
  VK_KHR_acceleration_structure: [1000150014, { maxPerStageDescriptorAccelerationStructures: 24 }],
  VK_KHR_ray_tracing_pipeline: [1000347001, { maxRayHitAttributeSize: 28 }],
} as const;

type KeysOfEach<Tables> = Tables extends unknown ? keyof Tables : never;

export type Limit = KeysOfEach<typeof LIMIT_OFFSETS | (typeof EXTENSION_LIMITS)[keyof typeof EXTENSION_LIMITS][1]>;
