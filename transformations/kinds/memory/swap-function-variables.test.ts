import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { swapFunctionVariables } from './swap-function-variables.ts';

const given = fixture({
  body: `
    %10 = OpLabel
  - %11 = OpVariable %int_ptr Function
  + %13 = OpVariable %int_ptr Function
    %12 = OpVariable %int_ptr Function
  - %13 = OpVariable %int_ptr Function
  + %11 = OpVariable %int_ptr Function
    OpReturn`,
  functions: `
    %40 = OpFunction %void None %void_fn
    %41 = OpLabel
    %42 = OpVariable %int_ptr Function
    OpReturn
    OpFunctionEnd`,
});
const message = { resultId1: 13, resultId2: 11 };

test('those between stay where they are', () => {
  expectRewrite(swapFunctionVariables, message, given);
});

test.each([
  ['not-a-local-variable', { resultId1: 10 }],
  ['different-functions', { resultId1: 42 }],
])('refuses: %s', (reason, change) => expectRefusal(swapFunctionVariables, { ...message, ...change }, given, reason));

testGuards(swapFunctionVariables, {
  given: '%11 = OpVariable %Function_int Function; %13 = OpVariable %Function_int Function',
  message,
  refusals: {
    'not-a-local-variable': ['%11 = OpUndef %int', '%13 = OpUndef %int'],
    'passes-its-use': [
      '%11 = OpVariable %Function_int Function %12 = OpExtInst %void %debug DebugDeclare %debug_local %11 %debug_expression',
    ],
  },
});

testLaws(swapFunctionVariables);
