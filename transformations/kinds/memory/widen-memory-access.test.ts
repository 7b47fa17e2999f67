import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { widenMemoryAccess } from './widen-memory-access.ts';

const withLines = (lines: string) =>
  fixture({
    stage: 'GLCompute',
    globals: `
    %vector = OpTypeVector %int 2
    %vector_ptr = OpTypePointer Function %vector
    %holder = OpTypeStruct %vector
    %holder_ptr = OpTypePointer Function %holder
    %shared_ptr = OpTypePointer Workgroup %vector
    %part_ptr = OpTypePointer Workgroup %int
    %shared = OpVariable %shared_ptr Workgroup`,
    body: `
    %10 = OpLabel
    %11 = OpVariable %holder_ptr Function
    %12 = OpVariable %vector_ptr Function
    %13 = OpCopyObject %int %int_1
    %14 = OpAccessChain %int_ptr %11 %int_0 %13
    %15 = OpAccessChain %int_ptr %12 %int_1
    ${lines}
    %16 = OpAccessChain %part_ptr %shared %int_0
    OpStore %16 %int_1
    OpReturn`,
  });
const given = withLines(`
  - OpStore %15 %int_2
  + %51 = OpLoad %vector %12
  + %52 = OpCompositeInsert %vector %int_2 %51 1
  + OpStore %12 %52`);
const message = { access: at(15, Op.Store), parentFreshId: 50, loadedFreshId: 51, updatedFreshId: 52 };

test('a store reads, inserts and writes back', () => {
  expectRewrite(widenMemoryAccess, message, given);
});

test('a computed index into a vector extracts dynamically', () => {
  expectRewrite(
    widenMemoryAccess,
    { ...message, access: at(20, Op.Load) },
    withLines(`
  - %20 = OpLoad %int %14
  + %50 = OpAccessChain %vector_ptr %11 %int_0
  + %51 = OpLoad %vector %50
  + %20 = OpVectorExtractDynamic %int %51 %13`),
  );
});

test.each([
  ['id-in-use', { updatedFreshId: 51 }],
  ['access-cannot-be-widened', { access: at(16, Op.Store) }],
])('refuses: %s', (reason, change) => expectRefusal(widenMemoryAccess, { ...message, ...change }, given, reason));

const into = (type: string, index = '%int_1') => `%12 = OpAccessChain %Private_int %var_Private_${type} ${index}`;

testGuards(widenMemoryAccess, {
  given: `...; ${into('int2')}; %13 = OpLoad %int %12`,
  message: { ...message, access: at(13, Op.Load) },
  refusals: {
    'access-cannot-be-widened': [
      ['%13 = OpUndef %int OpCopyMemory %12 %var_Private_int', { access: at(13, Op.CopyMemory) }],
      [
        '%12 = OpAccessChain %Uniform_int %var_Uniform_block_int2 %int_0 %int_1; %13 = OpUndef %int OpStore %12 %13',
        { access: at(13, Op.Store) },
      ],
      [
        'version 1.4; stage MeshEXT; %12 = OpAccessChain %Output_int %var_Output_array1_int %int_0; dead block; %13 = OpUndef %int OpStore %12 %13',
        { access: at(13, Op.Store) },
      ],
      [
        'option relaxStructStore; %twin = OpTypeStruct %int %float; %12 = OpAccessChain %Private_pair %var_Private_struct_pair %int_0; %13 = OpUndef %twin OpStore %12 %13',
        { access: at(13, Op.Store) },
      ],
      { access: at(77, Op.Load) },
      ['%13 = OpCopyObject %Private_int %12', { access: at(13, Op.CopyObject) }],
      '%12 = OpVariable %Private_int Private',
      '%12 = OpAccessChain %Private_int2 %var_Private_int2; %13 = OpLoad %int2 %12',
      into('array2_int', '%spec'),
      into('int2', '%int_2'),
      into('array100_int'),
      `${into('int2', '%spec')}; irrelevant %spec`,
      '%13 = OpLoad %int %12 Volatile',
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %12 NonUniform',
      'unreachable block',
      '%12 = OpAccessChain %Workgroup_int %var_Workgroup_int2 %int_1',
      ['%main = OpFunction %void Pure %void_fn; %13 = OpUndef %int OpStore %12 %13', { access: at(13, Op.Store) }],
    ],
    'no-pointer-type': [into('struct_int2', '%int_0 %int_1')],
  },
});

testLaws(widenMemoryAccess);
