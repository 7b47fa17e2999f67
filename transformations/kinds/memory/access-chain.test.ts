import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { accessChain } from './access-chain.ts';

const given = fixture({
  facts: [{ pointeeValueIsIrrelevantFact: { pointerId: 11 } }, { idIsIrrelevant: { resultId: 14 } }],
  globals: `
    %array = OpTypeArray %int %int_2
    %outer = OpTypeStruct %float %array
    %outer_ptr = OpTypePointer Function %outer`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %outer_ptr Function
    %12 = OpVariable %int_ptr Function
    %13 = OpIAdd %int %int_2 %int_2
    %14 = OpCopyObject %int %int_1
    %15 = OpLoad %int %12
    %16 = OpCopyObject %uint %uint_0
  + %51 = OpULessThanEqual %bool %13 %int_1
  + %52 = OpSelect %int %51 %13 %int_1
  + %50 = OpAccessChain %int_ptr %11 %int_1 %52
    OpReturn`,
});
const one = given.id('int_1');
const message = {
  freshId: 50,
  pointerId: 11,
  indexId: [one, 13],
  instructionToInsertBefore: at(16, Op.Return),
  freshIdsForClamping: pairs({ 51: 52 }),
};

test('array indexes are clamped, and irrelevance is passed on', () => {
  expect(expectRewrite(accessChain, message, given).facts.irrelevantPointees.has(50)).toBe(true);
});

test.each([
  ['id-in-use', { freshIdsForClamping: pairs({ 51: 50 }) }],
  ['no-insertion-point', { instructionToInsertBefore: at(12, Op.Variable) }],
  ['pointer-unavailable', { pointerId: 13 }],
  ['not-a-sized-composite', { pointerId: 12 }],
  ['bad-index', { indexId: [13] }],
  ['bad-index', { indexId: [given.id('int_2')] }],
  ['bad-index', { instructionToInsertBefore: at(13, Op.IAdd) }],
  ['cannot-clamp', { freshIdsForClamping: [] }],
  ['no-pointer-type', { indexId: [one] }],
])('refuses: %s', (reason, change) => expectRefusal(accessChain, { ...message, ...change }, given, reason));

test.each([
  ['index-is-irrelevant', { indexId: [one, 14] }],
  ['index-may-be-undefined', { indexId: [one, 15] }],
])('hazard: %s', (reason, change) => expectHazard(accessChain, { ...message, ...change }, given, reason));

testLaws(accessChain);
