import { expect, test } from 'vitest';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { Op, StorageClass } from '../../spirv/enums.generated.ts';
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

testLaws(addCopyMemory);
