import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { splitMemoryAccess } from './split-memory-access.ts';

const withLines = (lines: string) =>
  fixture({
    globals: `
    %pair = OpTypeStruct %int %float
    %pair_ptr = OpTypePointer Function %pair
    %float_ptr = OpTypePointer Function %float`,
    body: `
    %10 = OpLabel
    %11 = OpVariable %pair_ptr Function
    %12 = OpVariable %pair_ptr Function
    %13 = OpLoad %pair %12 Volatile
    ${lines}
    OpReturn`,
  });
const given = withLines(`
  - %14 = OpLoad %pair %11
  + %50 = OpAccessChain %int_ptr %11 %int_0
  + %51 = OpLoad %int %50
  + %52 = OpAccessChain %float_ptr %11 %int_1
  + %53 = OpLoad %float %52
  + %14 = OpCompositeConstruct %pair %51 %53`);
const message = { access: at(14, Op.Load), freshIds: [50, 51, 52, 53], lastElementFirst: false };

test('a load is put together again', () => {
  expectRewrite(splitMemoryAccess, message, given);
});

test('a store, last element first', () => {
  expectRewrite(
    splitMemoryAccess,
    { ...message, access: at(13, Op.Store), lastElementFirst: true },
    withLines(`
  - OpStore %11 %13
  + %52 = OpAccessChain %float_ptr %11 %int_1
  + %53 = OpCompositeExtract %float %13 1
  + OpStore %52 %53
  + %50 = OpAccessChain %int_ptr %11 %int_0
  + %51 = OpCompositeExtract %int %13 0
  + OpStore %50 %51`),
  );
});

test('a copy', () => {
  expectRewrite(
    splitMemoryAccess,
    { ...message, access: at(13, Op.CopyMemory) },
    withLines(`
  - OpCopyMemory %11 %12
  + %50 = OpAccessChain %int_ptr %11 %int_0
  + %51 = OpAccessChain %int_ptr %12 %int_0
  + OpCopyMemory %50 %51
  + %52 = OpAccessChain %float_ptr %11 %int_1
  + %53 = OpAccessChain %float_ptr %12 %int_1
  + OpCopyMemory %52 %53`),
  );
});

test.each([
  ['id-in-use', { freshIds: [50, 51, 52] }],
  ['access-cannot-be-split', { access: at(13, Op.Load) }],
])('refuses: %s', (reason, change) => expectRefusal(splitMemoryAccess, { ...message, ...change }, given, reason));

const loading = (storage: string, type: string) =>
  `%11 = OpCopyObject %${storage}_${type} %var_${storage}_${type}; %14 = OpLoad %${type} %11`;
const COPY = { access: at(14, Op.CopyMemory) };

testGuards(splitMemoryAccess, {
  given: `%Private_int; %int_0; %int_1; ${loading('Private', 'int2')}`,
  message,
  refusals: {
    'access-cannot-be-split': [
      'OpCapability VariablePointers; %11 = OpConstantNull %Workgroup_int2',
      ['OpCapability Addresses; OpCopyMemorySized %11 %11 %uint_4', { access: at(14, Op.CopyMemorySized) }],
      [
        'option relaxStructStore; %twin = OpTypeStruct %int %float; OpStore %var_Private_pair %undef_twin',
        { access: at(14, Op.Store) },
      ],
      { access: at(77, Op.Load) },
      { access: at(11, Op.CopyObject) },
      loading('Private', 'int'),
      loading('Private', 'array17_int'),
      loading('Uniform', 'block_int'),
      loading('Input', 'array2_int'),
      `stage TessellationControl; ${loading('Output', 'int2')}`,
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %14 NonUniform',
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %11 NonUniform',
      'OpDecorate %var_Private_int2 Volatile',
      ['OpCapability VariablePointers; OpCopyMemory %11 %null_Workgroup_int2', COPY],
      ['OpCopyMemory %11 %var_Input_int2; OpDecorate %var_Input_int2 Volatile', COPY],
      ['OpCopyMemory %var_Output_int2 %11; OpDecorate %var_Output_int2 Volatile', COPY],
    ],
    'no-pointer-type': ['-%Private_int'],
    'no-index-constant': ['-%int_1'],
  },
});

testLaws(splitMemoryAccess);
