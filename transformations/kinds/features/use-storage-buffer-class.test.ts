import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { useStorageBufferClass } from './use-storage-buffer-class.ts';

const message = { structId: 20, pointerTypeToFreshId: pairs({ 21: 50, 23: 51 }) };
const parts = {
  annotations: `
  - OpDecorate %20 BufferBlock
  + OpDecorate %20 Block
    OpMemberDecorate %20 0 Offset 0
    OpDecorate %22 DescriptorSet 0
    OpDecorate %22 Binding 0`,
  globals: `
    %20 = OpTypeStruct %int
    %21 = OpTypePointer Uniform %20
  + %50 = OpTypePointer StorageBuffer %20
  - %22 = OpVariable %21 Uniform
  + %22 = OpVariable %50 StorageBuffer
    %23 = OpTypePointer Uniform %int
  + %51 = OpTypePointer StorageBuffer %int`,
  body: `
    %10 = OpLabel
  - %11 = OpAccessChain %23 %22 %int_0
  + %11 = OpAccessChain %51 %22 %int_0
          OpStore %11 %int_1
          OpReturn`,
};
const given = fixture(parts);

test('the variable and its access chains change class', () => {
  expectRewrite(useStorageBufferClass, message, given);
});

test.each([
  ['not-a-buffer-block', { structId: 21 }],
  ['id-in-use', { pointerTypeToFreshId: pairs({ 21: 50, 23: 11 }) }],
  ['type-has-no-fresh-id', { pointerTypeToFreshId: pairs({ 21: 50 }) }],
])('refuses: %s', (reason, change) => expectRefusal(useStorageBufferClass, { ...message, ...change }, given, reason));

test('refuses a module older than 1.3', () =>
  expectRefusal(useStorageBufferClass, message, fixture({ ...parts, version: '1.0' }), 'needs-spirv-1.3'));

testLaws(useStorageBufferClass);
