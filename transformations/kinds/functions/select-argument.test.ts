import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { selectArgument } from './select-argument.ts';

const given = fixture({
  globals: '%5 = OpTypeFunction %void %int',
  body: `
    %10 = OpLabel
  - %11 = OpFunctionCall %void %20 %int_1
  + %50 = OpSelect %int %false %int_2 %int_1
  + %11 = OpFunctionCall %void %20 %50
          OpReturn`,
  functions: `
    %20 = OpFunction %void None %5
    %21 = OpFunctionParameter %int
    %22 = OpLabel
          OpReturn
          OpFunctionEnd`,
});
const message = {
  functionCallId: 11,
  argumentIndex: 0,
  conditionId: given.id('false'),
  otherId: given.id('int_2'),
  argumentIsFirst: false,
  freshId: 50,
};

test('a constant condition chooses the old argument', () => {
  expectRewrite(selectArgument, message, given);
});

test.each([
  ['changes-the-argument', { argumentIsFirst: true }],
  ['wrong-condition', { conditionId: given.id('int_1') }],
  ['wrong-other-value', { otherId: given.id('uint_1') }],
  ['argument-cannot-be-selected', { argumentIndex: 1 }],
])('refuses: %s', (reason, change) => expectRefusal(selectArgument, { ...message, ...change }, given, reason));

testLaws(selectArgument);
