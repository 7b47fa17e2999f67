import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { retypeVariable } from './retype-variable.ts';

const withLines = (version: string, lines: string) =>
  fixture({
    version,
    globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %twin = OpTypeArray %int %int_2
    %twin_ptr = OpTypePointer Function %twin
    %two = OpSpecConstant %int 2
    %spec = OpTypeArray %int %two
    %spec_ptr = OpTypePointer Function %spec
    %open = OpSpecConstant %int 2
    %resizable = OpTypeArray %int %open
    %resizable_ptr = OpTypePointer Function %resizable
    %zeros = OpConstantNull %array`,
    annotations: 'OpDecorate %open SpecId 0',
    body: `
    %10 = OpLabel
    %9 = OpVariable %array_ptr Function %zeros
  - %11 = OpVariable %array_ptr Function
    ${lines}
    %13 = OpAccessChain %int_ptr %11 %int_1
    OpReturn`,
  });
const given = withLines(
  '1.4',
  `
  + %11 = OpVariable %twin_ptr Function
  - OpStore %11 %zeros
  + %50 = OpCopyLogical %twin %zeros
  + OpStore %11 %50
  - %12 = OpLoad %array %11
  + %51 = OpLoad %twin %11
  + %12 = OpCopyLogical %array %51`,
);
const message = { variableId: 11, pointerTypeId: given.id('twin_ptr'), freshIds: [50, 51] };

test('whole accesses convert with OpCopyLogical', () => {
  expectRewrite(retypeVariable, message, given);
});

test('a length that is a specialisation constant converts element by element', () => {
  expectRewrite(
    retypeVariable,
    { ...message, pointerTypeId: given.id('spec_ptr'), freshIds: [50, 51, 52] },
    withLines(
      '1.0',
      `
  + %11 = OpVariable %spec_ptr Function
  - %12 = OpLoad %array %11
  + %50 = OpLoad %spec %11
  + %51 = OpCompositeExtract %int %50 0
  + %52 = OpCompositeExtract %int %50 1
  + %12 = OpCompositeConstruct %array %51 %52`,
    ),
  );
});

test.each([
  ['id-in-use', { freshIds: [50] }],
  ['variable-cannot-be-retyped', { variableId: 9 }],
  ['not-a-twin', { pointerTypeId: given.id('array_ptr') }],
  ['not-a-twin', { pointerTypeId: given.id('resizable_ptr') }],
])('refuses: %s', (reason, change) => expectRefusal(retypeVariable, { ...message, ...change }, given, reason));

testGuards(retypeVariable, {
  given: '%11 = OpVariable %Function_pair Function; %twin = OpTypeStruct %int %float',
  message: { ...message, pointerTypeId: '%Function_twin' },
  refusals: {
    'variable-cannot-be-retyped': [
      '%11 = OpVariable %Function_array17_int Function',
      'option relaxStructStore; OpStore %11 %undef_twin',
      `%12 = OpFunctionCall %void %40 %null_pair %11; %5 = OpTypeFunction %void %pair %Function_pair;
       %40 = OpFunction %void None %5 %41 = OpFunctionParameter %pair %42 = OpFunctionParameter %Function_pair
       %43 = OpLabel OpReturn OpFunctionEnd`,
      { variableId: 77 },
      '%11 = OpVariable %Function_int2 Function',
      'OpDecorate %11 Volatile',
      '%12 = OpAccessChain %Function_pair %11',
      'OpCopyMemory %11 %var_Private_pair',
      'option beforeHlslLegalization; OpCapability VariablePointers; OpStore %var_Function_Function_pair %11',
    ],
    'not-a-twin': [{ pointerTypeId: '%Private_twin' }],
  },
});

testLaws(retypeVariable);
