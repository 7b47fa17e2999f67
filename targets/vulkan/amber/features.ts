import { CORE_FEATURES, EXTENSIONS, membersOf } from '../features.ts';

/** What Amber calls the feature structures that it can enable. */
const STRUCTURES: Readonly<Record<string, string>> = {
  VK_KHR_16bit_storage: 'Storage16BitFeatures',
  VK_KHR_8bit_storage: 'Storage8BitFeatures',
  VK_KHR_variable_pointers: 'VariablePointerFeatures',
  VK_KHR_shader_float16_int8: 'Float16Int8Features',
  VK_KHR_vulkan_memory_model: 'VulkanMemoryModelFeatures',
  VK_KHR_buffer_device_address: 'BufferDeviceAddressFeatures',
  VK_KHR_shader_subgroup_extended_types: 'ShaderSubgroupExtendedTypesFeatures',
  VK_KHR_zero_initialize_workgroup_memory: 'ZeroInitializeWorkgroupMemoryFeatures',
};

/** The lines that ask for the features. */
export function featureLines(features: readonly string[]): string[] {
  const lines = features.flatMap((name) => {
    if (membersOf(CORE_FEATURES).includes(name)) return `DEVICE_FEATURE ${name}`;
    if (name in EXTENSIONS) return `DEVICE_EXTENSION ${name}`;
    const extension = Object.keys(EXTENSIONS).find((key) =>
      membersOf(EXTENSIONS[key].features?.[1] ?? '').includes(name),
    );
    if (!extension) return [];
    const feature =
      extension in STRUCTURES ? `DEVICE_FEATURE ${STRUCTURES[extension]}.${name}` : `# Also needs the feature ${name}.`;
    return [`DEVICE_EXTENSION ${extension}`, feature];
  });
  return [...new Set(lines)].sort();
}
