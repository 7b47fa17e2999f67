import { expect, test } from 'vitest';
import { readModule } from '../../../spirv/read-module.ts';
import { assembleText } from '../../../test-support/spirv-tools.ts';
import { passesFreely } from './phi-passage.ts';

test.each([
  ['Logical', false],
  ['Physical32', true],
])("with %s addressing, whether a kernel's pointer may pass an OpPhi is %s", (addressing, passes) => {
  const module = readModule(
    assembleText(`; Version: 1.3
      OpCapability Kernel OpCapability Linkage OpCapability Addresses
      OpMemoryModel ${addressing} OpenCL
      %1 = OpTypeVoid %2 = OpTypeFunction %1 %3 = OpTypeInt 32 0 %4 = OpTypePointer Function %3
      %5 = OpFunction %1 None %2 %6 = OpLabel %7 = OpVariable %4 Function OpReturn OpFunctionEnd`),
  );
  expect(passesFreely(module, module.definition(7))).toBe(passes);
});
