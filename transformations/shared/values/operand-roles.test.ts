import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { contextOf } from '../../../test-support/fixture.ts';
import { linesOf, sketch } from '../../../test-support/sketch.ts';
import { Role, roleOf } from './operand-roles.ts';

const { Free, Doubtful, Constant, Fixed } = Role;
const SUBGROUPS =
  'OpCapability GroupNonUniformBallot; OpCapability GroupNonUniformQuad; OpCapability GroupNonUniformArithmetic';
const VULKAN = 'version 1.5; OpCapability VulkanMemoryModel; OpMemoryModel Logical Vulkan';

// The roles of the id operands of %11 or, where that is a mark, of the instruction after it.
test.each([
  ['OpBranch %20 %20 = OpLabel %11 = OpPhi %int %int_1 %10', [Free, Fixed]],
  ['%11 = OpUndef %int; OpSelectionMerge %20 None OpSwitch %int_1 %20 %20 = OpLabel', [Fixed]],
  ['%11 = OpUndef %int; OpBranchConditional %true %20 %20 %20 = OpLabel', [Free, Fixed, Fixed]],
  [`${VULKAN}; %11 = OpLoad %int %var_Workgroup_int MakePointerVisible|NonPrivatePointer %uint_2`, [Free, Constant]],
  [
    `${VULKAN}; %11 = OpUndef %int; OpStore %var_Workgroup_int %11 MakePointerAvailable|NonPrivatePointer %uint_2`,
    [Free, Free, Constant],
  ],
  ['%11 = OpFunctionCall %void %takes_int %int_1', [Fixed, Free]],
  ['%11 = OpFunctionCall %void %takes_Private_int %var_Private_int', [Fixed, Fixed]],
  ['%11 = OpAccessChain %Uniform_int %var_Uniform_array2_block_int %int_1 %int_0', [Free, Doubtful, Fixed]],
  ['%11 = OpAccessChain %StorageBuffer_int %var_StorageBuffer_block_list %int_0 %int_1', [Free, Fixed, Free]],
  ['%11 = OpAccessChain %Output_int %var_Output_array2_int %int_1', [Free, Free]],
  ['stage TessellationControl; %11 = OpAccessChain %Output_int %var_Output_array2_int %int_1', [Free, Doubtful]],
  [
    'stage Kernel; %11 = OpPtrAccessChain %Workgroup_uint %var_Workgroup_struct_uint %uint_0 %uint_0',
    [Free, Free, Fixed],
  ],
  ['%11 = OpImageTexelPointer %Image_int %var_UniformConstant_image %null_int2 %uint_0', [Doubtful, Free, Fixed]],
  ['%11 = OpExtInst %float %glsl FAbs %float_1', [Fixed, Free]],
  [
    'stage Fragment; OpCapability InterpolationFunction; %11 = OpExtInst %float %glsl InterpolateAtSample %var_Input_float %int_0',
    [Fixed, Doubtful, Free],
  ],
  [
    'stage Kernel; %5 = OpExtInstImport "OpenCL.std"; %11 = OpExtInst %float %5 fract %float_1 %var_Function_float',
    [Fixed, Free, Doubtful],
  ],
  ['version 1.6; %5 = OpExtInstImport "NonSemantic.Other"; %11 = OpExtInst %void %5 1 %int_1', [Fixed, Doubtful]],
  ['%11 = OpExtInst %void %debug DebugValue %debug_local %int_1 %debug_expression', [Fixed, Fixed, Doubtful, Fixed]],
  ['%11 = OpAtomicIAdd %int %var_Workgroup_int %uint_2 %uint_0 %int_1', [Free, Constant, Constant, Free]],
  ['stage Kernel; %11 = OpAtomicLoad %uint %var_Workgroup_uint %uint_2 %uint_0', [Free, Doubtful, Doubtful]],
  [
    'stage Fragment; OpCapability InputAttachment; %5 = OpTypeImage %float SubpassData 0 0 0 2 Unknown; %6 = OpUndef %5; %11 = OpImageRead %float4 %6 %null_int2',
    [Doubtful, Doubtful],
  ],
  [
    'OpCapability ImageGatherExtended; %11 = OpImageGather %float4 %undef_sampled %null_float2 %int_0 ConstOffsets %null_array4_int2',
    [Free, Free, Doubtful, Constant],
  ],
  [
    `${VULKAN}; %11 = OpImageRead %int4 %undef_image %null_int2 MakeTexelVisible|NonPrivateTexel %uint_2`,
    [Free, Free, Constant],
  ],
  [`${SUBGROUPS}; %11 = OpGroupNonUniformQuadSwap %int %uint_3 %int_1 %uint_0`, [Constant, Free, Constant]],
  [`${SUBGROUPS}; %11 = OpGroupNonUniformBroadcast %int %uint_3 %int_1 %uint_0`, [Constant, Free, Constant]],
  [
    `version 1.5; ${SUBGROUPS}; %11 = OpGroupNonUniformQuadBroadcast %int %uint_3 %int_1 %uint_0`,
    [Constant, Free, Doubtful],
  ],
  [
    'OpCapability GroupNonUniformRotateKHR; OpExtension "SPV_KHR_subgroup_rotate"; %11 = OpGroupNonUniformRotateKHR %int %uint_3 %int_1 %uint_1 %uint_2',
    [Constant, Doubtful, Doubtful, Constant],
  ],
  [
    'OpCapability GeometryStreams; %5 = OpFunctionParameter %int; %11 = OpUndef %int; OpEmitStreamVertex %int_0',
    [Constant],
  ],
  [
    'OpCapability RayQueryKHR; OpExtension "SPV_KHR_ray_query"; %query = OpTypeRayQueryKHR; %11 = OpRayQueryGetIntersectionTKHR %float %var_Private_query %int_0',
    [Doubtful, Constant],
  ],
])('%s', (lines, roles) => {
  const { module } = contextOf(sketch(linesOf(lines)));
  const marked = module.definition(11);
  const user = marked.opcode === Op.Undef ? marked.next : marked;
  expect(user.idSlots.map((slot) => roleOf(module, user, slot))).toEqual(roles);
});
