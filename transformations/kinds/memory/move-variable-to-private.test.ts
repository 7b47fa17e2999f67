import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { moveVariableToPrivate } from './move-variable-to-private.ts';

const given = fixture({
  globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %private_ptr = OpTypePointer Private %int
    %private_array_ptr = OpTypePointer Private %array
    %zeros = OpConstantNull %array
    %float_ptr = OpTypePointer Function %float
    %taker_fn = OpTypeFunction %void %int_ptr
  + %42 = OpVariable %private_array_ptr Private`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpVariable %float_ptr Function
    %13 = OpFunctionCall %void %taker %11
    OpReturn`,
  functions: `
    %taker = OpFunction %void None %taker_fn
    %40 = OpFunctionParameter %int_ptr
    %41 = OpLabel
  - %42 = OpVariable %array_ptr Function %zeros
  + OpStore %42 %zeros
  - %43 = OpAccessChain %int_ptr %42 %int_1
  + %43 = OpAccessChain %private_ptr %42 %int_1
    OpCopyMemory %43 %40
    OpReturn
    OpFunctionEnd
    %45 = OpFunction %void Pure %void_fn
    %46 = OpLabel
    %47 = OpVariable %int_ptr Function
    OpReturn
    OpFunctionEnd`,
});
const message = { variableId: 42 };

test('chains are retyped, and each call initialises the variable again', () => {
  expectRewrite(moveVariableToPrivate, message, given);
});

test.each([
  ['not-a-local-variable', { variableId: 40 }],
  ['variable-cannot-move', { variableId: 11 }],
  ['no-pointer-type', { variableId: 12 }],
  ['breaks-function-control', { variableId: 47 }],
])('refuses: %s', (reason, change) => expectRefusal(moveVariableToPrivate, { ...message, ...change }, given, reason));

testGuards(moveVariableToPrivate, {
  given: '%42 = OpVariable %Function_uint Function; %Private_uint',
  message,
  refusals: {
    'not-a-local-variable': ['%42 = OpCopyObject %Function_uint %var_Function_uint'],
    'function-may-be-reentered': ['%5 = OpFunctionParameter %int; livesafe %helper'],
    'variable-cannot-move': [
      'stage Kernel; -%Private_uint',
      'option beforeHlslLegalization; OpCapability VariablePointers; OpStore %var_Function_Function_uint %42',
    ],
  },
});

testLaws(moveVariableToPrivate);
