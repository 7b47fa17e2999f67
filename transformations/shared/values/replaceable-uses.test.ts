import { expect, test } from 'vitest';
import { contextOf, fixture } from '../../../test-support/fixture.ts';
import { linesOf, sketch } from '../../../test-support/sketch.ts';
import { canMakeSynonymOf, canReplaceUse, fitsUse } from '../../compat/synonym-rules.ts';
import { checkReplacement } from './replaceable-uses.ts';

const given = fixture({
  version: '1.3',
  header: `
    OpCapability ShaderNonUniform
    OpCapability GroupNonUniformClustered
    OpCapability GroupNonUniformArithmetic
    OpExtension "SPV_EXT_descriptor_indexing"`,
  annotations: 'OpDecorate %11 NonUniform',
  globals: `
    %uint_3 = OpConstant %uint 3
    %vec2 = OpTypeVector %float 2
    %vec4 = OpTypeVector %float 4
    %ivec2 = OpTypeVector %int 2
    %origin = OpConstantNull %vec2
    %offset = OpConstantNull %ivec2
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %sampled = OpTypeSampledImage %image
    %textures = OpTypeArray %sampled %uint_3
    %textures_ptr = OpTypePointer UniformConstant %textures
    %sampled_ptr = OpTypePointer UniformConstant %sampled
    %all = OpVariable %textures_ptr UniformConstant
    %row = OpTypeArray %int %uint_3
    %record = OpTypeStruct %row
    %record_ptr = OpTypePointer Function %record`,
  body: `
    %10 = OpLabel
     %9 = OpVariable %record_ptr Function
    %11 = OpCopyObject %int %int_1
    %12 = OpAccessChain %int_ptr %9 %int_0 %int_2
    %13 = OpAccessChain %sampled_ptr %all %int_1
    %14 = OpLoad %sampled %13
    %15 = OpImageSampleExplicitLod %vec4 %14 %origin Grad|ConstOffset %origin %origin %offset
    %16 = OpImageGather %vec4 %14 %origin %int_0
    %17 = OpGroupNonUniformIAdd %int %uint_3 ClusteredReduce %int_2 %uint_1
    %18 = OpSNegate %int %11
          OpReturn`,
});

test.each([
  ['an array index', 12, 2, true, undefined],
  ['a struct index', 12, 1, false, 'operand-cannot-change'],
  ['an index into descriptors', 13, 1, true, 'operand-not-known-to-be-replaceable'],
  ['an image', 15, 0, true, 'opaque-operand'],
  ['a gradient', 15, 4, true, undefined],
  ['a constant offset', 15, 5, true, 'operand-must-be-constant'],
  ['a gathered component', 16, 2, true, 'operand-not-known-to-be-replaceable'],
  ['a scope', 17, 0, true, 'operand-must-be-constant'],
  ['a reduced value', 17, 2, true, undefined],
  ['a cluster size', 17, 3, true, 'operand-must-be-constant'],
  ['a NonUniform value', 18, 0, true, 'loses-non-uniform'],
])('%s', (_, id, slot, isAllowedUpstream, obstacle) => {
  const context = contextOf(given);
  const use = { user: context.module.definition(id), slot };
  const { refusal, hazard } = checkReplacement(context.module, use);
  expect([canReplaceUse(context, use), refusal ?? hazard]).toEqual([isAllowedUpstream, obstacle]);
});

test.each([
  '%12 = OpUndef %int',
  '%11 = OpTypeBool',
  'OpCapability VariablePointers; %11 = OpConstantNull %Workgroup_int',
  'OpCapability VariablePointers; %11 = OpUndef %Workgroup_int',
])('%%11 can have no synonym: %s', (lines) =>
  expect(canMakeSynonymOf(contextOf(sketch(linesOf(lines))), 11)).toBe(false),
);

const FLOAT_ATOMICS = 'OpCapability AtomicFloat32AddEXT; OpExtension "SPV_EXT_shader_atomic_float_add"';

test.each([
  ['%11 = OpAccessChain %Private_int %var_Private_int2 %int_1', [1]],
  ['%11 = OpShiftLeftLogical %long %long_1 %int_1', [1]],
  ['%11 = OpAtomicIAdd %int %var_Workgroup_int %int_2 %int_0 %int_1', [1, 2]],
  [`${FLOAT_ATOMICS}; %11 = OpAtomicFAddEXT %float %var_Workgroup_float %int_2 %int_0 %float_1`, [1, 2]],
])('an unsigned word fits %s at %j', (lines, slots) => {
  const { module } = contextOf(sketch(linesOf(lines)));
  const user = module.definition(11);
  expect(user.idSlots.filter((slot) => fitsUse(module, { user, slot }, module.typeOf(99)))).toEqual(slots);
});
