import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { toggleAccessChainInstruction } from './toggle-access-chain-instruction.ts';

const given = fixture({
  annotations: `
    OpDecorate %list ArrayStride 4
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0`,
  globals: `
    %list = OpTypeRuntimeArray %int
    %block = OpTypeStruct %list
    %block_ptr = OpTypePointer StorageBuffer %block
    %member_ptr = OpTypePointer StorageBuffer %int
    %buffer = OpVariable %block_ptr StorageBuffer
    %array = OpTypeArray %int %int_2
    %array_ptr = OpTypePointer Function %array`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %array_ptr Function
  - %12 = OpAccessChain %int_ptr %11 %int_1
  + %12 = OpInBoundsAccessChain %int_ptr %11 %int_1
    %13 = OpAccessChain %member_ptr %buffer %int_0 %int_2
    OpReturn`,
});
const message = { instructionDescriptor: at(12, Op.AccessChain) };

test('a chain that is in bounds says so', () => {
  expectRewrite(toggleAccessChainInstruction, message, given);
});

test('refuses: not-an-access-chain', () =>
  expectRefusal(
    toggleAccessChainInstruction,
    { ...message, instructionDescriptor: at(11, Op.Variable) },
    given,
    'not-an-access-chain',
  ));

test('hazard: bounds-not-proved', () =>
  expectHazard(
    toggleAccessChainInstruction,
    { ...message, instructionDescriptor: at(13, Op.AccessChain) },
    given,
    'bounds-not-proved',
  ));

testGuards(toggleAccessChainInstruction, {
  given: '...; %12 = OpAccessChain %Workgroup_int %var_Workgroup_int2 %int_1',
  message,
  refusals: { 'not-an-access-chain': [{ instructionDescriptor: at(77, Op.AccessChain) }] },
  hazards: {
    'bounds-not-proved': ['stage Kernel; %12 = OpAccessChain %Function_uint %var_Function_uint2 %undef_uint'],
  },
});

testLaws(toggleAccessChainInstruction);
