import { expect, test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addParameter } from './add-parameter.ts';

const given = fixture({
  globals: '%8 = OpUndef %int\n+ %51 = OpTypeFunction %void %int',
  body: `
    %10 = OpLabel
     %9 = OpVariable %int_ptr Function
  - %11 = OpFunctionCall %void %20
  + %11 = OpFunctionCall %void %20 %int_2
          OpReturn`,
  functions: `
  - %20 = OpFunction %void None %void_fn
  + %20 = OpFunction %void None %51
  + %50 = OpFunctionParameter %int
    %21 = OpLabel
          OpReturn
          OpFunctionEnd`,
});
const message = {
  functionId: 20,
  parameterFreshId: 50,
  parameterTypeId: given.id('int'),
  callParameterIds: pairs({ 11: given.id('int_2') }),
  functionTypeFreshId: 51,
};

test('the parameter is irrelevant, and a shared type is left alone', () => {
  expect(expectRewrite(addParameter, message, given).facts.isIrrelevant(50)).toBe(true);
});

test('a pointer to memory that matters is a hazard', () => {
  const change = { parameterTypeId: given.id('int_ptr'), callParameterIds: pairs({ 11: 9 }) };
  expectHazard(addParameter, { ...message, ...change }, given, 'pointee-matters');
});

test.each([
  ['signature-is-fixed', { functionId: given.id('main') }],
  ['unsupported-type', { parameterTypeId: given.id('void') }],
  ['wrong-argument', { callParameterIds: [] }],
  ['id-in-use', { functionTypeFreshId: 50 }],
])('refuses: %s', (reason, change) => expectRefusal(addParameter, { ...message, ...change }, given, reason));

test('hazard: undefined-argument', () =>
  expectHazard(addParameter, { ...message, callParameterIds: pairs({ 11: 8 }) }, given, 'undefined-argument'));

testLaws(addParameter);
