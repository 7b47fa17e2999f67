import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { accessChain } from './access-chain.ts';

const given = fixture({
  facts: [{ pointeeValueIsIrrelevantFact: { pointerId: 11 } }, { idIsIrrelevant: { resultId: 14 } }],
  globals: `
    %array = OpTypeArray %int %int_2
    %outer = OpTypeStruct %float %array
    %outer_ptr = OpTypePointer Function %outer`,
  body: `
    %10 = OpLabel
    %11 = OpVariable %outer_ptr Function
    %12 = OpVariable %int_ptr Function
    %13 = OpIAdd %int %int_2 %int_2
    %14 = OpCopyObject %int %int_1
    %15 = OpLoad %int %12
    %16 = OpCopyObject %uint %uint_0
  + %51 = OpULessThanEqual %bool %13 %int_1
  + %52 = OpSelect %int %51 %13 %int_1
  + %50 = OpAccessChain %int_ptr %11 %int_1 %52
    OpReturn`,
});
const one = given.id('int_1');
const message = {
  freshId: 50,
  pointerId: 11,
  indexId: [one, 13],
  instructionToInsertBefore: at(16, Op.Return),
  freshIdsForClamping: pairs({ 51: 52 }),
};

test('array indexes are clamped, and irrelevance is passed on', () => {
  expect(expectRewrite(accessChain, message, given).facts.irrelevantPointees.has(50)).toBe(true);
});

test.each([
  ['id-in-use', { freshIdsForClamping: pairs({ 51: 50 }) }],
  ['no-insertion-point', { instructionToInsertBefore: at(12, Op.Variable) }],
  ['pointer-unavailable', { pointerId: 13 }],
  ['not-a-sized-composite', { pointerId: 12 }],
  ['bad-index', { indexId: [13] }],
  ['bad-index', { indexId: [given.id('int_2')] }],
  ['bad-index', { instructionToInsertBefore: at(13, Op.IAdd) }],
  ['cannot-clamp', { freshIdsForClamping: [] }],
  ['no-pointer-type', { indexId: [one] }],
])('refuses: %s', (reason, change) => expectRefusal(accessChain, { ...message, ...change }, given, reason));

test.each([
  ['index-is-irrelevant', { indexId: [one, 14] }],
  ['index-may-be-undefined', { indexId: [one, 15] }],
])('hazard: %s', (reason, change) => expectHazard(accessChain, { ...message, ...change }, given, reason));

testGuards(accessChain, {
  given:
    '%11 = OpVariable %Function_array2_int Function; %Function_int; %int_1; %bool; ...; %12 = OpCopyObject %int %int_0',
  message: { ...message, indexId: [12], instructionToInsertBefore: END },
  accepted: ['unreachable block', 'irrelevant %12; dead block'],
  refusals: {
    'no-insertion-point': [{ instructionToInsertBefore: at(77, Op.Return) }],
    'bad-index': [
      { indexId: [77] },
      { indexId: ['%float_0'] },
      { indexId: ['%gives_int'] },
      ['%11 = OpVariable %Function_pair Function', { indexId: ['%spec'] }],
      ['unreachable block', { instructionToInsertBefore: at(12, Op.CopyObject) }],
      [
        'unreachable block; %21 = OpUndef %int; OpReturn %30 = OpLabel',
        { instructionToInsertBefore: at(21, Op.Return) },
      ],
      [
        'unreachable block; %40 = OpFunction %void None %void_fn %41 = OpLabel %42 = OpUndef %int OpReturn OpFunctionEnd',
        { indexId: [42] },
      ],
    ],
    'cannot-clamp': ['-%int_1', '-%bool'],
  },
  hazards: {
    'special-memory': [
      ['%11 = OpImageTexelPointer %Image_int %var_UniformConstant_image %null_int2 %uint_0', { indexId: [] }],
    ],
    'pointer-may-be-null': [
      'OpCapability VariablePointers; %Workgroup_int; %11 = OpCopyObject %Workgroup_array2_int %null_Workgroup_array2_int',
    ],
    'element-may-be-absent': ['%11 = OpVariable %Input_array2_int Input; %Input_int'],
    'variable-is-new-to-entry-point': ['%11 = OpVariable %Input_int2 Input; %Input_int'],
    'may-use-new-built-in': [
      [
        '%11 = OpVariable %Output_struct_float Output; %Output_float; OpDecorate %struct_float Block; OpMemberDecorate %struct_float 0 BuiltIn PointSize',
        { indexId: ['%int_0'] },
      ],
    ],
    'index-may-diverge': [
      '%11 = OpAccessChain %PushConstant_int2 %var_PushConstant_block_int2 %int_0; %PushConstant_int',
    ],
    'index-is-irrelevant': ['irrelevant %int_1'],
  },
});

testLaws(accessChain);
