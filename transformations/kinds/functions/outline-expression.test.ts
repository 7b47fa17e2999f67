import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { outlineExpression } from './outline-expression.ts';

const message = { root: at(15, Op.FAdd), depth: 1, functionControl: 0, spareId: [50, 51, 52, 53, 54, 55] };
const given = fixture({
  annotations: '- OpDecorate %15 NoContraction\n+ OpDecorate %52 NoContraction',
  globals: '+ %53 = OpTypeFunction %float %float',
  body: `
    %10 = OpLabel
          OpBranch %12
    %12 = OpLabel
    %13 = OpPhi %float %float_0 %10 %15 %12
  - %14 = OpFMul %float %13 %13
  - %15 = OpFAdd %float %14 %float_1
  + %15 = OpFunctionCall %float %50 %13
          OpLoopMerge %16 %12 None
          OpBranchConditional %false %12 %16
    %16 = OpLabel
          OpReturn`,
  functions: `
  + %50 = OpFunction %float None %53
  + %54 = OpFunctionParameter %float
  + %51 = OpLabel
  + %14 = OpFMul %float %54 %54
  + %52 = OpFAdd %float %14 %float_1
  +       OpReturnValue %52
  +       OpFunctionEnd`,
});

test('an expression leaves a loop header, and its decorations go with it', () => {
  expectRewrite(outlineExpression, message, given);
});

test.each([
  ['cannot-be-outlined', { root: at(13, Op.Phi) }],
  ['wrong-control', { functionControl: 8 }],
  ['too-few-ids', { spareId: [50] }],
  ['no-such-instruction', { root: at(99, Op.FAdd) }],
  ['cannot-be-outlined', { root: at(16, Op.Return) }],
])('refuses: %s', (reason, change) => expectRefusal(outlineExpression, { ...message, ...change }, given, reason));

const many = Array.from({ length: 33 }, (_, index) => `%${100 + index}`);
const SAMPLE = 'OpImageSampleImplicitLod %vec4 %13 %origin';

test.each([
  ['cannot-be-outlined', 'IsHelperInvocationEXT %bool', ''],
  ['cannot-be-outlined', 'AccessChain %int_ptr %9', ''],
  [
    'input-cannot-be-passed',
    'Load %int %13',
    '%13 = OpAccessChain %int_ptr %9 OpBranch %12 %12 = OpLabel',
    { relaxLogicalPointer: true },
  ],
  ['input-cannot-be-passed', 'Load %int %21', ''],
  ['input-cannot-be-passed', 'CompositeExtract %int %22 0', ''],
  ['input-cannot-be-passed', 'FConvert %float %23', ''],
  ['input-cannot-be-passed', SAMPLE.slice(2), `%13 = OpSampledImage %sampled %24 %25 %14 = ${SAMPLE}`],
  [
    'input-cannot-be-passed',
    `CompositeConstruct %row ${many.join(' ')}`,
    many.map((id) => `${id} = OpCopyObject %int %int_1`).join(' '),
  ],
])('refuses: %s, row %#', (reason, root, before, validation = {}) => {
  const shader = fixture({
    validation,
    version: '1.6',
    header: 'OpCapability DemoteToHelperInvocation OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16"',
    annotations: 'OpDecorate %block Block',
    globals: `
      %in = OpTypePointer Input %int %block = OpTypeStruct %int %narrow = OpTypeFloat 16 BFloat16KHR
      %image = OpTypeImage %float 2D 0 0 0 1 Unknown %sampler = OpTypeSampler %sampled = OpTypeSampledImage %image
      %vec4 = OpTypeVector %float 4 %origin = OpConstantNull %vec4
      %size = OpConstant %int 33 %row = OpTypeArray %int %size
      %5 = OpTypeFunction %void %in %block %narrow %image %sampler`,
    functions: `
      %20 = OpFunction %void None %5 %21 = OpFunctionParameter %in %22 = OpFunctionParameter %block
      %23 = OpFunctionParameter %narrow %24 = OpFunctionParameter %image %25 = OpFunctionParameter %sampler
      %10 = OpLabel %9 = OpVariable %int_ptr Function ${before} %15 = Op${root} OpReturn OpFunctionEnd`,
  });
  expectRefusal(outlineExpression, { ...message, root: at(15, Op[root.split(' ')[0]]), depth: 0 }, shader, reason);
});

testLaws(outlineExpression);
