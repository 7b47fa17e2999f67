import { testGuards } from '../../../test-support/guard-tables.ts';
import { END } from '../../../test-support/sketch.ts';
import { load } from '../../kinds/memory/load.ts';
import { store } from '../../kinds/memory/store.ts';

const plain = {
  pointerId: 11,
  isAtomic: false,
  memoryScopeId: 0,
  memorySemanticsId: 0,
  instructionToInsertBefore: END,
};
/** %11 is a copy of a pointer to the variable %5, so that the function mentions that already. */
const into = (storage: string, type: string) =>
  `%5 = OpVariable %${storage}_${type} ${storage}; %11 = OpCopyObject %${storage}_${type} %5`;
const VARYING = 'OpCapability VariablePointers';
const SECOND_ENTRY_POINT = `OpEntryPoint GLCompute %main "main"; OpEntryPoint Vertex %40 "other";
  %40 = OpFunction %void None %void_fn %41 = OpLabel %42 = OpLoad %int %11 OpReturn OpFunctionEnd`;

testGuards(load, {
  given: '%11 = OpVariable %Function_int Function',
  message: { ...plain, freshId: 50 },
  accepted: [
    '%11 = OpVariable %Private_int Private',
    '%11 = OpFunctionParameter %Function_int',
    '%main = OpFunction %void Const %void_fn',
    '%11 = OpVariable %Workgroup_int Workgroup; dead block',
    into('Input', 'int'),
    into('Output', 'int'),
    into('Uniform', 'block_int'),
    into('PushConstant', 'block_int'),
    into('UniformConstant', 'sampler'),
    into('Private', 'array2_int'),
  ],
  refusals: {
    'pointer-unavailable': [
      { pointerId: 77 },
      `${VARYING}; %11 = OpConstantNull %StorageBuffer_int`,
      `${VARYING}; %11 = OpUndef %StorageBuffer_int`,
      [VARYING, { pointerId: '%gives_StorageBuffer_int' }],
      'OpEntryPoint GLCompute %main "main"; %11 = OpVariable %Output_int Output',
    ],
    'needs-alignment': ['%11 = OpConvertUToPtr %PhysicalStorageBuffer_int %ulong_0'],
    'mesh-output': [`version 1.4; stage MeshEXT; ${into('Output', 'array1_int')}`],
    'not-loadable': [
      into('StorageBuffer', 'block_list'),
      into('StorageBuffer', 'block_half'),
      'stage Kernel; %11 = OpFunctionParameter %Function_void',
    ],
  },
  hazards: {
    'special-memory': ['%11 = OpImageTexelPointer %Image_int %var_UniformConstant_image %null_int2 %uint_0'],
    'breaks-function-control': [
      `${VARYING}; %main = OpFunction %void Const %void_fn; dead block; %11 = OpSelect %Workgroup_int %true %var_Workgroup_int %var_Workgroup_int`,
      '%main = OpFunction %void Const %void_fn; %11 = OpVariable %Private_int Private',
    ],
    'variable-is-new-to-entry-point': [
      'stage Fragment; %11 = OpVariable %Workgroup_int Workgroup; dead block',
      '%5 = OpFunctionParameter %int; %11 = OpVariable %Uniform_block_int Uniform',
      `${SECOND_ENTRY_POINT}; %11 = OpVariable %UniformConstant_int UniformConstant`,
    ],
    'not-plain-data': [
      into('UniformConstant', 'array2_sampler'),
      into('UniformConstant', 'struct_sampler'),
      `${into('Output', 'struct_float')}; OpDecorate %struct_float Block; OpMemberDecorate %struct_float 0 BuiltIn PointSize`,
      `${into('Uniform', 'block_array2_PhysicalStorageBuffer_int')}; OpDecorate %array2_PhysicalStorageBuffer_int ArrayStride 16`,
    ],
    'memory-is-not-readable': [
      `${into('StorageBuffer', 'block_int')}; OpDecorate %5 NonReadable`,
      `${into('StorageBuffer', 'block_int')}; OpMemberDecorate %block_int 0 NonReadable`,
    ],
    'pointer-may-be-null': [
      `${VARYING}; %11 = OpCopyObject %Workgroup_int %null_Workgroup_int`,
      'stage Kernel; %11 = OpFunctionParameter %Function_uint',
    ],
    'volatile-memory': [`${into('Input', 'int')}; OpDecorate %5 Volatile`],
    'may-race': [
      'option beforeHlslLegalization; %11 = OpFunctionParameter %Function_int',
      `stage TessellationControl; ${into('Output', 'int')}`,
      `${into('Uniform', 'struct_int')}; OpDecorate %struct_int BufferBlock; OpMemberDecorate %struct_int 0 Offset 0`,
      '%11 = OpFunctionParameter %Uniform_int',
    ],
    'element-may-be-absent': [
      into('Input', 'array2_int'),
      '%11 = OpAccessChain %Uniform_int %var_Uniform_array2_block_int %int_1 %int_0',
      `%5 = OpTypeRuntimeArray %sampler; %6 = OpTypePointer UniformConstant %5; %7 = OpVariable %6 UniformConstant;
       %11 = OpAccessChain %UniformConstant_sampler %7 %int_1`,
    ],
  },
});

testGuards(store, {
  given: '%11 = OpVariable %Function_int Function; ...; dead block',
  message: { ...plain, valueId: '%int_1' },
  accepted: ['%11 = OpFunctionParameter %Function_int', into('Output', 'int')],
  hazards: {
    'breaks-function-control': ['%main = OpFunction %void Pure %void_fn; %11 = OpVariable %Private_int Private'],
    'not-plain-data': [
      ['%11 = OpVariable %Function_sampler Function', { valueId: '%undef_sampler' }],
      [into('StorageBuffer', 'block_int'), { valueId: '%undef_block_int' }],
    ],
    'memory-may-be-read-only': [
      '%11 = OpFunctionParameter %Workgroup_int',
      'option beforeHlslLegalization; %11 = OpFunctionParameter %Function_int',
      '%5 = OpFunctionParameter %Function_int; OpDecorate %5 Restrict; %11 = OpCopyObject %Function_int %5',
      '%11 = OpAccessChain %StorageBuffer_int %buffer %int_0; OpMemberDecorate %block_int 0 NonWritable',
    ],
    'writes-built-in': [
      [`stage Fragment; ${into('Output', 'float')}; OpDecorate %5 BuiltIn FragDepth`, { valueId: '%float_1' }],
    ],
  },
});
