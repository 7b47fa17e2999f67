import { test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceParamsWithStruct } from './replace-params-with-struct.ts';

const message = {
  parameterId: [23, 21],
  freshFunctionTypeId: 50,
  freshParameterId: 51,
  callerIdToFreshCompositeId: pairs({ 11: 52 }),
};
const given = fixture({
  annotations: 'OpDecorate %4 Block',
  globals: `
    %4 = OpTypeStruct %float %int
    %6 = OpTypeStruct %float %int
  - %5 = OpTypeFunction %void %int %uint %float
  + %5 = OpTypeFunction %void %uint %6`,
  body: `
    %10 = OpLabel
  - %11 = OpFunctionCall %void %20 %int_2 %uint_1 %float_1
  + %52 = OpCompositeConstruct %6 %float_1 %int_2
  + %11 = OpFunctionCall %void %20 %uint_1 %52
          OpReturn`,
  functions: `
    %20 = OpFunction %void None %5
  - %21 = OpFunctionParameter %int
    %22 = OpFunctionParameter %uint
  - %23 = OpFunctionParameter %float
  + %51 = OpFunctionParameter %6
    %24 = OpLabel
  + %21 = OpCompositeExtract %int %51 1
  + %23 = OpCompositeExtract %float %51 0
          OpReturn
          OpFunctionEnd`,
});

test('callers pack and the callee unpacks', () => {
  expectRewrite(replaceParamsWithStruct, { ...message, structTypeId: 6 }, given);
});

test('the first struct with those members may be a Block', () =>
  expectHazard(replaceParamsWithStruct, message, given, 'not-plain-data'));

test.each([
  ['wrong-parameters', { parameterId: [21, 21] }],
  ['no-struct-type', { parameterId: [21, 22] }],
  ['call-has-no-id', { callerIdToFreshCompositeId: [] }],
  ['id-in-use', { freshParameterId: 52 }],
])('refuses: %s', (reason, change) => expectRefusal(replaceParamsWithStruct, { ...message, ...change }, given, reason));

testLaws(replaceParamsWithStruct);
