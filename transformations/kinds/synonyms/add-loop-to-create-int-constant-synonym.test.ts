import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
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

testGuards(addLoopToCreateIntConstantSynonym, {
  given: '%int_0; %int_1; %bool; OpBranch %20 %20 = OpLabel',
  message: {
    ...message,
    constantId: '%uint_3',
    initialValId: '%uint_3',
    stepValId: '%uint_0',
    numIterationsId: '%uint_2',
  },
  refusals: {
    'not-an-integer-constant': [
      { constantId: 77 },
      { initialValId: '%float_0' },
      { stepValId: '%null_uint' },
      { numIterationsId: '%spec' },
    ],
    'irrelevant-constant': ['irrelevant %uint_2'],
    'wrong-type': [{ initialValId: '%long_3' }, { stepValId: '%long_0' }],
    'bad-iteration-count': [
      { numIterationsId: '%long_2' },
      { numIterationsId: '%uint_0' },
      ['%5 = OpConstantComposite %int2 %int_1 %int_1', { numIterationsId: 5 }],
    ],
    'constant-not-declared': ['-%int_0', '-%int_1', '-%bool'],
    'no-room-for-a-loop': [
      [
        'OpReturn %30 = OpLabel OpLoopMerge %32 %31 None OpBranch %31 %31 = OpLabel OpBranch %30 %32 = OpLabel',
        { blockAfterLoopId: 30 },
      ],
      { blockAfterLoopId: 77 },
      ['OpSelectionMerge %30 None OpSwitch %int_1 %30 %30 = OpLabel', { blockAfterLoopId: 30 }],
      'OpLoopMerge %30 %21 None OpBranch %30 %21 = OpLabel OpBranch %20 %30 = OpLabel',
      ['OpBranch %30 %21 = OpLabel OpBranch %30 %30 = OpLabel', { blockAfterLoopId: 30 }],
      [
        'OpSelectionMerge %30 None OpBranchConditional %true %21 %21 %21 = OpLabel OpBranch %30 %30 = OpLabel',
        { blockAfterLoopId: 21 },
      ],
    ],
    'dead-block': ['-OpBranch %20; dead block'],
  },
});

testLaws(addLoopToCreateIntConstantSynonym);
