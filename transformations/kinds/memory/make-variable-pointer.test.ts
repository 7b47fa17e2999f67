import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { makeVariablePointer } from './make-variable-pointer.ts';

const through = (detour: string, variable = '') =>
  fixture({
    stage: 'GLCompute',
    header: '+ OpCapability VariablePointersStorageBuffer',
    annotations: `
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    OpDecorate %other DescriptorSet 0
    OpDecorate %other Binding 1`,
    globals: `
    %block = OpTypeStruct %int
    %block_ptr = OpTypePointer StorageBuffer %block
    %member_ptr = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %block_ptr StorageBuffer
    %other = OpVariable %block_ptr StorageBuffer
    %holder_ptr = OpTypePointer Function %member_ptr`,
    body: `
    %10 = OpLabel
    ${variable}
    %9 = OpVariable %int_ptr Function
    %11 = OpAccessChain %member_ptr %buffer %int_0
    %12 = OpAccessChain %member_ptr %buffer %uint_0
    %13 = OpAccessChain %member_ptr %other %int_0
    OpStore %13 %int_1
    OpBranch %20
    %20 = OpLabel
    ${detour}
  - OpStore %11 %int_1
  + OpStore %50 %int_1
    %21 = OpLoad %int %9
    OpReturn`,
  });
const given = through('+ %50 = OpSelect %member_ptr %false %12 %11');
const message = {
  use: useAt(11, at(20, Op.Store), 0),
  freshId: 50,
  opcode: Op.Select,
  conditionId: given.id('false'),
  otherId: 12,
  variableFreshId: 51,
};

test('through a select', () => {
  expectRewrite(makeVariablePointer, message, given);
});

test('through a phi', () => {
  expectRewrite(makeVariablePointer, { ...message, opcode: Op.Phi }, through('+ %50 = OpPhi %member_ptr %11 %10'));
});

test('through a variable', () => {
  expectRewrite(
    makeVariablePointer,
    { ...message, opcode: Op.Load },
    through('+ OpStore %51 %11\n+ %50 = OpLoad %member_ptr %51', '+ %51 = OpVariable %holder_ptr Function'),
  );
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['pointer-cannot-vary', { use: useAt(9, at(21, Op.Load), 0) }],
  ['pointer-unavailable', { use: useAt(13, at(13, Op.Store), 0), opcode: Op.Phi }],
  ['condition-unknown', { conditionId: given.id('int_0') }],
  ['wrong-other-pointer', { otherId: 13 }],
  ['not-a-detour', { opcode: Op.CopyObject }],
])('refuses: %s', (reason, change) => expectRefusal(makeVariablePointer, { ...message, ...change }, given, reason));

const chainInto = (type: string, part: string, indexes: string) =>
  `%11 = OpAccessChain %Workgroup_${part} %var_Workgroup_${type} ${indexes}; %12 = OpLoad %${part} %11`;

testGuards(makeVariablePointer, {
  given: `...; ${chainInto('int2', 'int', '%int_0')}`,
  message: { ...message, use: useAt(11, at(12, Op.Load), 0), conditionId: '%true', otherId: 11 },
  refusals: {
    'id-in-use': [['%Function_Workgroup_int', { opcode: Op.Load, variableFreshId: 50 }]],
    'pointer-cannot-vary': [
      'OpCapability VariablePointers; %11 = OpConstantNull %Workgroup_int',
      { use: useAt(11, at(12, Op.Store), 0) },
      ['%12 = OpCopyObject %Workgroup_int %11', { use: useAt(11, at(12, Op.CopyObject), 0) }],
      [
        'OpCapability VariablePointers; %12 = OpUndef %int OpStore %var_StorageBuffer_block_int %undef_block_int OpStore %var_Function_Workgroup_int %11',
        { use: useAt(11, at(12, Op.Store, 1), 1) },
      ],
      'unreachable block',
      `stage Kernel; ${chainInto('uint2', 'uint', '%uint_0')}`,
      '%11 = OpFunctionParameter %Workgroup_int',
      '%11 = OpAccessChain %StorageBuffer_int %var_StorageBuffer_array2_block_int %int_0 %int_0',
      'OpDecorate %var_Workgroup_int2 Volatile',
      '%11 = OpVariable %StorageBuffer_block_int StorageBuffer; %12 = OpLoad %block_int %11',
      '%11 = OpVariable %Workgroup_struct_matrix Workgroup; %12 = OpLoad %struct_matrix %11',
      chainInto('matrix', 'float2', '%int_0'),
      'version 1.5; OpCapability ShaderNonUniform; OpDecorate %11 NonUniform',
    ],
    'pointer-unavailable': [
      ['%11 = OpVariable %Workgroup_int Workgroup', { opcode: Op.Phi }],
      ['OpBranch %20 %20 = OpLabel', { opcode: Op.Phi }],
      [
        '%11 = OpCopyObject %Workgroup_int %var_Workgroup_int OpBranch %30 %20 = OpLabel OpBranch %30 %30 = OpLabel',
        { opcode: Op.Phi },
      ],
    ],
    'no-pointer-type': [{ opcode: Op.Load }],
    'condition-unknown': ['irrelevant %true'],
    'wrong-other-pointer': [
      { otherId: '%var_Workgroup_int2' },
      ['%12 = OpLoad %int %11 %13 = OpCopyObject %Workgroup_int %11', { otherId: 13 }],
    ],
  },
});

testLaws(makeVariablePointer);
