import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { splitAccessChain } from './split-access-chain.ts';

const withLines = (lines: string) =>
  fixture({
    header: 'OpCapability ShaderNonUniform',
    version: '1.5',
    annotations: 'OpDecorate %13 NonUniform',
    globals: `
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array
    %outer = OpTypeStruct %array
    %outer_ptr = OpTypePointer Function %outer`,
    body: `
    %10 = OpLabel
    %11 = OpVariable %outer_ptr Function
  - %12 = OpAccessChain %int_ptr %11 %int_0 %int_1
    ${lines}
    %13 = OpAccessChain %array_ptr %11 %int_0
    OpReturn`,
  });
const given = withLines('');
const message = { chainId: 12, headLength: 1, freshId: 50 };

test.each([
  [0, '%outer_ptr %11', '%int_0 %int_1'],
  [1, '%array_ptr %11 %int_0', '%int_1'],
  [2, '%int_ptr %11 %int_0 %int_1', ''],
])('the head takes %i indexes', (headLength, head, tail) => {
  expectRewrite(
    splitAccessChain,
    { ...message, headLength },
    withLines(`+ %50 = OpAccessChain ${head}\n+ %12 = OpAccessChain %int_ptr %50 ${tail}`),
  );
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['no-such-chain', { headLength: 3 }],
  ['chain-is-decorated', { chainId: 13 }],
])('refuses: %s', (reason, change) => expectRefusal(splitAccessChain, { ...message, ...change }, given, reason));

test('no physical pointer is made to an array whose stride suits only row-major matrices', () => {
  const withStride = (stride, lines = '') =>
    fixture({
      module: `; Version: 1.5
      OpCapability Shader
      OpCapability PhysicalStorageBufferAddresses
      OpMemoryModel PhysicalStorageBuffer64 GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %array ArrayStride ${stride}
      OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 0
      OpMemberDecorate %block 0 RowMajor
      OpMemberDecorate %block 0 MatrixStride 8
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %zero = OpConstant %uint 0
      %two = OpConstant %uint 2
      %uvec2 = OpTypeVector %uint 2
      %address = OpConstantNull %uvec2
      %float = OpTypeFloat 32
      %vec3 = OpTypeVector %float 3
      %matrix = OpTypeMatrix %vec3 2
      %array = OpTypeArray %matrix %two
      %block = OpTypeStruct %array
      %to_block = OpTypePointer PhysicalStorageBuffer %block
      %to_array = OpTypePointer PhysicalStorageBuffer %array
      %to_matrix = OpTypePointer PhysicalStorageBuffer %matrix
      %main = OpFunction %void None %fn
      %10 = OpLabel
      %11 = OpBitcast %to_block %address
    - %12 = OpAccessChain %to_matrix %11 %zero %zero
      ${lines}
      OpReturn
      OpFunctionEnd`,
      validation: { targetEnv: 'vulkan1.2' },
    });
  expectRefusal(splitAccessChain, message, withStride(24), 'array-needs-its-row-major-member');
  const split = '+ %50 = OpAccessChain %to_array %11 %zero\n+ %12 = OpAccessChain %to_matrix %50 %zero';
  expectRewrite(splitAccessChain, message, withStride(32, split));
});

testGuards(splitAccessChain, {
  given: '%Private_int2; %12 = OpAccessChain %Private_int %var_Private_struct_int2 %int_0 %int_1',
  message,
  refusals: {
    'no-such-chain': [{ chainId: 77 }, '%12 = OpIAdd %int %int_1 %int_1'],
    'no-pointer-type': ['-%Private_int2'],
  },
});

testLaws(splitAccessChain);
