// A C program that creates the same device and pipelines as we do, and needs only Vulkan's header and loader.
import type { DeviceRecipe, PipelineJob } from '../job.ts';
import { createPipeline } from '../native/pipeline.ts';
import { braced, filled, indented, Transcript } from './transcript.ts';

function blockFor(job: PipelineJob): string {
  const tested = job.shaders.find(({ stage }) => stage === job.stage) as PipelineJob['shaders'][number];
  const transcript = new Transcript(tested.words);
  createPipeline(transcript, job);
  const stages = job.shaders.map(({ stage }) => (stage === job.stage ? `${stage} (from the file)` : stage));
  return indented([`{ /* Stages: ${stages.join(', ')}. */`, indented(transcript.statements), '}']);
}

/** It takes the path of the module, and exits 1 if a call fails. */
export function pipelineProgram(
  jobs: readonly PipelineJob[],
  { apiVersion, extensions, features }: DeviceRecipe,
): string {
  const structures = features.map(([type, digits]) => `{${type}, "${digits}"}`);
  const names = filled(extensions, ' ').map((line) => `"${line} "`);
  return `/* Creates a pipeline from the SPIR-V file that is its argument, and runs nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define COUNT(array) (sizeof array / sizeof *array)
#define CHECK(call) do { VkResult r = call; if (r < 0) { fprintf(stderr, "%s returned %d\\n", #call, r); exit(1); } } while (0)

/* Each is enabled if the device has it. A structure of features has a digit for each member. */
static const char *extensions =
${indented(names.length > 0 ? names : ['""'])};
static const struct { int type; const char *members; } features[] = ${braced(filled(structures, ', '))};

static VkDevice open_device(void) {
  VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = 0x${apiVersion.toString(16)}};
  VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&instance_info, NULL, &instance));
  VkPhysicalDevice gpu;
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &gpu));
  CHECK(count ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED);

  static VkExtensionProperties offered[1024];
  const char *enabled[COUNT(offered)];
  uint32_t enabled_count = 0;
  count = COUNT(offered);
  CHECK(vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, offered));
  for (uint32_t i = 0; i < count; i++) {
    const char *found = strstr(extensions, offered[i].extensionName);
    if (found && found[strlen(offered[i].extensionName)] == ' ') enabled[enabled_count++] = offered[i].extensionName;
  }

  static struct { int type; void *next; VkBool32 members[64]; } chain[COUNT(features)];
  for (size_t i = 0; i < COUNT(chain); i++) {
    chain[i].type = features[i].type;
    chain[i].next = i + 1 < COUNT(chain) ? &chain[i + 1] : NULL;
  }
  vkGetPhysicalDeviceFeatures2(gpu, (VkPhysicalDeviceFeatures2 *)chain);
  for (size_t i = 0; i < COUNT(chain); i++)
    for (size_t j = 0; features[i].members[j]; j++) chain[i].members[j] &= features[i].members[j] == '1';

  VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, chain, .queueCreateInfoCount = 1,
    .pQueueCreateInfos = &queue, .enabledExtensionCount = enabled_count, .ppEnabledExtensionNames = enabled};
  VkDevice device;
  CHECK(vkCreateDevice(gpu, &info, NULL, &device));
  return device;
}

int main(int argc, char **argv) {
  static uint32_t code[1 << 24];
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file) return fprintf(stderr, "usage: %s MODULE.spv\\n", argv[0]), 2;
  size_t code_size = fread(code, 1, sizeof code, file);
  VkDevice device = open_device();
${jobs.map(blockFor).join('\n')}
  puts("The pipeline was created.");
}
`;
}
