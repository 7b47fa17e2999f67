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
  ['not-arithmetic', { resultId: given.id('float_1') }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addNoContractionDecoration, { ...message, ...change }, given, reason),
);

test.each([
  ['OpCapability FloatControls2 OpExtension "SPV_KHR_float_controls2"', ''],
  ['OpCapability Kernel', 'OpDecorate %3 FPFastMathMode NotNaN'],
])('fast-math modes rule it out: %s', (capability, annotation) => {
  const module = `; Version: 1.3
    OpCapability Shader OpCapability Linkage ${capability} OpMemoryModel Logical GLSL450 ${annotation}
    %1 = OpTypeFloat 32 %2 = OpTypeFunction %1 %1
    %4 = OpFunction %1 None %2 %5 = OpFunctionParameter %1
    %6 = OpLabel %3 = OpFNegate %1 %5 OpReturnValue %3 OpFunctionEnd`;
  expectRefusal(addNoContractionDecoration, { resultId: 3 }, fixture({ module }), 'has-fast-math-modes');
});

testLaws(addNoContractionDecoration);
