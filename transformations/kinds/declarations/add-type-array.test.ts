import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addTypeArray } from './add-type-array.ts';

const given = fixture({
  annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0`,
  globals: `
    %block = OpTypeStruct %int
    %blocks = OpTypeArray %block %int_2
    %two = OpSpecConstant %int 2
  + %50 = OpTypeArray %float %two`,
});
const message = { freshId: 50, elementTypeId: given.id('float'), sizeId: given.id('two'), allowSpecConstant: true };

test('on request, the length is a specialisation constant', () => {
  expectRewrite(addTypeArray, message, given);
});

test.each([
  ['id-in-use', { freshId: given.id('int') }],
  ['not-a-data-type', { elementTypeId: given.id('void') }],
  ['is-a-block', { elementTypeId: given.id('block') }],
  ['not-a-length', { sizeId: given.id('int_0') }],
  ['not-a-length', { sizeId: given.id('float_1') }],
  ['not-a-length', { allowSpecConstant: false }],
  ['not-a-data-type', { elementTypeId: given.id('int_0') }],
])('refuses: %s', (reason, change) => expectRefusal(addTypeArray, { ...message, ...change }, given, reason));

test('hazard: element-is-not-plain-data', () =>
  expectHazard(addTypeArray, { ...message, elementTypeId: given.id('blocks') }, given, 'element-is-not-plain-data'));

test('a length of 64 bits is refused', () => {
  const wide = fixture({ header: 'OpCapability Int64', globals: '%2 = OpTypeInt 64 0 %3 = OpConstant %2 1' });
  expectRefusal(addTypeArray, { ...message, elementTypeId: 2, sizeId: 3 }, wide, 'not-a-length');
});

testLaws(addTypeArray);
