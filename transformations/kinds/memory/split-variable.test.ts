import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { splitVariable } from './split-variable.ts';

const given = fixture({
  globals: `
    %pair = OpTypeStruct %int %float
    %pair_ptr = OpTypePointer Function %pair
    %float_ptr = OpTypePointer Function %float
    %ones = OpConstantComposite %pair %int_1 %float_1
    %zeros = OpConstantNull %pair`,
  annotations: `
  - OpName %11 "pair"`,
  body: `
    %10 = OpLabel
  - %11 = OpVariable %pair_ptr Function %ones
  + %50 = OpVariable %int_ptr Function %int_1
  + %51 = OpVariable %float_ptr Function %float_1
    %12 = OpVariable %pair_ptr Function
    %13 = OpVariable %pair_ptr Function %zeros
    %14 = OpVariable %int_ptr Function
  - %15 = OpAccessChain %float_ptr %11 %int_1
  + %15 = OpAccessChain %float_ptr %51
    OpStore %15 %float_0
    OpStore %12 %ones
    OpReturn`,
});
const message = { variableId: 11, freshIds: [50, 51] };

test('each element gets its part of the initialiser', () => {
  expectRewrite(splitVariable, message, given);
});

test.each([
  ['id-in-use', { freshIds: [50] }],
  ['variable-cannot-be-split', { variableId: 14 }],
  ['used-whole', { variableId: 12 }],
  ['initialiser-has-no-parts', { variableId: 13 }],
])('refuses: %s', (reason, change) => expectRefusal(splitVariable, { ...message, ...change }, given, reason));

testGuards(splitVariable, {
  given: '%11 = OpVariable %Function_int2 Function; %Function_int',
  message,
  refusals: {
    'variable-cannot-be-split': [
      { variableId: 77 },
      '%11 = OpVariable %Function_strided Function',
      'OpDecorate %11 RelaxedPrecision',
      '%12 = OpFunctionCall %void %takes_Function_int2 %11',
    ],
    'used-whole': [
      '%12 = OpAccessChain %Function_int2 %11',
      '%12 = OpAccessChain %Function_int %11 %spec',
      '%12 = OpAccessChain %Function_int %11 %int_2',
    ],
    'no-pointer-type': ['-%Function_int'],
  },
});

testLaws(splitVariable);
