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
  ['id-in-use', { freshId: 11 }],
  ['argument-cannot-be-selected', { functionCallId: 99 }],
])('refuses: %s', (reason, change) => expectRefusal(selectArgument, { ...message, ...change }, given, reason));

test.each([
  ['wrong-condition', { conditionId: 2 }],
  ['wrong-other-value', { otherId: 3 }],
  ['changes-the-argument', { conditionId: 4 }],
  ['argument-cannot-be-selected', { argumentIndex: 1, otherId: 7 }],
])('refuses: %s, for %j', (reason, change) => {
  const shader = fixture({
    facts: [{ idIsIrrelevant: { resultId: 4 } }],
    globals: `
      %2 = OpUndef %bool %3 = OpUndef %int %4 = OpConstantFalse %bool
      %6 = OpTypeVector %int 2 %7 = OpConstantNull %6 %5 = OpTypeFunction %void %int %6`,
    body: '%10 = OpLabel %11 = OpFunctionCall %void %20 %int_1 %7 OpReturn',
    functions: `%20 = OpFunction %void None %5 %21 = OpFunctionParameter %int
        %22 = OpFunctionParameter %6 %23 = OpLabel OpReturn OpFunctionEnd`,
  });
  expectRefusal(selectArgument, { ...message, ...change }, shader, reason);
});

test('a pointer cannot be selected', () => {
  const shader = fixture({
    version: '1.4',
    globals: '%5 = OpTypeFunction %void %int_ptr',
    body: '%10 = OpLabel %9 = OpVariable %int_ptr Function %11 = OpFunctionCall %void %20 %9 OpReturn',
    functions: '%20 = OpFunction %void None %5 %21 = OpFunctionParameter %int_ptr %22 = OpLabel OpReturn OpFunctionEnd',
  });
  expectRefusal(selectArgument, { ...message, otherId: 9 }, shader, 'argument-cannot-be-selected');
});

testLaws(selectArgument);
