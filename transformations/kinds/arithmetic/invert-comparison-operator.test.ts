import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { invertComparisonOperator } from './invert-comparison-operator.ts';

const given = fixture({
  body: `
    %10 = OpLabel
  - %11 = OpFOrdLessThan %bool %float_0 %float_1
  + %50 = OpFUnordGreaterThanEqual %bool %float_0 %float_1
  + %11 = OpLogicalNot %bool %50
    %12 = OpLogicalEqual %bool %11 %true
          OpReturn`,
});
const message = { operatorId: 11, freshId: 50 };

test('an ordered comparison becomes an unordered one', () => expectRewrite(invertComparisonOperator, message, given));

test.each([
  ['not-a-comparison', { operatorId: 12 }],
  ['id-in-use', { freshId: 12 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(invertComparisonOperator, { ...message, ...change }, given, reason),
);

testGuards(invertComparisonOperator, {
  given: '%11 = OpFOrdLessThan %bool %float_0 %float_1',
  message,
  refusals: { 'not-a-comparison': [{ operatorId: 77 }] },
  hazards: { 'loses-decorations': ['stage Kernel; OpDecorate %11 FPFastMathMode NotNaN'] },
});

testLaws(invertComparisonOperator);
