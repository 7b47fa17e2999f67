import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { sketch } from '../../../test-support/sketch.ts';
import { Context } from '../../engine/context.ts';
import { replaceLoadStoreWithCopyMemory } from './replace-load-store-with-copy-memory.ts';

const copying = ({ read = '', between = '', write = '', masks = '' }) =>
  fixture({
    version: '1.4',
    body: `
    %10 = OpLabel
    %11 = OpVariable %int_ptr Function
    %12 = OpVariable %int_ptr Function
    %13 = OpLoad %int %11 ${read}
    ${between}
    %14 = OpIAdd %int %13 %13
  - OpStore %12 %13 ${write}
  + OpCopyMemory %12 %11 ${masks}
    OpStore %12 %14
    OpReturn`,
    globals: '%setter_fn = OpTypeFunction %void %int_ptr',
    functions: `
    %setter = OpFunction %void None %setter_fn
    %40 = OpFunctionParameter %int_ptr
    %41 = OpLabel
    OpStore %40 %int_1
    OpReturn
    OpFunctionEnd`,
  });
const given = copying({});
const message = { loadInstructionDescriptor: at(13, Op.Load), storeInstructionDescriptor: at(14, Op.Store) };

test('the load stays', () => {
  expectRewrite(replaceLoadStoreWithCopyMemory, message, given);
});

test('memory operands are kept on request', () => {
  expectRewrite(
    replaceLoadStoreWithCopyMemory,
    { ...message, keepMemoryOperands: true },
    copying({ write: 'Volatile', masks: 'Volatile None' }),
  );
});

test('refuses: not-a-load-and-its-store', () =>
  expectRefusal(
    replaceLoadStoreWithCopyMemory,
    { ...message, storeInstructionDescriptor: at(14, Op.Store, 1) },
    given,
    'not-a-load-and-its-store',
  ));

test.each([
  ['memory-is-written-between', { between: 'OpStore %11 %int_1' }],
  ['memory-operands-do-not-join', { write: 'Aligned 4' }],
])('refuses: %s', (reason, parts) =>
  expectRefusal(replaceLoadStoreWithCopyMemory, { ...message, keepMemoryOperands: true }, copying(parts), reason),
);

test.each([
  ['source-may-change', { between: '%20 = OpFunctionCall %void %setter %11' }],
  ['repeats-ordered-read', { read: 'Volatile' }],
  ['drops-memory-operands', { write: 'Volatile' }],
])('hazard: %s', (reason, parts) => expectHazard(replaceLoadStoreWithCopyMemory, message, copying(parts), reason));

const ADDRESS = 'OpConvertUToPtr %PhysicalStorageBuffer_int %ulong_0';
const ALIGNED = '%13 = OpLoad %int %11 Aligned 4; OpStore %12 %13 Aligned 4';
const KEEP = { keepMemoryOperands: true };
const SHARED = '%11 = OpVariable %Workgroup_int Workgroup';
const BARRIER = 'OpMemoryBarrier %uint_2 %uint_264';

testGuards(replaceLoadStoreWithCopyMemory, {
  given:
    '%11 = OpVariable %Function_int Function; %12 = OpVariable %Function_int Function; %13 = OpLoad %int %11; ...; OpStore %12 %13',
  message: { ...message, storeInstructionDescriptor: at(10, Op.Store) },
  accepted: [
    [`%11 = ${ADDRESS}; %12 = ${ADDRESS}; ${ALIGNED}`, KEEP],
    `%11 = OpVariable %Input_int Input; ${BARRIER}`,
    'OpImageWrite %undef_image %null_int2 %null_int4; %11 = OpVariable %Input_int Input',
  ],
  refusals: {
    'not-a-load-and-its-store': [
      ['%13 = OpCopyObject %int %int_1', { loadInstructionDescriptor: at(13, Op.CopyObject) }],
      ['%14 = OpIAdd %int %13 %13', { storeInstructionDescriptor: at(14, Op.IAdd) }],
    ],
    'different-blocks': [['OpBranch %20 %20 = OpLabel', { storeInstructionDescriptor: at(20, Op.Store) }]],
    'types-differ': [
      'option relaxStructStore; %twin = OpTypeStruct %int %float; %11 = OpVariable %Function_pair Function; %12 = OpVariable %Function_twin Function; %13 = OpLoad %pair %11',
      'OpCapability VariablePointers; %11 = OpConstantNull %Workgroup_int',
      'OpCapability VariablePointers; %12 = OpConstantNull %Workgroup_int',
    ],
    'storage-only-type': [
      '%11 = OpAccessChain %StorageBuffer_half %var_StorageBuffer_block_half %int_0; %12 = OpCopyObject %StorageBuffer_half %11; %13 = OpLoad %half %11',
    ],
    'memory-is-written-between': [
      `${SHARED}; %14 = OpAtomicIIncrement %int %11 %uint_2 %uint_0`,
      'OpCapability Addresses; OpCopyMemorySized %11 %12 %uint_4',
      ...['Add', 'Min', 'Max'].map(
        (name) => `OpCapability AtomicFloat32AddEXT; OpCapability AtomicFloat32MinMaxEXT;
        OpExtension "SPV_EXT_shader_atomic_float_add"; OpExtension "SPV_EXT_shader_atomic_float_min_max";
        %14 = OpAtomicF${name}EXT %float %var_Workgroup_float %uint_2 %uint_0 %float_1`,
      ),
    ],
    'barrier-between': [
      `${SHARED}; ${BARRIER}`,
      `stage Kernel; OpCapability NamedBarrier; %5 = OpTypeNamedBarrier; %6 = OpNamedBarrierInitialize %5 %uint_1; OpMemoryNamedBarrier %6 %uint_2 %uint_264;
       %11 = OpVariable %Workgroup_uint Workgroup; %12 = OpVariable %Function_uint Function; %13 = OpLoad %uint %11`,
    ],
    'memory-operands-do-not-join': [
      `%11 = ${ADDRESS}; %12 = ${ADDRESS}; ${ALIGNED}`,
      [`%11 = ${ADDRESS}; ${ALIGNED}`, KEEP],
      ['OpStore %12 %13 Volatile', KEEP],
      ['version 1.4; %13 = OpLoad %int %11 Aligned 4', KEEP],
      [
        `version 1.5; OpCapability VulkanMemoryModel; OpMemoryModel Logical Vulkan; ${SHARED}; %13 = OpLoad %int %11 NonPrivatePointer`,
        KEEP,
      ],
    ],
  },
  hazards: {
    'source-may-change': [
      `${SHARED}; OpControlBarrier %uint_2 %uint_2 %uint_264`,
      '%14 = OpExtInst %float %glsl Frexp %float_1 %11',
    ],
    'drops-memory-operands': ['%13 = OpLoad %int %11 Aligned 4'],
    'drops-decorations': ['OpDecorate %13 RelaxedPrecision'],
    'not-plain-data': [
      '%11 = OpVariable %UniformConstant_sampler UniformConstant; %12 = OpVariable %Function_sampler Function; %13 = OpLoad %sampler %11',
    ],
  },
});

test('a store that comes before its load, as in no valid module, is refused', () => {
  const { before } = sketch(['OpStore %var_Private_int %13', '%13 = OpLoad %int %var_Private_int']);
  const step = { ...message, storeInstructionDescriptor: at(10, Op.Store) };
  expect(replaceLoadStoreWithCopyMemory.check(new Context(before), step).refusal).toBe('store-comes-first');
});

testLaws(replaceLoadStoreWithCopyMemory);
