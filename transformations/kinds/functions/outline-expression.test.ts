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
])('refuses: %s', (reason, change) => expectRefusal(outlineExpression, { ...message, ...change }, given, reason));

testLaws(outlineExpression);
