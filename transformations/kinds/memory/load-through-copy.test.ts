import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { loadThroughCopy } from './load-through-copy.ts';

const copying = (lines: string) =>
  fixture({
    stage: 'GLCompute',
    globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %shared_ptr = OpTypePointer Workgroup %array
    %part_ptr = OpTypePointer Workgroup %int
    %shared = OpVariable %shared_ptr Workgroup`,
    body: `
    %10 = OpLabel
  + %50 = OpVariable %array_ptr Function
    %11 = OpVariable %array_ptr Function
    %12 = OpAccessChain %int_ptr %11 %int_1
  - %13 = OpLoad %int %12
    ${lines}
  + %51 = OpAccessChain %int_ptr %50 %int_1
  + %13 = OpLoad %int %51
    %14 = OpAccessChain %part_ptr %shared %int_0
    %15 = OpLoad %int %14
    OpReturn`,
  });
const given = copying(`
  + %52 = OpLoad %array %11
  + OpStore %50 %52`);
const message = { loadId: 13, variableFreshId: 50, chainFreshId: 51, valueFreshId: 52 };

test('by a load and a store', () => {
  expectRewrite(loadThroughCopy, message, given);
});

test('by OpCopyMemory', () => {
  expectRewrite(loadThroughCopy, { ...message, valueFreshId: 0 }, copying('+ OpCopyMemory %50 %11'));
});

test.each([
  ['id-in-use', { valueFreshId: 51 }],
  ['source-cannot-be-copied', { loadId: 15 }],
])('refuses: %s', (reason, change) => expectRefusal(loadThroughCopy, { ...message, ...change }, given, reason));

testGuards(loadThroughCopy, {
  given:
    '%11 = OpVariable %Private_int2 Private; %Function_int2; %Function_int; ...; %12 = OpAccessChain %Private_int %11 %int_1; %13 = OpLoad %int %12',
  message,
  refusals: {
    'id-in-use': [{ valueFreshId: 0, chainFreshId: 12 }],
    'source-cannot-be-copied': [
      '%5 = OpAccessChain %Uniform_half2 %var_Uniform_block_half2 %int_0; %12 = OpAccessChain %Uniform_half %5 %int_1; OpCapability UniformAndStorageBuffer16BitAccess; %13 = OpLoad %half %12',
      { loadId: 77 },
      '%13 = OpCopyObject %Private_int %12',
      '%12 = OpVariable %Private_int Private',
      'OpCapability VariablePointers; %12 = OpAccessChain %Workgroup_int %null_Workgroup_int2 %int_1',
      '%11 = OpVariable %Private_strided Private',
      '%11 = OpVariable %Private_array100_int Private',
      'unreachable block',
      '%13 = OpLoad %int %12 Volatile',
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %12 NonUniform',
    ],
    'no-pointer-type': ['-%Function_int'],
  },
});

testLaws(loadThroughCopy);
