import { expect, test } from 'vitest';
import { testFiringRate } from '../../../test-support/firing-rate.ts';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { replaceUnreachableInLoop } from './replace-unreachable-in-loop.ts';

const kind = replaceUnreachableInLoop;

const nested = fixture({
  body: `
     %5 = OpLabel
          OpBranch %10
    %10 = OpLabel
          OpLoopMerge %60 %55 None
          OpBranchConditional %true %20 %60
    %20 = OpLabel
          OpLoopMerge %50 %45 None
          OpBranchConditional %true %25 %50
    %25 = OpLabel
          OpSelectionMerge %40 None
          OpSwitch %int_0 %40 1 %30
    %30 = OpLabel
    %31 = OpIAdd %int %int_1 %int_1
  -       OpUnreachable
  +       OpBranch %50
    %40 = OpLabel
    %41 = OpIAdd %int %int_1 %int_2
          OpBranch %45
    %45 = OpLabel
          OpBranch %20
    %50 = OpLabel
  - %51 = OpPhi %int %int_0 %20
  + %51 = OpPhi %int %int_0 %20 %31 %30
          OpBranch %55
    %55 = OpLabel
          OpBranch %10
    %60 = OpLabel
          OpUnreachable`,
});

test("breaks through a switch to the innermost loop's merge block, and the block is not thereby dead", () => {
  expect(expectRewrite(kind, { blockId: 30, phiId: [31] }, nested).facts.deadBlocks.ids).toEqual([]);
});

test.each([
  ['does-not-end-in-unreachable', 40, [31]],
  ['not-in-a-loop-body', 60, []],
  ['wrong-phi-values', 30, []],
  ['wrong-phi-values', 30, [41]],
])('refuses: %s', (reason, blockId, phiId) => expectRefusal(kind, { blockId, phiId }, nested, reason));

test("an inner loop's unreachable merge block breaks out of the outer loop, whose phis gain a pair", () => {
  const given = fixture({
    globals: '%7 = OpUndef %int',
    body: `
       %5 = OpLabel
            OpBranch %10
      %10 = OpLabel
            OpLoopMerge %60 %55 None
            OpBranchConditional %false %20 %60
      %20 = OpLabel
            OpLoopMerge %50 %45 None
            OpBranch %25
      %25 = OpLabel
            OpReturn
      %45 = OpLabel
            OpBranch %20
      %50 = OpLabel
    -       OpUnreachable
    +       OpBranch %60
      %55 = OpLabel
            OpBranch %10
      %60 = OpLabel
    - %61 = OpPhi %int %int_0 %10
    + %61 = OpPhi %int %int_0 %10 %7 %50
            OpReturn`,
  });
  expectRewrite(kind, { blockId: 50, phiId: [7] }, given);
});

/** A loop that runs once, in which block 30 comes before a definition. */
const skipping = (end: string, early: string, late: string) =>
  fixture({
    body: `
       %5 = OpLabel
            OpBranch %10
      %10 = OpLabel
            OpLoopMerge %50 %45 None
            OpBranch %20
      %20 = OpLabel
            OpSelectionMerge %40 None
            OpBranchConditional %false %30 %40
            ${early}
      %30 = OpLabel
    -       OpUnreachable
    +       OpBranch %50
      %40 = OpLabel
      %41 = OpIAdd %int %int_1 %int_2
            ${end}
      %45 = OpLabel
            OpBranch %10
            ${late}
      %70 = OpLabel
            OpUnreachable`,
  });
const merge = '%50 = OpLabel\nOpReturn';
const usingMerge = '%50 = OpLabel\n%51 = OpCopyObject %int %41\nOpReturn';
const message = { blockId: 30, phiId: [] };

test('the merge block may become reachable', () => void expectRewrite(kind, message, skipping('OpReturn', '', merge)));

test.each([
  ['a use after the loop', skipping('OpBranch %50', '', usingMerge)],
  ['a use in a merge block that becomes reachable', skipping('OpReturn', '', usingMerge)],
  ['a merge block that comes before its new dominator', skipping('OpReturn', merge, '')],
])('the new edge may not break %s', (_, given) => expectRefusal(kind, message, given, 'breaks-dominance'));

test('a block that is not structurally reachable lies in no loop', () =>
  expectRefusal(kind, { blockId: 70, phiId: [] }, skipping('OpReturn', '', merge), 'not-in-a-loop-body'));

testFiringRate(kind.kind);

testLaws(kind);
