import { CORE_FEATURES, EXTENSIONS, membersOf } from '../features.ts';

/** What Amber calls the feature structures that it can enable. */
const STRUCTURES: Readonly<Record<string, string>> = {
  VK_KHR_16bit_storage: 'Storage16BitFeatures',
  VK_KHR_8bit_storage: 'Storage8BitFeatures',
  VK_KHR_shader_float16_int8: 'Float16Int8Features',
  VK_KHR_vulkan_memory_model: 'VulkanMemoryModelFeatures',
  VK_KHR_buffer_device_address: 'BufferDeviceAddressFeatures',
  VK_KHR_shader_subgroup_extended_types: 'ShaderSubgroupExtendedTypesFeatures',
  VK_KHR_zero_initialize_workgroup_memory: 'ZeroInitializeWorkgroupMemoryFeatures',
};
/** It gives points a size where the shader writes none. So does leaving shaderTessellationAndGeometryPointSize off. */
const NEEDLESS = 'maintenance5';
const UNKNOWN_MEMBER = 'vulkanMemoryModelAvailabilityVisibilityChains';

function extensionOf(feature: string): string | undefined {
  if (feature === NEEDLESS) return undefined;
  return Object.keys(EXTENSIONS).find((key) => membersOf(EXTENSIONS[key].features?.[1] ?? '').includes(feature));
}

/** Of `A or B`, which take the same extension, A. */
const firstChoiceOf = (features: string): string => features.split(' or ')[0];

/**
 * The features that the script runs without. Variable pointers are among them: Amber's command takes the line that asks
 * for them, never enables them, and then stops because they are off.
 */
export function featuresLeftOff(features: readonly string[]): string[] {
  return features.filter((name) => {
    const extension = extensionOf(firstChoiceOf(name));
    return extension !== undefined && (!(extension in STRUCTURES) || name === UNKNOWN_MEMBER);
  });
}

/** The lines that ask for the features. They are sorted, as Amber loses structures whose members are not together. */
export function featureLines(features: readonly string[]): string[] {
  const leftOff = featuresLeftOff(features);
  const lines = features.flatMap((name) => {
    if (membersOf(CORE_FEATURES).includes(name)) return `DEVICE_FEATURE ${name}`;
    if (name in EXTENSIONS) return `DEVICE_EXTENSION ${name}`;
    const extension = extensionOf(firstChoiceOf(name));
    if (!extension) return [];
    const feature = leftOff.includes(name)
      ? `# Also needs the feature ${name}.`
      : `DEVICE_FEATURE ${STRUCTURES[extension]}.${name}`;
    return [`DEVICE_EXTENSION ${extension}`, feature];
  });
  return [...new Set(lines)].sort();
}
