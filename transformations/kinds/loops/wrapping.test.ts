import { describe, expect, test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addEndlessLoop } from './add-endless-loop.ts';
import { makeSingleBlockLoop } from './make-single-block-loop.ts';
import { runRegionsInLoop } from './run-regions-in-loop.ts';
import { wrapRegionInLoop } from './wrap-region-in-loop.ts';
import { wrapRegionInSwitch } from './wrap-region-in-switch.ts';
import { wrapRegionWithExits } from './wrap-region-with-exits.ts';

/** Block 20 lies between 10 and 30. The texts stand before its label and before its branch. */
const around = (before: string, after: string, work = '%21 = OpIAdd %int %int_1 %int_2') =>
  fixture({
    body: `
      %10 = OpLabel
      %11 = OpIAdd %int %int_1 %int_1
            ${before}
      %20 = OpLabel
            ${work}
            ${after}
            OpBranch %30
      %30 = OpLabel
            OpReturn`,
  });
const region = { firstBlockId: 20, lastBlockId: 20, freshHeaderId: 50, freshMergeId: 52 };

/** A loop whose body, blocks 20 and 25, breaks and then continues with a value each. */
const breaking = (
  diff = { header: 'OpBranch %20', exit: 'OpBranchConditional %true %40 %25', end: '', use: '%26', from: '%21 %20' },
) =>
  fixture({
    globals: '%null = OpConstantNull %int',
    body: `
       %5 = OpLabel
            OpBranch %10
      %10 = OpLabel
            OpLoopMerge %40 %30 None
            ${diff.header}
      %20 = OpLabel
      %21 = OpIAdd %int %int_1 %int_2
            ${diff.exit}
      %25 = OpLabel
      %26 = OpIAdd %int %21 %int_2
            ${diff.end}
            OpBranch %30
      %30 = OpLabel
    - %31 = OpCopyObject %int %26
    + %31 = OpCopyObject %int ${diff.use}
            OpBranch %10
      %40 = OpLabel
    - %41 = OpPhi %int %21 %20
    + %41 = OpPhi %int ${diff.from}
            OpReturn`,
  });

describe('wrap_region_in_loop', () => {
  const message = { ...region, freshLatchId: 51, conditionValue: false, breaksOut: false, inContinue: false };
  const header = (target: string) =>
    `\n+ OpBranch %50\n+ %50 = OpLabel\n+ OpLoopMerge %52 ${target} None\nOpBranch %20`;
  const doWhile = '\n+ OpBranch %51\n+ %51 = OpLabel\n+ OpBranchConditional %false %50 %52\n+ %52 = OpLabel';

  test('do { region } while (false)', () =>
    void expectRewrite(wrapRegionInLoop, message, around(header('%51'), doWhile)));

  test('as the continue construct', () => {
    expectRewrite(wrapRegionInLoop, { ...message, inContinue: true }, around(header('%20'), doWhile));
  });

  test('with a break, and a dead continue target', () => {
    const given = around(header('%51'), '\n+ OpBranch %52\n+ %51 = OpLabel\n+ OpBranch %50\n+ %52 = OpLabel');
    expect(expectRewrite(wrapRegionInLoop, { ...message, breaksOut: true }, given).facts.deadBlocks.ids).toEqual([51]);
  });

  test.each([
    ['id-in-use', { freshLatchId: 50 }],
    ['not-a-region', { firstBlockId: 5 }],
    ['not-a-region', { lastBlockId: 30 }],
    ['region-has-exits', { lastBlockId: 25 }],
    ['leaves-continue-construct', { inContinue: true, breaksOut: true }],
  ])('refuses: %s', (reason, change) => expectRefusal(wrapRegionInLoop, { ...message, ...change }, breaking(), reason));

  testLaws(wrapRegionInLoop);
});

describe('wrap_region_with_exits', () => {
  const message = {
    ...region,
    lastBlockId: 25,
    freshLatchId: 51,
    breaksOut: true,
    fillsWithUndef: false,
    idToPhiId: pairs({ 40: 53, 41: 54, 26: 55 }),
    targetToLabel: pairs({ 40: 56 }),
  };

  test('a break goes on through a flag, and values follow in phis', () => {
    const given = breaking({
      header: '\n+ OpBranch %50\n+ %50 = OpLabel\n+ OpLoopMerge %52 %51 None\nOpBranch %20',
      exit: '\n- OpBranchConditional %true %40 %25\n+ OpBranchConditional %true %52 %25',
      end: `
      +       OpBranch %52
      + %51 = OpLabel
      +       OpBranch %50
      + %52 = OpLabel
      + %53 = OpPhi %bool %true %20 %false %25
      + %54 = OpPhi %int %21 %20 %null %25
      + %55 = OpPhi %int %null %20 %26 %25
      +       OpBranchConditional %53 %40 %56
      + %56 = OpLabel`,
      use: '%55',
      from: '%54 %52',
    });
    expectRewrite(wrapRegionWithExits, message, given);
  });

  test.each([
    ['unsuitable-exits', { lastBlockId: 20 }],
    ['no-such-constant', { fillsWithUndef: true }],
    ['too-few-ids', { targetToLabel: [] }],
  ])('refuses: %s', (reason, change) =>
    expectRefusal(wrapRegionWithExits, { ...message, ...change }, breaking(), reason),
  );

  testLaws(wrapRegionWithExits);
});

describe('make_single_block_loop', () => {
  const message = { blockId: 20, freshMergeId: 50, conditionValue: true };
  const given = around(
    'OpBranch %20',
    '\n+ OpLoopMerge %50 %20 None\n+ OpBranchConditional %true %50 %20\n+ %50 = OpLabel',
  );

  test('the block is its own continue target', () => void expectRewrite(makeSingleBlockLoop, message, given));

  test('refuses the entry block', () =>
    expectRefusal(makeSingleBlockLoop, { ...message, blockId: 10 }, given, 'not-a-region'));

  testLaws(makeSingleBlockLoop);
});

describe('wrap_region_in_switch', () => {
  const message = { ...region, selectorId: 11 };
  const header = '\n- OpBranch %20\n+ OpBranch %50\n+ %50 = OpLabel\n+ OpSelectionMerge %52 None\n+ OpSwitch %11 %20';
  const end = '\n+ OpBranch %52\n+ %52 = OpLabel';

  test('the region is the default', () => void expectRewrite(wrapRegionInSwitch, message, around(header, end)));

  test('the selector is available, and constant around a derivative', () => {
    expectRefusal(wrapRegionInSwitch, { ...message, selectorId: 21 }, around(header, end), 'wrong-selector');
    expectHazard(
      wrapRegionInSwitch,
      message,
      around(header, end, '%21 = OpDPdx %float %float_1'),
      'splits-convergent-work',
    );
  });

  testLaws(wrapRegionInSwitch);
});

describe('run_regions_in_loop', () => {
  const given = (dispatch: string, parts: string, pairsAtJoin: string) =>
    fixture({
      globals: '%7 = OpConstant %int 2\n%null = OpConstantNull %int',
      body: `
        %10 = OpLabel
      -       OpBranch %20
      +       OpBranch %50
      + %50 = OpLabel
      + %60 = OpPhi %int %null %10 %61 %53
      + %55 = OpPhi %int %int_0 %10 %57 %53
      + %56 = OpSLessThan %bool %55 %7
      +       OpLoopMerge %54 %53 None
      +       OpBranchConditional %56 %51 %54
      + %51 = OpLabel
              ${dispatch}
        %20 = OpLabel
        %21 = OpIAdd %int %int_1 %int_2
              ${parts}
      +       OpBranch %52
      + %52 = OpLabel
      + %61 = OpPhi %int %60 %51 ${pairsAtJoin}
      +       OpBranch %53
      + %53 = OpLabel
      + %57 = OpIAdd %int %55 %int_1
      +       OpBranch %50
      + %54 = OpLabel
              OpBranch %30
        %30 = OpLabel
      - %31 = OpCopyObject %int %21
      + %31 = OpCopyObject %int %60
              OpReturn`,
    });
  const message = {
    firstBlockId: 20,
    lastBlockId: [20, 25],
    counter: { limitId: 7, freshPhiId: 55, freshTestId: 56, freshNextId: 57 },
    firstTrip: 0,
    freshHeaderId: 50,
    freshDispatchId: 51,
    freshJoinId: 52,
    freshLatchId: 53,
    freshMergeId: 54,
    freshComparisonId: 0,
    fillsWithUndef: false,
    valueToHeaderPhiId: pairs({ 21: 60 }),
    valueToJoinPhiId: pairs({ 21: 61 }),
  };
  const twoParts = given(
    '\n+ OpSelectionMerge %52 None\n+ OpSwitch %55 %52 0 %20 1 %25',
    '\n- OpBranch %25\n+ OpBranch %52\n%25 = OpLabel\n- %26 = OpSNegate %int %21\n+ %26 = OpSNegate %int %60',
    '%21 %20 %60 %25',
  );

  test('a switch runs each region on its trip', () => void expectRewrite(runRegionsInLoop, message, twoParts));

  test('a conditional runs one region', () => {
    const dispatch =
      '\n+ %58 = OpIEqual %bool %55 %int_1\n+ OpSelectionMerge %52 None\n+ OpBranchConditional %58 %20 %52';
    expectRewrite(
      runRegionsInLoop,
      { ...message, lastBlockId: [20], firstTrip: 1, freshComparisonId: 58 },
      given(dispatch, '', '%21 %20'),
    );
  });

  test.each([
    ['not-a-region', { lastBlockId: [25, 20] }],
    ['wrong-counter', { firstTrip: 1 }],
    ['cannot-compare', { freshComparisonId: 58 }],
    ['no-such-constant', { fillsWithUndef: true }],
    ['too-few-ids', { valueToJoinPhiId: [] }],
  ])('refuses: %s', (reason, change) => expectRefusal(runRegionsInLoop, { ...message, ...change }, twoParts, reason));

  testLaws(runRegionsInLoop);
});

describe('add_endless_loop', () => {
  const message = { blockId: 20, freshHeaderId: 50, freshMergeId: 51, freshLatchId: 0 };
  const given = fixture({
    facts: [{ blockIsDeadFact: { blockId: 20 } }],
    body: `
      %10 = OpLabel
            OpSelectionMerge %30 None
            OpBranchConditional %false %20 %30
      %20 = OpLabel
    +       OpBranch %50
    + %50 = OpLabel
    +       OpLoopMerge %51 %50 None
    +       OpBranch %50
    + %51 = OpLabel
            OpBranch %30
      %30 = OpLabel
            OpReturn`,
  });

  test('the old branch is left unreachable', () => void expectRewrite(addEndlessLoop, message, given));

  test('refuses a live block', () =>
    expectRefusal(addEndlessLoop, { ...message, blockId: 10 }, given, 'not-a-dead-arm'));

  testLaws(addEndlessLoop);
});
