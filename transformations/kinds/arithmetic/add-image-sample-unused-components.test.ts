import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addImageSampleUnusedComponents } from './add-image-sample-unused-components.ts';

const given = fixture({
  globals: `
    %2 = OpTypeVector %float 2
    %4 = OpTypeVector %float 4
    %5 = OpConstantComposite %2 %float_0 %float_1
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %sampled = OpTypeSampledImage %image
    %pointer = OpTypePointer UniformConstant %sampled
    %9 = OpVariable %pointer UniformConstant`,
  body: `
    %10 = OpLabel
    %11 = OpLoad %sampled %9
    %12 = OpCompositeConstruct %4 %5 %5
    %13 = OpCompositeConstruct %4 %float_0 %5 %float_0
  - %14 = OpImageSampleImplicitLod %4 %11 %5
  + %14 = OpImageSampleImplicitLod %4 %11 %12
    %15 = OpCompositeConstruct %4 %5 %5
    %16 = OpImageSampleImplicitLod %4 %11 %15
          OpReturn`,
});
const message = { coordinateWithUnusedComponentsId: 12, instructionDescriptor: at(14, Op.ImageSampleImplicitLod) };

test('the sample takes the longer coordinate', () => expectRewrite(addImageSampleUnusedComponents, message, given));

test.each([
  ['not-an-image-sample', { instructionDescriptor: at(11, Op.Load) }],
  ['coordinate-is-full', { instructionDescriptor: at(16, Op.ImageSampleImplicitLod) }],
  ['not-the-padded-coordinate', { coordinateWithUnusedComponentsId: 13 }],
  ['operand-not-available', { coordinateWithUnusedComponentsId: 15 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addImageSampleUnusedComponents, { ...message, ...change }, given, reason),
);

testGuards(addImageSampleUnusedComponents, {
  given:
    'stage Fragment; %12 = OpCompositeConstruct %float3 %null_float2 %float_0; %14 = OpImageSampleImplicitLod %float4 %undef_sampled %null_float2',
  message,
  refusals: {
    'not-an-image-sample': [{ instructionDescriptor: at(77, Op.ImageSampleImplicitLod) }],
    'not-the-padded-coordinate': [
      '%12 = OpFNegate %float2 %null_float2',
      '%12 = OpCompositeConstruct %struct_float2 %null_float2',
    ],
  },
});

testLaws(addImageSampleUnusedComponents);
