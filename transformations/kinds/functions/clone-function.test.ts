import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { cloneFunction } from './clone-function.ts';

const message = { functionCallId: 12, resultIdMap: pairs({ 20: 50, 21: 51, 22: 52, 23: 53 }) };
const given = fixture({
  facts: [{ idIsIrrelevant: { resultId: 21 } }],
  annotations: 'OpDecorate %23 NoContraction\n+ OpDecorate %53 NoContraction',
  globals: '%5 = OpTypeFunction %float %float',
  body: `
    %10 = OpLabel
    %11 = OpFunctionCall %float %20 %float_0
  - %12 = OpFunctionCall %float %20 %float_1
  + %12 = OpFunctionCall %float %50 %float_1
          OpReturn`,
  functions: `
    %20 = OpFunction %float None %5
    %21 = OpFunctionParameter %float
    %22 = OpLabel
    %23 = OpFMul %float %21 %21
          OpReturnValue %23
          OpFunctionEnd
  + %50 = OpFunction %float None %5
  + %51 = OpFunctionParameter %float
  + %52 = OpLabel
  + %53 = OpFMul %float %51 %51
  +       OpReturnValue %53
  +       OpFunctionEnd`,
});

test('one call gets a copy, with its decorations and facts', () => {
  expect(expectRewrite(cloneFunction, message, given).facts.isIrrelevant(51)).toBe(true);
});

test.each([
  ['no-such-call', { functionCallId: 23 }],
  ['too-few-ids', { resultIdMap: pairs({ 20: 50 }) }],
])('refuses: %s', (reason, change) => expectRefusal(cloneFunction, { ...message, ...change }, given, reason));

testLaws(cloneFunction);
