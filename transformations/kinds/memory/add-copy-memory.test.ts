import { expect, test } from 'vitest';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { addCopyMemory } from './add-copy-memory.ts';

const given = fixture({
  annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0`,
  globals: `
    %block = OpTypeStruct %int
    %block_ptr = OpTypePointer StorageBuffer %block
    %member_ptr = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %block_ptr StorageBuffer
    %private_ptr = OpTypePointer Private %int
  + %50 = OpVariable %private_ptr Private %int_0`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpAccessChain %member_ptr %buffer %int_0
  + OpCopyMemory %50 %11
    OpReturn`,
});
const message = {
  instructionDescriptor: at(12, Op.Return),
  freshId: 50,
  sourceId: 11,
  storageClass: StorageClass.Private,
  initializerId: given.id('int_0'),
};

test('the content of the copy is irrelevant', () => {
  expect(expectRewrite(addCopyMemory, message, given).facts.irrelevantPointees.has(50)).toBe(true);
});

test.each([
  ['id-in-use', { freshId: 12 }],
  ['no-insertion-point', { instructionDescriptor: at(11, Op.Variable) }],
  ['pointer-unavailable', { sourceId: given.id('int_0') }],
  ['not-copyable', { sourceId: given.id('buffer') }],
  ['wrong-initialiser', { initializerId: 0 }],
])('refuses: %s', (reason, change) => expectRefusal(addCopyMemory, { ...message, ...change }, given, reason));

test('hazard: may-race', () => expectHazard(addCopyMemory, { ...message, sourceId: 12 }, given, 'may-race'));

test('a texel is not copied, even in a dead block', () => {
  const image = fixture({
    facts: [{ blockIsDeadFact: { blockId: 20 } }],
    globals: `
      %image = OpTypeImage %int 2D 0 0 0 2 R32i
      %image_ptr = OpTypePointer UniformConstant %image
      %texel_ptr = OpTypePointer Image %int
      %picture = OpVariable %image_ptr UniformConstant
      %point = OpTypeVector %int 2
      %origin = OpConstantNull %point`,
    body: `
      %10 = OpLabel
      %11 = OpImageTexelPointer %texel_ptr %picture %origin %uint_0
      OpSelectionMerge %30 None
      OpBranchConditional %false %20 %30
      %20 = OpLabel
      OpBranch %30
      %30 = OpLabel
      OpReturn`,
  });
  const step = {
    ...message,
    instructionDescriptor: at(20, Op.Branch),
    storageClass: StorageClass.Function,
    initializerId: image.id('int_0'),
  };
  expectHazard(addCopyMemory, step, image, 'special-memory');
});

testGuards(addCopyMemory, {
  given: '%11 = OpVariable %Function_int Function; %Private_int',
  message: { ...message, instructionDescriptor: END, initializerId: '%int_0' },
  refusals: {
    'no-insertion-point': [{ instructionDescriptor: at(77, Op.Return) }],
    'not-copyable': ['%11 = OpVariable %UniformConstant_struct_sampler UniformConstant'],
    'needs-alignment': ['%11 = OpConvertUToPtr %PhysicalStorageBuffer_int %ulong_0'],
    'wrong-initialiser': [{ initializerId: '%undef_int' }],
  },
  hazards: {
    'type-does-not-suit-a-variable': [
      ['%11 = OpVariable %Private_strided Private', { initializerId: '%null_strided' }],
    ],
  },
});

testLaws(addCopyMemory);
