import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { raiseVersion } from './raise-version.ts';

test('from 1.4 an entry point lists every variable that its call tree uses, once', () => {
  const module = `
  - ; Version: 1.0
  + ; Version: 1.5
    OpCapability Shader
    OpMemoryModel Logical GLSL450
  - OpEntryPoint Vertex %1 "main" %10 %10
  + OpEntryPoint Vertex %1 "main" %10 %11
    %2 = OpTypeVoid
    %3 = OpTypeFunction %2
    %4 = OpTypeFloat 32
    %5 = OpTypePointer Output %4
    %6 = OpTypePointer Private %4
    %10 = OpVariable %5 Output
    %11 = OpVariable %6 Private
    %12 = OpVariable %6 Private
    %1 = OpFunction %2 None %3
    %20 = OpLabel
    %21 = OpFunctionCall %2 %30
    OpReturn
    OpFunctionEnd
    %30 = OpFunction %2 None %3
    %31 = OpLabel
    OpCopyMemory %10 %11
    OpReturn
    OpFunctionEnd`;
  expectRewrite(raiseVersion, { minorVersion: 5 }, fixture({ module }));
});

const laidOut = { globals: '%20 = OpTypeStruct %int', annotations: 'OpMemberDecorate %20 0 Offset 0' };

test.each([
  ['not-a-newer-version', 3, {}],
  ['not-a-newer-version', 7, {}],
  ['has-buffer-block', 4, { ...laidOut, annotations: `${laidOut.annotations} OpDecorate %20 BufferBlock` }],
  ['variable-has-a-layout', 5, { ...laidOut, globals: `${laidOut.globals} %21 = OpTypePointer Private %20` }],
  ['branch-targets-are-equal', 6, { body: '%10 = OpLabel OpBranchConditional %true %11 %11 %11 = OpLabel OpReturn' }],
  ['has-buffer-block', 4, { annotations: 'OpDecorate %20 BufferBlock %20 = OpDecorationGroup' }],
  [
    'sampled-image-of-buffer',
    6,
    {
      header: 'OpCapability SampledBuffer',
      globals: '%20 = OpTypeImage %float Buffer 0 0 0 1 Unknown %21 = OpTypeSampledImage %20',
    },
  ],
  [
    'unknown-variables',
    4,
    {
      header: 'OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers"',
      globals: '%20 = OpTypeUntypedPointerKHR StorageBuffer %21 = OpUntypedVariableKHR %20 StorageBuffer',
    },
  ],
])('refuses: %s', (reason, minorVersion, parts) =>
  expectRefusal(raiseVersion, { minorVersion }, fixture(parts), reason),
);

test.each([
  ['too-new-for-environment', 4, { validation: { targetEnv: 'vulkan1.1' } }],
  ['built-in-changes-meaning', 6, { header: 'OpCapability GroupNonUniform' }],
])('has a hazard: %s', (reason, minorVersion, parts) =>
  expectHazard(raiseVersion, { minorVersion }, fixture(parts), reason),
);

testLaws(raiseVersion);
