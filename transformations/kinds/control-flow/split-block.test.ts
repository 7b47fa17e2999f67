import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { splitBlock } from './split-block.ts';

const message = { instructionToSplitBefore: at(11, Op.IAdd), freshId: 50 };
const straight = fixture({
  facts: [{ blockIsDeadFact: { blockId: 10 } }],
  body: `
    %10 = OpLabel
     %9 = OpVariable %int_ptr Function
  +       OpBranch %50
  + %50 = OpLabel
    %11 = OpIAdd %int %int_1 %int_2
          OpBranch %20
    %20 = OpLabel
  - %21 = OpPhi %int %11 %10
  + %21 = OpPhi %int %11 %50
          OpSelectionMerge %30 None
          OpBranchConditional %true %25 %30
    %25 = OpLabel
          OpBranch %30
    %30 = OpLabel
    %31 = OpPhi %int %11 %20 %21 %25
          OpBranch %40
    %40 = OpLabel
          OpLoopMerge %41 %40 None
          OpBranchConditional %false %40 %41
    %41 = OpLabel
          OpReturn`,
});

test('phis in successors name the tail, which is dead if the head is', () => {
  expect(expectRewrite(splitBlock, message, straight).facts.deadBlocks.has(50)).toBe(true);
});

test.each([
  ['id-in-use', { freshId: 20 }],
  ['no-such-instruction', { instructionToSplitBefore: at(11, Op.ISub) }],
  ['loop-header', { instructionToSplitBefore: at(40, Op.LoopMerge) }],
  ['parts-merge-from-branch', { instructionToSplitBefore: at(21, Op.BranchConditional) }],
  ['phi-needs-its-edges', { instructionToSplitBefore: at(31, Op.Phi) }],
  ['variable-leaves-entry-block', { instructionToSplitBefore: at(9, Op.Variable) }],
])('refuses: %s', (reason, change) => expectRefusal(splitBlock, { ...message, ...change }, straight, reason));

testLaws(splitBlock);
