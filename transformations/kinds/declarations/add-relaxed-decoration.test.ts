import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addRelaxedDecoration } from './add-relaxed-decoration.ts';

const given = fixture({
  facts: [{ blockIsDeadFact: { blockId: 20 } }],
  header: 'OpCapability Float64',
  annotations: `
    OpDecorate %22 RelaxedPrecision
  + OpDecorate %21 RelaxedPrecision`,
  globals: '%double = OpTypeFloat 64',
  body: `
    %10 = OpLabel
    %11 = OpFNegate %float %float_1
    OpSelectionMerge %30 None
    OpBranchConditional %false %20 %30
    %20 = OpLabel
    %21 = OpFMul %float %11 %11
    %22 = OpFAdd %float %21 %11
    %23 = OpFConvert %double %22
    %24 = OpCopyObject %float %11
    OpBranch %30
    %30 = OpLabel
    OpReturn`,
});
const message = { resultId: 21 };

test('the decoration goes last', () => {
  expectRewrite(addRelaxedDecoration, message, given);
});

test.each([
  ['not-numeric', { resultId: 24 }],
  ['block-is-live', { resultId: 11 }],
  ['already-decorated', { resultId: 22 }],
  ['not-numeric', { resultId: 99 }],
])('refuses: %s', (reason, change) => expectRefusal(addRelaxedDecoration, { ...message, ...change }, given, reason));

test('hazard: not-32-bit', () => expectHazard(addRelaxedDecoration, { ...message, resultId: 23 }, given, 'not-32-bit'));

testLaws(addRelaxedDecoration);
