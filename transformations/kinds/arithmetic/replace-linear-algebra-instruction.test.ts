import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceLinearAlgebraInstruction } from './replace-linear-algebra-instruction.ts';

const given = fixture({
  annotations: `
      OpDecorate %11 NoContraction
    + OpDecorate %52 NoContraction
    + OpDecorate %55 NoContraction`,
  globals: `
    %2 = OpTypeVector %float 2
    %5 = OpConstantComposite %2 %float_0 %float_1
    %6 = OpConstantNull %2`,
  body: `
    %10 = OpLabel
  - %11 = OpDot %float %5 %6
  + %50 = OpCompositeExtract %float %5 0
  + %51 = OpCompositeExtract %float %6 0
  + %52 = OpFMul %float %50 %51
  + %53 = OpCompositeExtract %float %5 1
  + %54 = OpCompositeExtract %float %6 1
  + %55 = OpFMul %float %53 %54
  + %11 = OpFAdd %float %52 %55
          OpReturn`,
});
const message = { freshIds: [50, 51, 52, 53, 54, 55], instructionDescriptor: at(11, Op.Dot), copyDecorations: true };

test('the products keep NoContraction', () => expectRewrite(replaceLinearAlgebraInstruction, message, given));

test.each([
  ['no-such-instruction', { instructionDescriptor: at(11, Op.Transpose) }],
  ['not-linear-algebra', { instructionDescriptor: at(11, Op.Return) }],
  ['wrong-id-count', { freshIds: [50] }],
  ['id-in-use', { freshIds: [50, 51, 52, 53, 54, 54] }],
])('refuses: %s', (reason, change) =>
  expectRefusal(replaceLinearAlgebraInstruction, { ...message, ...change }, given, reason),
);

test.each([['loses-decorations', { copyDecorations: false }]])('is a hazard: %s', (reason, change) =>
  expectHazard(replaceLinearAlgebraInstruction, { ...message, ...change }, given, reason),
);

const COOPERATIVE = `version 1.5; OpCapability CooperativeMatrixKHR; OpExtension "SPV_KHR_cooperative_matrix";
  OpCapability VulkanMemoryModel; OpMemoryModel Logical Vulkan;
  %tile = OpTypeCooperativeMatrixKHR %float %uint_3 %uint_8 %uint_8 %uint_0`;

testGuards(replaceLinearAlgebraInstruction, {
  given: '%11 = OpDot %float %null_float2 %null_float2',
  message,
  refusals: {
    'not-linear-algebra': [
      ['%11 = OpFAdd %float2 %null_float2 %null_float2', { instructionDescriptor: at(11, Op.FAdd) }],
      [
        `${COOPERATIVE}; %11 = OpMatrixTimesScalar %tile %undef_tile %float_1`,
        { instructionDescriptor: at(11, Op.MatrixTimesScalar) },
      ],
    ],
  },
});

testLaws(replaceLinearAlgebraInstruction);
