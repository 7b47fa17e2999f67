import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addLoopToCreateIntConstantSynonym } from './add-loop-to-create-int-constant-synonym.ts';

const given = fixture({
  globals: `
    %4 = OpConstant %int 4
    %5 = OpConstant %int -3
    %6 = OpConstant %int 16
    %7 = OpConstant %int 33`,
  body: `
    %10 = OpLabel
  -       OpBranch %20
  +       OpBranch %51
  + %51 = OpLabel
  + %52 = OpPhi %int %int_0 %10 %55 %57
  + %53 = OpPhi %int %4 %10 %54 %57
  +       OpLoopMerge %20 %57 None
  +       OpBranch %57
  + %57 = OpLabel
  + %54 = OpISub %int %53 %5
  + %55 = OpIAdd %int %52 %int_1
  + %56 = OpSLessThan %bool %55 %4
  +       OpBranchConditional %56 %51 %20
    %20 = OpLabel
  + %50 = OpPhi %int %54 %57
  - %21 = OpPhi %int %6 %10
  + %21 = OpPhi %int %6 %57
          OpReturn`,
});
const message = {
  constantId: 6,
  initialValId: 4,
  stepValId: 5,
  numIterationsId: 4,
  blockAfterLoopId: 20,
  synId: 50,
  loopId: 51,
  ctrId: 52,
  tempId: 53,
  eventualSynId: 54,
  incrementedCtrId: 55,
  condId: 56,
  additionalBlockId: 57,
};

test('the loop arrives at the constant', () => {
  expect(expectRewrite(addLoopToCreateIntConstantSynonym, message, given).facts.synonyms.areCertainlyEqual(50, 6)).toBe(
    true,
  );
});

test.each([
  ['not-an-integer-constant', { stepValId: 21 }],
  ['loop-misses-constant', { stepValId: 4 }],
  ['bad-iteration-count', { numIterationsId: 7 }],
  ['no-room-for-a-loop', { blockAfterLoopId: 10 }],
  ['id-in-use', { additionalBlockId: 56 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addLoopToCreateIntConstantSynonym, { ...message, ...change }, given, reason),
);

testLaws(addLoopToCreateIntConstantSynonym);
