import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { permuteFunctionParameters } from './permute-function-parameters.ts';

const message = { functionId: 20, functionTypeFreshId: 50, permutation: [1, 0] };
const given = fixture({
  globals: `
  - %5 = OpTypeFunction %void %int %float
    %6 = OpConstant %int 6
  + %5 = OpTypeFunction %void %float %int`,
  body: `
    %10 = OpLabel
  - %11 = OpFunctionCall %void %20 %int_1 %float_1
  + %11 = OpFunctionCall %void %20 %float_1 %int_1
          OpReturn`,
  functions: `
    %20 = OpFunction %void None %5
  - %21 = OpFunctionParameter %int
    %22 = OpFunctionParameter %float
  + %21 = OpFunctionParameter %int
    %23 = OpLabel
          OpReturn
          OpFunctionEnd`,
});

test('calls follow, and a type with no other user is rewritten and moved last', () => {
  expectRewrite(permuteFunctionParameters, message, given);
});

test.each([
  ['signature-is-fixed', { functionId: given.id('main'), permutation: [] }],
  ['not-a-permutation', { permutation: [1, 1] }],
  ['id-in-use', { functionTypeFreshId: 6 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(permuteFunctionParameters, { ...message, ...change }, given, reason),
);

testLaws(permuteFunctionParameters);
