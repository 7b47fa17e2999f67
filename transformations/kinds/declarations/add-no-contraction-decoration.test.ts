import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addNoContractionDecoration } from './add-no-contraction-decoration.ts';

const given = fixture({
  annotations: `
    OpDecorate %12 NoContraction
  + OpDecorate %11 NoContraction`,
  body: `
    %10 = OpLabel
    %11 = OpFMul %float %float_1 %float_1
    %12 = OpFAdd %float %11 %11
    OpReturn`,
});
const message = { resultId: 11 };

test('the decoration goes last', () => {
  expectRewrite(addNoContractionDecoration, message, given);
});

test.each([
  ['not-arithmetic', { resultId: 10 }],
  ['already-decorated', { resultId: 12 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addNoContractionDecoration, { ...message, ...change }, given, reason),
);

testLaws(addNoContractionDecoration);
