// What keeps the kinds that change a signature from doing so.

import { test } from 'vitest';
import { expectHazard, expectRefusal, fixture } from '../../../test-support/fixture.ts';
import { addParameter } from './add-parameter.ts';
import { passPointerByValue } from './pass-pointer-by-value.ts';
import { passValueByPointer } from './pass-value-by-pointer.ts';
import { permuteFunctionParameters } from './permute-function-parameters.ts';
import { replaceParameterWithGlobal } from './replace-parameter-with-global.ts';
import { replaceParamsWithStruct } from './replace-params-with-struct.ts';
import { returnThroughMemory } from './return-through-memory.ts';

const library = ({ type = '%2', result = '%2', decorations = '', count = 1, body = '%22 = OpLabel OpUnreachable' }) =>
  fixture({
    module: `; Version: 1.3
      OpCapability Shader OpCapability Linkage OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16"
      OpMemoryModel Logical GLSL450 OpDecorate %10 Block OpMemberDecorate %16 0 Offset 0 ${decorations}
      %1 = OpTypeVoid %2 = OpTypeInt 32 1 %3 = OpConstant %2 0 %4 = OpTypePointer Function %2
      %6 = OpTypePointer Private %2 %7 = OpTypeStruct %2 %8 = OpTypePointer Input %2 %9 = OpTypeFloat 16 BFloat16KHR
      %10 = OpTypeStruct %2 %2 %11 = OpTypePointer Function %10 %12 = OpTypeFloat 32 %13 = OpTypePointer Private %12
      %14 = OpTypePointer Workgroup %2 %16 = OpTypeStruct %2
      %17 = OpTypePointer Private %16 %18 = OpConstantComposite %16 %3
      %23 = OpSpecConstant %2 2 %24 = OpTypeArray %2 %23
      %5 = OpTypeFunction ${result} ${`${type} `.repeat(count)}
      %20 = OpFunction ${result} None %5 %21 = OpFunctionParameter ${type}
      ${Array.from({ length: count - 1 }, (_, index) => `%${100 + index} = OpFunctionParameter ${type}`).join(' ')}
      ${body} OpFunctionEnd`,
  });
// It has the fields of all these kinds.
const message = {
  functionId: 20,
  parameterId: 21,
  parameterTypeId: 2,
  permutation: [0],
  usesGlobal: false,
  spareId: [50, 51, 52, 53],
  parameterFreshId: 50,
  functionTypeFreshId: 51,
  globalVariableFreshId: 52,
  callParameterIds: [],
  freshFunctionTypeId: 50,
  freshParameterId: 51,
  callerIdToFreshCompositeId: [],
};
const packing = { parameterId: [21] };
const exported = { decorations: 'OpDecorate %20 LinkageAttributes "f" Export' };
const imported = { decorations: 'OpDecorate %20 LinkageAttributes "f" Import', body: '' };
const decorated = { decorations: 'OpDecorate %21 Uniform' };

test.each([
  ['signature-is-fixed', addParameter, { functionId: 99 }, {}],
  ['signature-is-fixed', addParameter, {}, { count: 255 }],
  ['unsupported-type', addParameter, { parameterTypeId: 99 }, {}],
  ['unsupported-type', addParameter, { parameterTypeId: 8 }, {}],
  ['unsupported-type', addParameter, { parameterTypeId: 9 }, {}],
  ['unsupported-type', addParameter, { parameterTypeId: 11 }, {}],
  ['signature-is-fixed', permuteFunctionParameters, { functionId: 99 }, {}],
  ['not-a-changeable-parameter', passPointerByValue, { parameterId: 99 }, {}],
  ['not-a-changeable-parameter', passPointerByValue, {}, { ...exported, type: '%4' }],
  ['unsupported-parameter', passPointerByValue, {}, { type: '%6' }],
  ['unsupported-parameter', passPointerByValue, {}, { type: '%11' }],
  ['unsupported-parameter', passPointerByValue, {}, { type: '%4', decorations: 'OpDecorate %21 Restrict' }],
  [
    'callee-needs-the-original',
    passPointerByValue,
    {},
    { type: '%4', body: '%22 = OpLabel %25 = OpLoad %2 %21 Volatile OpUnreachable' },
  ],
  ['too-few-ids', passPointerByValue, { spareId: [] }, { type: '%4' }],
  ['not-a-changeable-parameter', passValueByPointer, {}, exported],
  ['unsupported-parameter', passValueByPointer, {}, { type: '%4' }],
  ['unsupported-parameter', passValueByPointer, {}, decorated],
  ['not-a-changeable-parameter', replaceParameterWithGlobal, {}, imported],
  ['unsupported-parameter', replaceParameterWithGlobal, {}, { type: '%4' }],
  ['unsupported-parameter', replaceParameterWithGlobal, {}, decorated],
  ['no-type-or-initialiser', replaceParameterWithGlobal, {}, { type: '%12' }],
  ['id-in-use', replaceParameterWithGlobal, { globalVariableFreshId: 20 }, {}],
  ['not-a-changeable-parameter', replaceParamsWithStruct, { parameterId: [] }, {}],
  ['wrong-parameters', replaceParamsWithStruct, { parameterId: [21, 3] }, {}],
  ['unsupported-parameter', replaceParamsWithStruct, packing, { type: '%4' }],
  ['unsupported-parameter', replaceParamsWithStruct, packing, decorated],
  ['signature-is-fixed', returnThroughMemory, { functionId: 99 }, {}],
  ['signature-is-fixed', returnThroughMemory, {}, exported],
  ['signature-is-fixed', returnThroughMemory, {}, { count: 255 }],
  ['unsupported-result', returnThroughMemory, {}, { result: '%1' }],
  ['unsupported-result', returnThroughMemory, {}, { decorations: 'OpDecorate %20 Uniform' }],
  ['too-few-ids', returnThroughMemory, { spareId: [] }, {}],
])('refuses: %s, row %#', (reason, kind, change, parts) =>
  expectRefusal(kind, { ...message, ...change }, library(parts), reason),
);

test.each([
  ['function-is-linked', addParameter, {}, exported],
  ['not-plain-data', addParameter, { parameterTypeId: 24 }, { decorations: 'OpDecorate %23 SpecId 0' }],
  ['may-race', addParameter, { parameterTypeId: 14 }, {}],
  ['function-is-linked', permuteFunctionParameters, {}, exported],
  ['function-is-linked', replaceParameterWithGlobal, {}, exported],
  ['type-does-not-suit-a-variable', replaceParameterWithGlobal, {}, { type: '%16' }],
  ['function-is-linked', replaceParamsWithStruct, packing, exported],
])('hazard: %s, row %#', (reason, kind, change, parts) =>
  expectHazard(kind, { ...message, ...change }, library(parts), reason),
);
