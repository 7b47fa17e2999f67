import { expect, test } from 'vitest';
import { assembleText } from '../test-support/spirv-tools.ts';
import { checkModule } from './checker/check.ts';
import { Editor } from './editor.ts';
import { Capability } from './enums.generated.ts';
import { readModule } from './read-module.ts';

const closestHit = (body: string) =>
  readModule(
    assembleText(`
      OpCapability RayTracingKHR
      OpCapability VulkanMemoryModel
      OpExtension "SPV_KHR_ray_tracing"
      OpMemoryModel Logical Vulkan
      OpEntryPoint ClosestHitKHR %main "main"
      %void = OpTypeVoid
      %bool = OpTypeBool
      %true = OpConstantTrue %bool
      %fn = OpTypeFunction %void
      %main = OpFunction %void None %fn
      %entry = OpLabel
      ${body}
      OpReturn
      OpFunctionEnd`),
  );

test('a capability counts if another implies it, for as long as that one is there', () => {
  const module = closestHit('');
  expect([Capability.Shader, Capability.Matrix, Capability.Kernel].map((each) => module.declares(each))).toEqual([
    true,
    true,
    false,
  ]);
  module.journal.trial(() => {
    new Editor(module).requireCapability(Capability.ImageBasic);
    expect(module.declares(Capability.Kernel)).toBe(true);
  });
  expect(module.declares(Capability.Kernel)).toBe(false);
});

test('control flow must be structured where Shader is only implied', () => {
  const fork = 'OpBranchConditional %true %left %right\n%left = OpLabel\nOpReturn\n%right = OpLabel';
  expect(checkModule(closestHit(fork))).toMatch(/needs an OpSelectionMerge/);
});
