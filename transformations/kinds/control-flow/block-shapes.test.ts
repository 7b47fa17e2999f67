import { describe, expect, test } from 'vitest';
import { expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addLoopPreheader } from './add-loop-preheader.ts';
import { addSelectionMerge } from './add-selection-merge.ts';
import { bypassEmptyBlock } from './bypass-empty-block.ts';
import { copyTailIntoPredecessor } from './copy-tail-into-predecessor.ts';
import { makeMergeUnreachable } from './make-merge-unreachable.ts';
import { mergeBlocks } from './merge-blocks.ts';
import { removeSelectionMerge } from './remove-selection-merge.ts';
import { wrapRegionInSelection } from './wrap-region-in-selection.ts';

describe('merge_blocks', () => {
  const withPhi = (annotations = '') =>
    fixture({
      annotations,
      body: `
        %10 = OpLabel
        %11 = OpIAdd %int %int_1 %int_1
      -       OpBranch %20
      - %20 = OpLabel
      - %21 = OpPhi %int %11 %10
      - %22 = OpCopyObject %int %21
      + %22 = OpCopyObject %int %11
              OpReturn`,
    });

  test('a phi gives way to its value', () => void expectRewrite(mergeBlocks, { blockId: 20 }, withPhi()));

  test('which must not inherit decorations', () =>
    expectHazard(mergeBlocks, { blockId: 20 }, withPhi('OpDecorate %21 RelaxedPrecision'), 'moves-decorations'));

  const loop = (middle: string) =>
    fixture({ body: `%5 = OpLabel\nOpBranch %10\n%10 = OpLabel\n${middle}\n%40 = OpLabel\nOpReturn` });

  test('a header and its continue target become a loop of one block', () => {
    const given = loop(`
    -       OpLoopMerge %40 %20 None
    -       OpBranch %20
    - %20 = OpLabel
      %21 = OpIAdd %int %int_1 %int_1
    +       OpLoopMerge %40 %10 None
            OpBranchConditional %false %10 %40`);
    expectRewrite(mergeBlocks, { blockId: 20 }, given);
    expectRefusal(mergeBlocks, { blockId: 40 }, given, 'not-a-lone-edge');
  });

  test('the header of a longer loop may not become its own continue target', () => {
    const given = loop(`
            OpLoopMerge %40 %20 None
            OpBranch %20
      %20 = OpLabel
            OpBranch %30
      %30 = OpLabel
            OpBranchConditional %false %10 %40`);
    expectHazard(mergeBlocks, { blockId: 20 }, given, 'differs-from-invalid-original');
  });

  test('a derivative may not move out of a loop', () => {
    const given = loop(`
            OpLoopMerge %40 %30 None
            OpBranchConditional %true %20 %30
      %20 = OpLabel
      %21 = OpDPdx %float %float_1
            OpBranch %40
      %30 = OpLabel
            OpBranch %10`);
    expectHazard(mergeBlocks, { blockId: 40 }, given, 'moves-convergent-work');
  });

  testLaws(mergeBlocks);
});

describe('add_loop_preheader', () => {
  const given = fixture({
    body: `
       %5 = OpLabel
    -       OpSelectionMerge %20 None
    -       OpBranchConditional %true %10 %20
    +       OpSelectionMerge %50 None
    +       OpBranchConditional %true %10 %50
      %10 = OpLabel
    +       OpBranch %50
    + %50 = OpLabel
    + %51 = OpPhi %int %int_0 %5 %int_1 %10
            OpBranch %20
      %20 = OpLabel
    - %21 = OpPhi %int %int_0 %5 %int_2 %20 %int_1 %10
    + %21 = OpPhi %int %51 %50 %int_2 %20
            OpLoopMerge %30 %20 None
            OpBranchConditional %false %20 %30
      %30 = OpLabel
            OpReturn`,
  });
  const message = { loopHeaderBlock: 20, freshId: 50, phiId: [51] };

  test("takes over the header's entrances and its role as a merge block", () =>
    void expectRewrite(addLoopPreheader, message, given));

  test.each([
    ['not-a-loop-header', { loopHeaderBlock: 5 }],
    ['too-few-ids', { phiId: [] }],
    ['id-in-use', { phiId: [50] }],
  ])('refuses: %s', (reason, change) => expectRefusal(addLoopPreheader, { ...message, ...change }, given, reason));

  testLaws(addLoopPreheader);
});

describe('wrap_region_in_selection', () => {
  const given = (version: string) =>
    fixture({
      version,
      globals: '%7 = OpConstantTrue %bool',
      facts: [{ idIsIrrelevant: { resultId: 7 } }],
      body: `
        %10 = OpLabel
      -       OpBranch %20
      +       OpSelectionMerge %30 None
      +       OpBranchConditional %7 %20 %20
        %20 = OpLabel
              OpBranch %30
        %30 = OpLabel
              OpReturn`,
    });
  const message = { regionEntryBlockId: 10, regionExitBlockId: 30, branchCondition: true };

  test('both sides are the old successor', () => void expectRewrite(wrapRegionInSelection, message, given('1.3')));

  test.each([
    ['no-such-constant', { branchCondition: false }, '1.3'],
    ['not-a-region', { regionEntryBlockId: 30, regionExitBlockId: 20 }, '1.3'],
    ['targets-must-differ', {}, '1.6'],
  ])('refuses: %s', (reason, change, version) =>
    expectRefusal(wrapRegionInSelection, { ...message, ...change }, given(version), reason),
  );

  testLaws(wrapRegionInSelection);
});

/** A loop whose body starts at block 20, continues at 35 and merges at 40. */
const inLoop = (body: string, after = '') =>
  fixture({
    body: `
       %5 = OpLabel
            OpBranch %10
      %10 = OpLabel
            OpLoopMerge %40 %35 None
            OpBranch %20
      %20 = OpLabel
            ${body}
      %30 = OpLabel
            OpBranch %35
      %35 = OpLabel
            OpBranch %10
      %40 = OpLabel
            OpReturn
            ${after}`,
  });
const ifThen = inLoop('OpSelectionMerge %30 None\nOpBranchConditional %true %25 %30\n%25 = OpLabel\nOpBranch %30');

describe('bypass_empty_block', () => {
  test("a header's edge becomes the break", () => {
    const given = inLoop(`
            OpSelectionMerge %30 None
    -       OpBranchConditional %true %25 %30
    - %25 = OpLabel
    -       OpBranch %40
    +       OpBranchConditional %true %40 %30`);
    expectRewrite(bypassEmptyBlock, { blockId: 25 }, given);
  });

  test('refuses a merge block', () => expectRefusal(bypassEmptyBlock, { blockId: 30 }, ifThen, 'not-an-empty-arm'));

  testLaws(bypassEmptyBlock);
});

describe('remove_selection_merge', () => {
  test('leaves a conditional break', () => {
    const given = inLoop('\n- OpSelectionMerge %30 None\nOpBranchConditional %true %40 %30');
    expectRewrite(removeSelectionMerge, { blockId: 20 }, given);
  });

  test('refuses arms that meet', () =>
    expectRefusal(removeSelectionMerge, { blockId: 20 }, ifThen, 'not-a-conditional-exit'));

  testLaws(removeSelectionMerge);
});

describe('add_selection_merge', () => {
  const message = { blockId: 20, freshId: 50 };

  test('merges on the edge that stays in the loop', () => {
    const given = inLoop(`
    -       OpBranchConditional %true %40 %30
    +       OpSelectionMerge %50 None
    +       OpBranchConditional %true %40 %50
    + %50 = OpLabel
    +       OpBranch %30`);
    expectRewrite(addSelectionMerge, message, given);
  });

  test('refuses a header', () => expectRefusal(addSelectionMerge, message, ifThen, 'not-a-conditional-exit'));

  testLaws(addSelectionMerge);
});

describe('make_merge_unreachable', () => {
  const message = { blockId: 20, freshId: 50 };

  test.each(['', '- OpSelectionMerge %30 None'])('the rest of the body moves into an arm (%s)', (merge) => {
    const given = inLoop(
      `\n${merge}\n+ OpSelectionMerge %50 None\nOpBranchConditional %true %40 %30`,
      '\n+ %50 = OpLabel\n+ OpUnreachable',
    );
    expect(expectRewrite(makeMergeUnreachable, message, given).facts.deadBlocks.ids).toEqual([50]);
  });

  test('refuses arms that meet', () => expectRefusal(makeMergeUnreachable, message, ifThen, 'arms-meet'));

  testLaws(makeMergeUnreachable);
});

describe('copy_tail_into_predecessor', () => {
  const kind = copyTailIntoPredecessor;
  const message = { predecessorId: 20, originalIdToCopyId: pairs({ 32: 50 }) };
  const given = (otherEnd: string, phi: string, operation = 'OpFNegate') =>
    fixture({
      body: `
        %10 = OpLabel
              OpSelectionMerge %30 None
              OpBranchConditional %true %20 %25
        %20 = OpLabel
      -       OpBranch %30
      + %50 = ${operation} %float %float_1
      +       OpReturn
        %25 = OpLabel
              ${otherEnd}
        %30 = OpLabel
              ${phi}
        %32 = ${operation} %float %31
              OpReturn`,
    });
  const twoEdges = '\n- %31 = OpPhi %float %float_1 %20 %float_0 %25\n+ %31 = OpPhi %float %float_0 %25';

  test('an arm returns early', () => {
    expect(expectRewrite(kind, message, given('OpBranch %30', twoEdges)).facts.deadBlocks.ids).toEqual([]);
  });

  test('the last copy leaves the merge block dead', () => {
    const phi = '\n- %31 = OpPhi %float %float_1 %20\n+ %31 = OpUndef %float';
    expect(expectRewrite(kind, message, given('OpReturn', phi)).facts.deadBlocks.ids).toEqual([30]);
  });

  test('wants a tail, ids and no derivative', () => {
    expectRefusal(kind, { ...message, predecessorId: 10 }, given('OpBranch %30', twoEdges), 'no-tail-to-copy');
    expectRefusal(kind, { ...message, originalIdToCopyId: [] }, given('OpBranch %30', twoEdges), 'too-few-ids');
    expectHazard(kind, message, given('OpBranch %30', twoEdges, 'OpDPdx'), 'splits-convergent-work');
  });

  testLaws(kind);
});

test('entering a single-block loop is no continue, so the selection before it stays', () => {
  const body = `
    %10 = OpLabel OpSelectionMerge %13 None OpBranchConditional %true %13 %11
    %11 = OpLabel OpLoopMerge %12 %11 None OpBranch %11
    %12 = OpLabel OpUnreachable
    %13 = OpLabel OpReturn`;
  expectRefusal(removeSelectionMerge, { blockId: 10 }, fixture({ body }), 'not-a-conditional-exit');
});
