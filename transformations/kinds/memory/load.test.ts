import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { load } from './load.ts';

const withLines = (live: string, dead: string) =>
  fixture({
    facts: [{ blockIsDeadFact: { blockId: 20 } }],
    annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    OpDecorate %unused DescriptorSet 0
    OpDecorate %unused Binding 1
    OpDecorate %input Location 0`,
    globals: `
    %block = OpTypeStruct %int
    %block_ptr = OpTypePointer StorageBuffer %block
    %member_ptr = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %block_ptr StorageBuffer
    %unused = OpVariable %block_ptr StorageBuffer
    %input_ptr = OpTypePointer Input %float
    %input = OpVariable %input_ptr Input
    %invocation = OpConstant %uint 4
    %uniform_memory = OpConstant %uint 64`,
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpAccessChain %member_ptr %buffer %int_0
    ${live}
    OpSelectionMerge %30 None
    OpBranchConditional %false %20 %30
    %20 = OpLabel
    ${dead}
    OpBranch %30
    %30 = OpLabel
    OpReturn`,
  });
const given = withLines('+ %50 = OpLoad %int %11', '');
const message = {
  freshId: 50,
  pointerId: 11,
  isAtomic: false,
  memoryScopeId: 0,
  memorySemanticsId: 0,
  instructionToInsertBefore: at(12, Op.SelectionMerge),
};
const atomic = {
  pointerId: 12,
  isAtomic: true,
  memoryScopeId: given.id('invocation'),
  memorySemanticsId: given.id('uniform_memory'),
  instructionToInsertBefore: at(20, Op.Branch),
};

test('a local variable is read anywhere', () => {
  expectRewrite(load, message, given);
});

test('a dead block reads a buffer atomically, with semantics that Vulkan accepts', () => {
  expectRewrite(
    load,
    { ...message, ...atomic, memorySemanticsId: given.id('uint_0'), relaxedSemantics: true },
    withLines('', '+ %50 = OpAtomicLoad %int %12 %invocation %uint_0'),
  );
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['no-insertion-point', { instructionToInsertBefore: at(12, Op.BranchConditional) }],
  ['pointer-unavailable', { pointerId: 12, instructionToInsertBefore: at(12, Op.AccessChain) }],
  ['pointer-unavailable', { pointerId: given.id('input') }],
  ['class-has-no-atomics', { ...atomic, pointerId: 11 }],
  ['type-has-no-atomics', { ...atomic, pointerId: given.id('buffer') }],
  ['wrong-scope', { ...atomic, memoryScopeId: given.id('uint_1') }],
  ['wrong-semantics', { ...atomic, memorySemanticsId: given.id('uint_0') }],
])('refuses: %s', (reason, change) => expectRefusal(load, { ...message, ...change }, given, reason));

test.each([
  ['may-race', { pointerId: 12 }],
  ['variable-is-new-to-entry-point', { pointerId: given.id('unused'), instructionToInsertBefore: at(20, Op.Branch) }],
  ['semantics-not-in-vulkan', { ...atomic }],
])('hazard: %s', (reason, change) => expectHazard(load, { ...message, ...change }, given, reason));

testGuards(load, {
  given: '%11 = OpVariable %Workgroup_uint Workgroup; ...; dead block',
  message: {
    ...message,
    isAtomic: true,
    memoryScopeId: '%uint_4',
    memorySemanticsId: '%uint_0',
    relaxedSemantics: true,
    instructionToInsertBefore: END,
  },
  refusals: {
    'no-insertion-point': [{ instructionToInsertBefore: at(77, Op.Return) }],
    'class-has-no-atomics': ['%11 = OpVariable %Private_uint Private'],
    'type-has-no-atomics': ['%11 = OpVariable %Workgroup_long Workgroup'],
    'wrong-scope': [{ memoryScopeId: '%ulong_4' }, ['%5 = OpSpecConstant %uint 4', { memoryScopeId: 5 }]],
    'wrong-semantics': [
      [
        'version 1.5; OpCapability VulkanMemoryModel; OpMemoryModel Logical Vulkan',
        { memorySemanticsId: '%uint_256', relaxedSemantics: false },
      ],
    ],
  },
  hazards: {
    'atomic-needs-a-device-feature': ['%11 = OpVariable %Workgroup_float Workgroup'],
    'atomic-on-this-memory': [
      '%11 = OpAccessChain %Uniform_int %var_Uniform_block_int %int_0',
      'stage Kernel; -dead block',
    ],
  },
});

testLaws(load);
