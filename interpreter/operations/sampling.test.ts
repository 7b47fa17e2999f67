import { expect, test } from 'vitest';
import { differenceInMeaning } from '../../test-support/meaning.ts';
import { assembleText } from '../../test-support/spirv-tools.ts';

const comparingWith = (reference: string) =>
  assembleText(`; Version: 1.0
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %1 "main" %2 %3
    OpExecutionMode %1 OriginUpperLeft
    OpDecorate %2 Location 0
    OpDecorate %3 Location 0
    OpDecorate %4 DescriptorSet 0
    OpDecorate %4 Binding 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %vec2 = OpTypeVector %float 2
    %zero = OpConstant %float 0
    %tenth = OpConstant %float 0.1
    %point = OpConstantComposite %vec2 %tenth %tenth
    %image = OpTypeImage %float 2D 1 0 0 1 Unknown
    %sampled = OpTypeSampledImage %image
    %out = OpTypePointer Output %float
    %in = OpTypePointer Input %float
    %bound = OpTypePointer UniformConstant %sampled
    %2 = OpVariable %out Output
    %3 = OpVariable %in Input
    %4 = OpVariable %bound UniformConstant
    %1 = OpFunction %void None %action
    %entry = OpLabel
    %map = OpLoad %sampled %4
    %given = OpLoad %float %3
    %depth = OpFMul %float %given %tenth
    %bits = OpBitcast %int %depth
    %again = OpBitcast %float %bits
    %lit = OpImageSampleDrefExplicitLod %float %map %point ${reference} Lod %zero
    OpStore %2 %lit
    OpReturn
    OpFunctionEnd`);

test('a depth reference compares the same after a round trip through its bits', () => {
  const seed = { words: comparingWith('%depth'), facts: [], validation: {} };
  expect(differenceInMeaning(seed, comparingWith('%again'), [])).toBeUndefined();
});
