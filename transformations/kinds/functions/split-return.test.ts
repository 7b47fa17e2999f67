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

const OPEN = '%10 = OpLabel OpSelectionMerge %12 None';
const NEGATIVE = '%13 = OpPhi %int %int_0 %10 %6 %11 %14 = OpAccessChain %5 %4 %13';

test.each([
  ['no-such-block', '%10 = OpLabel'],
  ['does-not-branch-to-a-return', '%11 = OpLabel OpBranch %12 %12 = OpLabel OpBranch %13 %13 = OpLabel'],
  [
    'does-not-branch-to-a-return',
    `${OPEN} OpBranchConditional %true %11 %12 %11 = OpLabel OpBranchConditional %true %12 %12 %12 = OpLabel`,
  ],
  ['cannot-return-from-here', '%10 = OpLabel OpBranch %12 %11 = OpLabel OpBranch %12 %12 = OpLabel'],
  [
    'breaks-block-order',
    `${OPEN} OpBranchConditional %true %11 %13 %11 = OpLabel OpBranch %12 %12 = OpLabel`,
    '%13 = OpLabel OpBranch %12',
  ],
  ['tail-needs-the-edge', '%11 = OpLabel OpBranch %12 %12 = OpLabel'],
  [
    'tail-needs-the-edge',
    `${OPEN} OpSwitch %int_0 %11 %11 = OpLabel OpBranch %12 %12 = OpLabel %13 = OpPhi %int %int_0 %11`,
  ],
  [
    'negative-constant-index',
    `${OPEN} OpBranchConditional %true %11 %12 %11 = OpLabel OpBranch %12 %12 = OpLabel ${NEGATIVE}`,
  ],
  [
    'too-few-ids',
    `${OPEN} OpSwitch %int_0 %11 %11 = OpLabel OpBranch %12 %12 = OpLabel %13 = OpCopyObject %int %int_0`,
  ],
])('refuses: %s, row %#', (reason, start, end = '') => {
  const globals = `
    %2 = OpTypeArray %int %int_2 %3 = OpTypePointer Private %2 %4 = OpVariable %3 Private
    %5 = OpTypePointer Private %int %6 = OpConstant %int -1`;
  expectRefusal(
    splitReturn,
    { ...message, blockId: 11 },
    fixture({ globals, body: `${start} OpReturn ${end}` }),
    reason,
  );
});

testLaws(splitReturn);
