import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { moveVariableToFunction } from './move-variable-to-function.ts';

const given = fixture({
  globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %private_ptr = OpTypePointer Private %int
    %private_array_ptr = OpTypePointer Private %array
    %zeros = OpConstantNull %array
  - %11 = OpVariable %private_array_ptr Private %zeros
    %12 = OpVariable %private_ptr Private`,
  body: `
    %10 = OpLabel
  + %11 = OpVariable %array_ptr Function %zeros
  - %13 = OpAccessChain %private_ptr %11 %int_1
  + %13 = OpAccessChain %int_ptr %11 %int_1
    OpCopyMemory %12 %13
    OpReturn`,
  functions: `
    %40 = OpFunction %void None %void_fn
    %41 = OpLabel
    OpStore %12 %int_1
    OpReturn
    OpFunctionEnd`,
});
const message = { variableId: 11 };

test('chains are retyped, and the initialiser stays', () => {
  expectRewrite(moveVariableToFunction, message, given);
});

test('refuses: not-private-to-one-entry-point', () =>
  expectRefusal(moveVariableToFunction, { ...message, variableId: 12 }, given, 'not-private-to-one-entry-point'));

testGuards(moveVariableToFunction, {
  given: '%11 = OpVariable %Private_int Private; %Function_int; %12 = OpLoad %int %11',
  message,
  refusals: {
    'not-private-to-one-entry-point': [
      { variableId: 77 },
      ['%5 = OpConstant %int 6; %13 = OpSNegate %int %5', { variableId: 5 }],
      '%11 = OpVariable %Workgroup_int Workgroup',
      '%5 = OpFunctionParameter %int',
    ],
    'variable-cannot-move': [
      '%11 = OpVariable %Private_strided Private; %12 = OpLoad %strided %11',
      'OpDecorate %11 Volatile',
      '%13 = OpFunctionCall %void %takes_Private_int %11',
    ],
    'no-pointer-type': ['-%Function_int'],
  },
});

testLaws(moveVariableToFunction);
