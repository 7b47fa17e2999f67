import { test } from 'vitest';
import { testFiringRate } from '../../../test-support/firing-rate.ts';
import { expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceAccessChainArgs } from './replace-access-chain-args.ts';

const spareId = Array.from({ length: 12 }, (_, index) => 50 + index);
const resultIdMap = pairs(Object.fromEntries([20, 21, 22, 23, 24].map((id) => [id, id + 100])));
const message = { functionCallId: 11, argumentIndex: 0, spareId, resultIdMap };
const validation = { beforeHlslLegalization: true };
const INCREMENT = '%23 = OpLoad %int %21\n%24 = OpIAdd %int %23 %int_1\nOpStore %21 %24';
const callee = (pointerType, work, more = '') => `
  %20 = OpFunction %void None %5
  %21 = OpFunctionParameter ${pointerType}
        ${more}
  %22 = OpLabel
        ${work}
        OpReturn
        OpFunctionEnd`;
const added = (text) => text.replace(/^\s*(?=\S)/gm, '+ ');

test('a whole variable is copied in and out', () => {
  const body = `
    %10 = OpLabel
  + %50 = OpVariable %int_ptr Function
     %9 = OpVariable %int_ptr Function %int_0
  - %11 = OpFunctionCall %void %20 %9
  + %51 = OpLoad %int %9
  +       OpStore %50 %51
  + %11 = OpFunctionCall %void %20 %50
  + %52 = OpLoad %int %50
  +       OpStore %9 %52
          OpReturn`;
  const globals = '%5 = OpTypeFunction %void %int_ptr';
  const given = fixture({ globals, body, functions: callee('%int_ptr', INCREMENT) });
  expectRewrite(replaceAccessChainArgs, message, given);
  expectRefusal(replaceAccessChainArgs, { ...message, functionCallId: 99 }, given, 'no-such-call');
  expectRefusal(replaceAccessChainArgs, { ...message, spareId: [50, 51] }, given, 'too-few-ids');
});

const PRIVATE_PAIR = `
  %pair = OpTypeStruct %int %int
  %whole = OpTypePointer Private %pair
  %part = OpTypePointer Private %int
  %7 = OpVariable %whole Private`;
const passingPrivateMember = (work) =>
  fixture({
    validation,
    globals: `${PRIVATE_PAIR}
      %5 = OpTypeFunction %void %part %part
    + %50 = OpVariable %part Private`,
    body: `
      %10 = OpLabel
       %9 = OpInBoundsAccessChain %part %7 %int_1
    - %11 = OpFunctionCall %void %20 %9 %9
    + %51 = OpLoad %int %9
    +       OpStore %50 %51
    + %11 = OpFunctionCall %void %20 %50 %50
    + %52 = OpLoad %int %50
    +       OpStore %9 %52
            OpReturn`,
    functions: callee('%part', `${INCREMENT}\n${work}`, '%25 = OpFunctionParameter %part'),
  });

test('before legalization, a Private chain that is passed twice gets one global', () => {
  const readsOtherMember = '%26 = OpAccessChain %part %7 %int_0\n%27 = OpLoad %int %26';
  expectRewrite(replaceAccessChainArgs, message, passingPrivateMember(readsOtherMember));
});

test('the callee must not reach the same memory by its name', () =>
  expectRefusal(replaceAccessChainArgs, message, passingPrivateMember('%27 = OpLoad %pair %7'), 'may-be-aliased'));

const layout = (decoration = '') => `
  OpMemberDecorate %inner 0 Offset 0
  OpMemberDecorate %block 0 Offset 0
  OpMemberDecorate %block 1 Offset 16
  OpDecorate %block Block
  OpDecorate %7 DescriptorSet 0
  OpDecorate %7 Binding 0
  ${decoration}`;
const buffer = (storageClass) => `
  %inner = OpTypeStruct %int
  %block = OpTypeStruct %int %inner
  %whole = OpTypePointer ${storageClass} %block
  %part = OpTypePointer ${storageClass} %int
  %inner_ptr = OpTypePointer ${storageClass} %inner
  %7 = OpVariable %whole ${storageClass}`;

test('before legalization, a uniform passed as Function memory is only copied in', () => {
  const passingUniform = (work) =>
    fixture({
      validation,
      annotations: layout(),
      globals: `${buffer('Uniform')}\n%5 = OpTypeFunction %void %int_ptr`,
      body: `
        %10 = OpLabel
      + %50 = OpVariable %int_ptr Function
         %9 = OpAccessChain %part %7 %int_0
      - %11 = OpFunctionCall %void %20 %9
      + %51 = OpLoad %int %9
      +       OpStore %50 %51
      + %11 = OpFunctionCall %void %20 %50
              OpReturn`,
      functions: callee('%int_ptr', work),
    });
  expectRewrite(replaceAccessChainArgs, message, passingUniform('%23 = OpLoad %int %21'));
  expectRefusal(replaceAccessChainArgs, message, passingUniform(INCREMENT), 'memory-is-read-only');
});

const passingBufferMember = (work, decoration) =>
  fixture({
    stage: 'GLCompute',
    header: 'OpCapability VariablePointersStorageBuffer',
    annotations: layout(decoration),
    globals: `${buffer('StorageBuffer')}
      %workgroup = OpConstant %uint 2
      %5 = OpTypeFunction %void %part
    + %51 = OpTypeFunction %void %int_ptr`,
    body: `
      %10 = OpLabel
    + %50 = OpVariable %int_ptr Function
       %9 = OpAccessChain %part %7 %int_0
    - %11 = OpFunctionCall %void %20 %9
    + %52 = OpLoad %int %9
    +       OpStore %50 %52
    + %11 = OpFunctionCall %void %120 %50
    + %53 = OpLoad %int %50
    +       OpStore %9 %53
            OpReturn`,
    functions: `${callee('%part', work)}
    ${added(`
      %120 = OpFunction %void None %51
      %121 = OpFunctionParameter %int_ptr
      %122 = OpLabel
      %123 = OpLoad %int %121
      %124 = OpIAdd %int %123 %int_1
             OpStore %121 %124
             OpReturn
             OpFunctionEnd`)}`,
  });

test('a strictly valid chain into a buffer goes to a clone that takes a Function pointer', () => {
  expectRewrite(replaceAccessChainArgs, message, passingBufferMember(INCREMENT));
});

const SOMETIMES_STORES = `
        OpSelectionMerge %24 None
        OpBranchConditional %true %23 %24
  %23 = OpLabel
        OpStore %21 %int_1
        OpBranch %24
  %24 = OpLabel`;

test.each([
  ['callee-needs-the-original', '%23 = OpAtomicIIncrement %int %21 %uint_1 %uint_0', ''],
  ['callee-needs-the-original', INCREMENT, 'OpDecorate %7 Coherent'],
  ['callee-synchronises', `${INCREMENT}\nOpControlBarrier %workgroup %workgroup %uint_0`, ''],
  ['may-race', SOMETIMES_STORES, ''],
])('others must not see the copy of a buffer: %s', (reason, work, decoration) =>
  expectRefusal(replaceAccessChainArgs, message, passingBufferMember(work, decoration), reason),
);

test('a struct with a layout is copied to its twin without one', () => {
  const given = fixture({
    header: 'OpCapability VariablePointersStorageBuffer',
    annotations: layout(),
    globals: `${buffer('StorageBuffer')}
      %5 = OpTypeFunction %void %inner_ptr
    + %51 = OpTypeStruct %int
    + %52 = OpTypePointer Function %51
    + %53 = OpTypeFunction %void %52`,
    body: `
      %10 = OpLabel
    + %50 = OpVariable %52 Function
       %9 = OpAccessChain %inner_ptr %7 %int_1
    - %11 = OpFunctionCall %void %20 %9
    + %54 = OpLoad %inner %9
    + %55 = OpCompositeExtract %int %54 0
    + %56 = OpCompositeConstruct %51 %55
    +       OpStore %50 %56
    + %11 = OpFunctionCall %void %120 %50
            OpReturn`,
    functions: `${callee('%inner_ptr', '%23 = OpLoad %inner %21')}
    ${added(`
      %120 = OpFunction %void None %53
      %121 = OpFunctionParameter %52
      %122 = OpLabel
       %60 = OpLoad %51 %121
       %61 = OpCompositeExtract %int %60 0
       %62 = OpCompositeConstruct %inner %61
      %123 = OpCopyObject %inner %62
             OpReturn
             OpFunctionEnd`)}`,
  });
  expectRewrite(replaceAccessChainArgs, { ...message, spareId: [50, 51, 52, 60, 61, 62, 53, 54, 55, 56] }, given);
  expectRefusal(replaceAccessChainArgs, { ...message, spareId: [50, 51, 52] }, given, 'too-few-ids');
  expectRefusal(replaceAccessChainArgs, { ...message, argumentIndex: 1 }, given, 'not-a-pointer-argument');
});

test('an index that the callee may never use is not followed', () => {
  const given = fixture({
    validation,
    globals:
      '%row = OpTypeArray %int %uint_1\n%row_ptr = OpTypePointer Function %row\n%5 = OpTypeFunction %void %int_ptr',
    body: `
      %10 = OpLabel
       %7 = OpVariable %row_ptr Function
       %8 = OpIAdd %int %int_1 %int_2
       %9 = OpAccessChain %int_ptr %7 %8
      %11 = OpFunctionCall %void %20 %9
            OpReturn`,
    functions: callee('%int_ptr', SOMETIMES_STORES),
  });
  expectRefusal(replaceAccessChainArgs, message, given, 'may-be-out-of-bounds');
});

testFiringRate('replace_access_chain_args');

testLaws(replaceAccessChainArgs);
