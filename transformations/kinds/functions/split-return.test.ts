import { test } from 'vitest';
import { expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { splitReturn } from './split-return.ts';

const message = { blockId: 22, resultIdMap: pairs({ 25: 50 }) };
const shader = (work, inCaller = '') =>
  fixture({
    body: `
      %10 = OpLabel
      %11 = OpFunctionCall %float %20
            ${inCaller}
            OpReturn`,
    globals: '%5 = OpTypeFunction %float',
    functions: `
      %20 = OpFunction %float None %5
      %21 = OpLabel
            OpSelectionMerge %23 None
            OpBranchConditional %true %22 %23
      %22 = OpLabel
    -       OpBranch %23
    + %50 = ${work} %float %float_1
    +       OpReturnValue %50
      %23 = OpLabel
    - %24 = OpPhi %float %float_0 %21 %float_1 %22
    + %24 = OpPhi %float %float_0 %21
      %25 = ${work} %float %24
            OpReturnValue %25
            OpFunctionEnd`,
  });

test('the arm returns by itself, with the value that it gave the OpPhi', () => {
  expectRewrite(splitReturn, message, shader('OpFNegate'));
});

test('it takes a plain branch, and does not part invocations that work together', () => {
  expectRefusal(splitReturn, { ...message, blockId: 21 }, shader('OpFNegate'), 'does-not-branch-to-a-return');
  expectRefusal(splitReturn, message, shader('OpDPdx'), 'tail-is-convergent');
});

test('invocations that return apart need not meet again for what the caller does next', () => {
  expectRefusal(splitReturn, message, shader('OpFNegate', '%12 = OpDPdx %float %11'), 'tail-is-convergent');
});

testLaws(splitReturn);
