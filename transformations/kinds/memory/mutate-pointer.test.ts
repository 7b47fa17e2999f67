import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { mutatePointer } from './mutate-pointer.ts';

const given = fixture({
  stage: 'GLCompute',
  facts: [{ idIsIrrelevant: { resultId: 5 } }],
  annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0`,
  globals: `
    %5 = OpConstant %int 0
    %block = OpTypeStruct %int
    %block_ptr = OpTypePointer StorageBuffer %block
    %member_ptr = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %block_ptr StorageBuffer
    %float_ptr = OpTypePointer Function %float
    %shared_ptr = OpTypePointer Workgroup %int
    %shared = OpVariable %shared_ptr Workgroup`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpVariable %float_ptr Function
  + %50 = OpLoad %int %11
  + OpStore %11 %5
  + OpStore %11 %50
    OpReturn`,
});
const message = { pointerId: 11, freshId: 50, insertBefore: at(12, Op.Return) };

test('the old value is restored', () => {
  expectRewrite(mutatePointer, message, given);
});

test.each([
  ['id-in-use', { freshId: 12 }],
  ['no-insertion-point', { insertBefore: at(12, Op.Variable) }],
  ['pointer-unavailable', { pointerId: 5 }],
  ['storage-class-not-allowed', { pointerId: given.id('buffer') }],
  ['no-irrelevant-zero', { pointerId: 12 }],
])('refuses: %s', (reason, change) => expectRefusal(mutatePointer, { ...message, ...change }, given, reason));

test('hazard: may-race', () =>
  expectHazard(mutatePointer, { ...message, pointerId: given.id('shared') }, given, 'may-race'));

testGuards(mutatePointer, {
  given: '%11 = OpVariable %Function_int Function; irrelevant %int_0',
  message: { ...message, insertBefore: END },
  refusals: {
    'no-insertion-point': [{ insertBefore: at(77, Op.Return) }],
    'no-irrelevant-zero': [
      '%11 = OpVariable %Function_block_int Function; %5 = OpConstantComposite %block_int %int_0; irrelevant %5',
    ],
  },
});

testLaws(mutatePointer);
