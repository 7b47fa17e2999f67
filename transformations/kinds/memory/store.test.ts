import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { store } from './store.ts';

const withLines = (live: string, dead: string) =>
  fixture({
    facts: [{ blockIsDeadFact: { blockId: 20 } }, { pointeeValueIsIrrelevantFact: { pointerId: 11 } }],
    annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    OpDecorate %constants Block
    OpMemberDecorate %constants 0 Offset 0
    OpDecorate %frozen DescriptorSet 0
    OpDecorate %frozen Binding 1
    OpDecorate %frozen NonWritable`,
    globals: `
    %block = OpTypeStruct %int
    %block_ptr = OpTypePointer StorageBuffer %block
    %member_ptr = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %block_ptr StorageBuffer
    %frozen = OpVariable %block_ptr StorageBuffer
    %constants = OpTypeStruct %int
    %constants_ptr = OpTypePointer PushConstant %constants
    %pushed = OpVariable %constants_ptr PushConstant
    %invocation = OpConstant %uint 4`,
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpAccessChain %member_ptr %buffer %int_0
    %13 = OpAccessChain %member_ptr %frozen %int_0
    ${live}
    OpSelectionMerge %30 None
    OpBranchConditional %false %20 %30
    %20 = OpLabel
    ${dead}
    OpBranch %30
    %30 = OpLabel
    %31 = OpIAdd %int %int_1 %int_1
    OpReturn`,
  });
const given = withLines('+ OpStore %11 %int_2', '');
const message = {
  pointerId: 11,
  valueId: given.id('int_2'),
  isAtomic: false,
  memoryScopeId: 0,
  memorySemanticsId: 0,
  instructionToInsertBefore: at(13, Op.SelectionMerge),
};
const inDeadBlock = { instructionToInsertBefore: at(20, Op.Branch) };

test('live code writes memory that does not matter', () => {
  expectRewrite(store, message, given);
});

test('a dead block writes a buffer, atomically too', () => {
  const plain = { ...message, ...inDeadBlock, pointerId: 12 };
  expectRewrite(store, plain, withLines('', '+ OpStore %12 %int_2'));
  expectRewrite(
    store,
    {
      ...plain,
      isAtomic: true,
      memoryScopeId: given.id('invocation'),
      memorySemanticsId: given.id('uint_0'),
      relaxedSemantics: true,
    },
    withLines('', '+ OpAtomicStore %12 %invocation %uint_0 %int_2'),
  );
});

test.each([
  ['no-insertion-point', { instructionToInsertBefore: at(11, Op.Variable) }],
  ['pointer-unavailable', { pointerId: given.id('int_1') }],
  ['read-only-pointer', { ...inDeadBlock, pointerId: given.id('pushed') }],
  ['read-only-pointer', { ...inDeadBlock, pointerId: given.id('frozen') }],
  ['store-would-matter', { pointerId: 12 }],
  ['wrong-value-type', { valueId: given.id('uint_1') }],
  ['value-unavailable', { valueId: 31 }],
])('refuses: %s', (reason, change) => expectRefusal(store, { ...message, ...change }, given, reason));

test('hazard: memory-may-be-read-only', () =>
  expectHazard(store, { ...message, ...inDeadBlock, pointerId: 13 }, given, 'memory-may-be-read-only'));

const RAYS = 'version 1.4; %11 = OpVariable %HitAttributeKHR_int HitAttributeKHR';
const BUFFER_BLOCK = 'OpDecorate %struct_int BufferBlock; OpMemberDecorate %struct_int 0 Offset 0';

testGuards(store, {
  given: '%11 = OpVariable %Workgroup_int Workgroup; ...; dead block',
  message: { ...message, valueId: '%int_1', instructionToInsertBefore: END },
  refusals: {
    'no-insertion-point': [{ instructionToInsertBefore: at(77, Op.Return) }],
    'read-only-pointer': [
      '%11 = OpVariable %Input_int Input',
      '%11 = OpVariable %UniformConstant_int UniformConstant',
      '%11 = OpAccessChain %Uniform_int %var_Uniform_block_int %int_0',
      [
        `%11 = OpVariable %Uniform_struct_int Uniform; ${BUFFER_BLOCK}; OpDecorate %11 NonWritable`,
        { valueId: '%undef_struct_int' },
      ],
      `stage AnyHitKHR; ${RAYS}`,
      `stage ClosestHitKHR; ${RAYS}`,
      'version 1.4; stage AnyHitKHR; %11 = OpAccessChain %ShaderRecordBufferKHR_int %var_ShaderRecordBufferKHR_block_int %int_0',
    ],
    'wrong-value-type': [{ valueId: '%gives_int' }],
    'needs-alignment': ['%11 = OpConvertUToPtr %PhysicalStorageBuffer_int %ulong_0'],
    'wrong-scope': [{ isAtomic: true }],
  },
  hazards: {
    'semantics-not-in-vulkan': [{ isAtomic: true, memoryScopeId: '%uint_4', memorySemanticsId: '%uint_256' }],
  },
});

testLaws(store);
