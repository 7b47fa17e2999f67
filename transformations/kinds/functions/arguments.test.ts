import { expect, test } from 'vitest';
import { contextOf, fixture } from '../../../test-support/fixture.ts';
import { isLegalArgument, mayPass } from './arguments.ts';

const given = fixture({
  version: '1.4',
  header: `
    OpCapability BFloat16TypeKHR OpCapability UntypedPointersKHR
    OpExtension "SPV_KHR_bfloat16" OpExtension "SPV_KHR_untyped_pointers"`,
  globals: `
    %2 = OpTypeFloat 16 BFloat16KHR %narrow = OpConstantNull %2
    %3 = OpTypeUntypedPointerKHR StorageBuffer %untyped = OpUntypedVariableKHR %3 StorageBuffer
    %4 = OpTypePointer StorageBuffer %int %buffer = OpVariable %4 StorageBuffer
    %5 = OpTypePointer Input %int %input = OpVariable %5 Input
    %6 = OpTypePointer Private %int %unlisted = OpVariable %6 Private
    %7 = OpTypePointer Workgroup %int %shared = OpVariable %7 Workgroup
    %8 = OpTypeImage %float 2D 0 0 0 1 Unknown %9 = OpTypeSampler %12 = OpTypeSampledImage %8
    %13 = OpUndef %8 %14 = OpUndef %9 %15 = OpTypeFunction %int`,
  body: `
    %label = OpLabel %local = OpVariable %int_ptr Function %chain = OpAccessChain %int_ptr %local
    %sampled = OpSampledImage %12 %13 %14 OpBranch %10
    %10 = OpLabel %11 = OpFunctionCall %int %function %later = OpCopyObject %int %int_1 OpReturn`,
  functions: `
    %function = OpFunction %int None %15 %20 = OpLabel
    OpReturnValue %int_1 OpFunctionEnd
    %30 = OpFunction %void None %void_fn %31 = OpLabel %nothing = OpFunctionCall %void %32 OpReturn OpFunctionEnd
    %32 = OpFunction %void None %void_fn %33 = OpLabel %shared_chain = OpAccessChain %7 %shared OpReturn OpFunctionEnd`,
});

test.each(['label', 'function', 'nothing', 'narrow', 'untyped', 'buffer', 'input', 'chain', 'shared_chain'])(
  'no call may pass %s',
  (name) => {
    const context = contextOf(given);
    expect(isLegalArgument(context, context.module.definition(given.id(name)))).toBe(false);
  },
);

test.each([
  ['local', true],
  ['later', false],
  ['sampled', false],
  ['unlisted', false],
  ['chain', false],
])('whether the call in main may pass %s: %s', (name, answer) => {
  const context = contextOf(given);
  const { module } = context;
  expect(mayPass(context, given.id(name), module.typeOf(given.id(name)), module.definition(11))).toBe(answer);
});
