import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addForwardingWrapper } from './add-forwarding-wrapper.ts';

const message = { functionCallId: 11, functionControl: 2, spareId: [50, 51, 52, 53] };
const given = fixture({
  globals: '%5 = OpTypeFunction %int %int',
  body: `
    %10 = OpLabel
  - %11 = OpFunctionCall %int %20 %int_1
  + %11 = OpFunctionCall %int %50 %int_1
          OpReturn`,
  functions: `
    %20 = OpFunction %int None %5
    %21 = OpFunctionParameter %int
    %22 = OpLabel
          OpReturnValue %21
          OpFunctionEnd
  + %50 = OpFunction %int DontInline %5
  + %51 = OpFunctionParameter %int
  + %52 = OpLabel
  + %53 = OpFunctionCall %int %20 %51
  +       OpReturnValue %53
  +       OpFunctionEnd`,
});

test('the wrapper passes on the arguments and the result', () => {
  expectRewrite(addForwardingWrapper, message, given);
});

test.each([
  ['no-such-call', { functionCallId: 20 }],
  ['wrong-control', { functionControl: 4 }],
  ['too-few-ids', { spareId: [50, 51, 52] }],
])('refuses: %s', (reason, change) => expectRefusal(addForwardingWrapper, { ...message, ...change }, given, reason));

testLaws(addForwardingWrapper);
