import { describe, expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addSwappingPhis } from './add-swapping-phis.ts';
import { moveContinueTarget } from './move-continue-target.ts';
import { moveWorkIntoLoopHeader } from './move-work-into-loop-header.ts';
import { peelLoop } from './peel-loop.ts';
import { rotateLoop } from './rotate-loop.ts';
import { splitLoop } from './split-loop.ts';
import { splitLoopHeader } from './split-loop-header.ts';
import { unrollLoop } from './unroll-loop.ts';

/** `for (i = 0; i < 2; i++)`, with header 10, test 20, latch 30 and merge block 40. A part replaces one block's text. */
const counting = (parts: { entry?: string; header?: string; test?: string; latch?: string; merge?: string }) =>
  fixture({
    version: '1.4',
    globals: '%7 = OpUndef %int\n%8 = OpConstant %int 3',
    body: `
       %5 = OpLabel
            ${parts.entry ?? 'OpBranch %10'}
      %10 = OpLabel
            ${parts.header ?? '%11 = OpPhi %int %int_0 %5 %31 %30\nOpLoopMerge %40 %30 None\nOpBranch %20'}
      %20 = OpLabel
            ${parts.test ?? '%21 = OpSLessThan %bool %11 %int_2\nOpBranchConditional %21 %30 %40'}
      %30 = OpLabel
      %31 = OpIAdd %int %11 %int_1
            ${parts.latch ?? 'OpBranch %10'}
      %40 = OpLabel
            ${parts.merge ?? '%41 = OpPhi %int %11 %20'}
            OpReturn`,
  });
const trip = { originalIdToCopyId: pairs({ 11: 61, 20: 70, 21: 71, 30: 80, 31: 81 }), freshSwitchId: 0, selectorId: 0 };
const innerMerge = { freshId: 90, phiToFreshId: pairs({ 41: 91 }) };
const testToInnerMerge = `
  %21 = OpSLessThan %bool %11 %int_2
- OpBranchConditional %21 %30 %40
+ OpBranchConditional %21 %30 %90`;
const latchThenInnerMerge = 'OpBranch %10\n+ %90 = OpLabel\n+ %91 = OpPhi %int %11 %20\n+ OpBranch %40';

describe('unroll_loop', () => {
  const unrolled = (opening: string) =>
    counting({
      header: `
      - %11 = OpPhi %int %int_0 %5 %31 %30
      -       OpLoopMerge %40 %30 Unroll|MinIterations 2
      -       OpBranch %20
      + %61 = OpPhi %int %int_0 %5 %31 %30
      +       OpLoopMerge %40 %30 Unroll
              ${opening}
      + %70 = OpLabel
      + %71 = OpSLessThan %bool %61 %int_2
      +       OpBranchConditional %71 %80 %40
      + %80 = OpLabel
      + %81 = OpIAdd %int %61 %int_1
      +       OpBranch %20`,
      test: '\n+ %11 = OpPhi %int %81 %80\n%21 = OpSLessThan %bool %11 %int_2\nOpBranchConditional %21 %30 %40',
      merge: '\n- %41 = OpPhi %int %11 %20\n+ %41 = OpPhi %int %11 %20 %61 %70',
    });

  test('the copy comes first, and promises go', () =>
    void expectRewrite(unrollLoop, { headerId: 10, trip }, unrolled('\n+ OpBranch %70')));

  test('a switch turns continues into breaks', () => {
    const given = unrolled('\n+ OpBranch %50\n+ %50 = OpLabel\n+ OpSelectionMerge %80 None\n+ OpSwitch %8 %70');
    expectRewrite(unrollLoop, { headerId: 10, trip: { ...trip, freshSwitchId: 50, selectorId: 8 } }, given);
  });

  const continuing =
    '%21 = OpSLessThan %bool %11 %int_2\nOpBranchConditional %21 %30 %25\n%25 = OpLabel\nOpBranchConditional %21 %30 %40';
  const inSwitch =
    'OpSelectionMerge %26 None\nOpSwitch %11 %26 0 %25\n%25 = OpLabel\nOpBranch %30\n%26 = OpLabel\nOpBranch %40';
  test.each([
    ['value-leaves-without-a-phi', { merge: '%41 = OpCopyObject %int %11' }],
    [
      'header-does-work',
      {
        header: '%11 = OpPhi %int %int_0 %5 %31 %30\n%12 = OpSNegate %int %11\nOpLoopMerge %40 %30 None\nOpBranch %20',
      },
    ],
    ['needs-a-switch', { test: continuing, merge: '' }],
    ['continues-from-a-switch', { test: inSwitch, merge: '' }],
    [
      'entered-from-outside',
      {
        test: '%21 = OpSLessThan %bool %11 %int_2\nOpBranchConditional %21 %25 %40\n%25 = OpLabel\nOpBranch %30',
        latch: 'OpBranch %10\n%35 = OpLabel\nOpBranch %25',
      },
    ],
  ])('refuses: %s', (reason, parts) => expectRefusal(unrollLoop, { headerId: 10, trip }, counting(parts), reason));

  testLaws(unrollLoop);
});

describe('peel_loop', () => {
  const message = { headerId: 10, trip, innerMerge, freshHeaderId: 50, freshLatchId: 51 };

  test('the copy starts from the first values, and may skip the loop', () => {
    const given = counting({
      entry: `
      +       OpBranch %50
      + %50 = OpLabel
      +       OpLoopMerge %40 %51 None
      +       OpBranch %70
      + %70 = OpLabel
      + %71 = OpSLessThan %bool %int_0 %int_2
      +       OpBranchConditional %71 %80 %40
      + %80 = OpLabel
      + %81 = OpIAdd %int %int_0 %int_1
              OpBranch %10`,
      header: `
      - %11 = OpPhi %int %int_0 %5 %31 %30
      -       OpLoopMerge %40 %30 None
      + %11 = OpPhi %int %81 %80 %31 %30
      +       OpLoopMerge %90 %30 None
              OpBranch %20`,
      test: testToInnerMerge,
      latch: `${latchThenInnerMerge}\n+ %51 = OpLabel\n+ OpBranch %50`,
      merge: '\n- %41 = OpPhi %int %11 %20\n+ %41 = OpPhi %int %int_0 %70 %91 %90',
    });
    expectRewrite(peelLoop, message, given);
  });

  test('refuses a loop with no exit', () =>
    expectRefusal(peelLoop, message, counting({ test: 'OpBranch %30', merge: '' }), 'no-inner-merge'));

  testLaws(peelLoop);
});

describe('split_loop', () => {
  const message = {
    headerId: 10,
    originalIdToCopyId: pairs({ 10: 60, 11: 61, 20: 70, 21: 71, 30: 80, 31: 81, 40: 85, 41: 86 }),
    counter: { limitId: 8, freshPhiId: 50, freshTestId: 51, freshNextId: 52 },
    innerMerge,
  };

  test('the original goes on unless the copy has left by a break', () => {
    const given = counting({
      entry: `
      -       OpBranch %10
      +       OpBranch %60
      + %60 = OpLabel
      + %50 = OpPhi %int %int_0 %5 %52 %80
      + %61 = OpPhi %int %int_0 %5 %81 %80
      + %51 = OpSLessThan %bool %50 %8
      +       OpLoopMerge %85 %80 None
      +       OpBranchConditional %51 %70 %85
      + %70 = OpLabel
      + %71 = OpSLessThan %bool %61 %int_2
      +       OpBranchConditional %71 %80 %85
      + %80 = OpLabel
      + %81 = OpIAdd %int %61 %int_1
      + %52 = OpIAdd %int %50 %int_1
      +       OpBranch %60
      + %85 = OpLabel
      + %86 = OpPhi %int %7 %60 %61 %70
      +       OpSelectionMerge %40 None
      +       OpBranchConditional %51 %40 %10`,
      header: `
      - %11 = OpPhi %int %int_0 %5 %31 %30
      -       OpLoopMerge %40 %30 None
      + %11 = OpPhi %int %61 %85 %31 %30
      +       OpLoopMerge %90 %30 None
              OpBranch %20`,
      test: testToInnerMerge,
      latch: latchThenInnerMerge,
      merge: '\n- %41 = OpPhi %int %11 %20\n+ %41 = OpPhi %int %86 %85 %91 %90',
    });
    expectRewrite(splitLoop, message, given);
  });

  test('wants a constant limit and no derivative', () => {
    expectRefusal(
      splitLoop,
      { ...message, counter: { ...message.counter, limitId: 7 } },
      counting({}),
      'wrong-counter',
    );
    const given = counting({ test: '%21 = OpDPdx %float %float_1\nOpBranchConditional %false %30 %40' });
    expectHazard(splitLoop, message, given, 'splits-convergent-work');
  });

  testLaws(splitLoop);
});

describe('rotate_loop', () => {
  const message = { headerId: 10, idToGuardId: pairs({ 21: 50 }), idToLatchId: pairs({ 21: 51 }), innerMerge };

  test('the test moves to the guard and the latch, and its value goes round in a phi', () => {
    const given = counting({
      entry: `
      -       OpBranch %10
      + %50 = OpSLessThan %bool %int_0 %int_2
      +       OpSelectionMerge %40 None
      +       OpBranchConditional %50 %10 %40`,
      header: `
      + %21 = OpPhi %bool %50 %5 %51 %30
        %11 = OpPhi %int %int_0 %5 %31 %30
      -       OpLoopMerge %40 %30 None
      +       OpLoopMerge %90 %30 None
              OpBranch %20`,
      test: '\n- %21 = OpSLessThan %bool %11 %int_2\n- OpBranchConditional %21 %30 %40\n+ OpBranch %30',
      latch: `
        %32 = OpLogicalNot %bool %21
      -       OpBranch %10
      + %51 = OpSLessThan %bool %31 %int_2
      +       OpBranchConditional %51 %10 %90
      + %90 = OpLabel
      + %91 = OpPhi %int %31 %30
      +       OpBranch %40`,
      merge: '\n- %41 = OpPhi %int %11 %20\n+ %41 = OpPhi %int %int_0 %5 %91 %90',
    });
    expectRewrite(rotateLoop, message, given);
  });

  test('refuses a loop that tests last', () => {
    const given = counting({ test: 'OpBranch %30', latch: 'OpBranchConditional %false %10 %40', merge: '' });
    expectRefusal(rotateLoop, message, given, 'not-tested-at-the-start');
  });

  testLaws(rotateLoop);
});

describe('add_swapping_phis', () => {
  const given = counting({
    header: `
    + %51 = OpPhi %int %int_2 %5 %52 %30
    + %52 = OpPhi %int %8 %5 %51 %30
    + %53 = OpPhi %bool %true %5 %54 %30
      %11 = OpPhi %int %int_0 %5 %31 %30
    + %54 = OpLogicalNot %bool %53
            OpLoopMerge %40 %30 None
            OpBranch %20`,
    latch: '\n+ %50 = OpSelect %int %53 %51 %52\nOpBranch %10',
  });
  const valueId = given.id('int_2');
  const ids = { freshId: 50, freshFirstPhiId: 51, freshSecondPhiId: 52, freshEvenId: 53, freshOddId: 54 };
  const message = { headerId: 10, valueId, otherId: 8, insertBefore: at(31, Op.Branch), ...ids };

  test('the recovered value is a synonym', () => {
    expect(expectRewrite(addSwappingPhis, message, given).facts.synonyms.areCertainlyEqual(50, valueId)).toBe(true);
  });

  test.each([
    ['not-a-loop-header', { headerId: 20 }],
    ['wrong-place', { insertBefore: at(5, Op.Branch) }],
    ['wrong-value', { valueId: 11 }],
    ['wrong-value', { otherId: given.id('uint_1') }],
  ])('refuses: %s', (reason, change) => expectRefusal(addSwappingPhis, { ...message, ...change }, given, reason));

  testLaws(addSwappingPhis);
});

describe('move_work_into_loop_header', () => {
  const given = counting({
    header:
      '%11 = OpPhi %int %int_0 %5 %31 %30\n+ %21 = OpSLessThan %bool %11 %int_2\nOpLoopMerge %40 %30 None\nOpBranch %20',
    test: '\n- %21 = OpSLessThan %bool %11 %int_2\nOpBranchConditional %21 %30 %40',
  });

  test('the work goes ahead of OpLoopMerge', () => {
    expectRewrite(moveWorkIntoLoopHeader, { firstToStay: at(21, Op.BranchConditional) }, given);
  });

  test.each([
    ['nothing-to-move', at(21, Op.SLessThan)],
    ['not-after-a-loop-header', at(31, Op.Branch)],
  ])('refuses: %s', (reason, firstToStay) => expectRefusal(moveWorkIntoLoopHeader, { firstToStay }, given, reason));

  testLaws(moveWorkIntoLoopHeader);
});

describe('split_loop_header', () => {
  const given = fixture({
    body: `
       %5 = OpLabel
            OpBranch %10
      %10 = OpLabel
    - %11 = OpPhi %int %int_0 %5 %12 %10
    + %11 = OpPhi %int %int_0 %5 %12 %50
    +       OpLoopMerge %40 %50 None
    +       OpBranch %50
    + %50 = OpLabel
      %12 = OpIAdd %int %11 %int_1
    -       OpLoopMerge %40 %10 None
            OpBranchConditional %false %10 %40
      %40 = OpLabel
            OpReturn`,
  });

  test('a loop of one block gets a continue target', () =>
    void expectRewrite(splitLoopHeader, { headerId: 10, freshId: 50 }, given));

  test('refuses another block', () =>
    expectRefusal(splitLoopHeader, { headerId: 5, freshId: 50 }, given, 'not-a-loop-header'));

  testLaws(splitLoopHeader);
});

describe('move_continue_target', () => {
  const given = (armEnd: string) =>
    counting({
      header:
        '%11 = OpPhi %int %int_0 %5 %31 %30\n- OpLoopMerge %40 %30 None\n+ OpLoopMerge %40 %22 None\nOpBranch %20',
      test: `
              OpBranchConditional %true %22 %40
        %22 = OpLabel
              OpSelectionMerge %26 None
              OpBranchConditional %true %24 %26
        %24 = OpLabel
              ${armEnd}
        %26 = OpLabel
              OpBranch %30`,
    });

  test('a selection moves into the continue construct', () => {
    expectRewrite(moveContinueTarget, { headerId: 10, targetId: 22 }, given('OpBranch %26'));
  });

  test.each([
    ['breaks-structure', 22, 'OpReturn'],
    ['breaks-structure', 20, 'OpBranch %26'],
    ['wrong-target', 26, 'OpBranch %26'],
    ['continue-target-cannot-move', 22, 'OpBranch %30'],
  ])('refuses: %s', (reason, targetId, armEnd) =>
    expectRefusal(moveContinueTarget, { headerId: 10, targetId }, given(armEnd), reason),
  );

  testLaws(moveContinueTarget);
});
