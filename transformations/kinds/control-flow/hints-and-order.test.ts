import { describe, test } from 'vitest';
import { LoopControl, Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { adjustBranchWeights } from './adjust-branch-weights.ts';
import { moveBlockDown } from './move-block-down.ts';
import { permutePhiOperands } from './permute-phi-operands.ts';
import { setLoopControl } from './set-loop-control.ts';
import { setSelectionControl } from './set-selection-control.ts';
import { swapConditionalBranchOperands } from './swap-conditional-branch-operands.ts';

/** A selection with a phi, and then a loop. Each text may hold diff lines. */
const shape = ({
  header = 'OpSelectionMerge %30 None\nOpBranchConditional %true %20 %25',
  arms = '%20 = OpLabel\nOpBranch %30\n%25 = OpLabel\nOpBranch %30',
  phi = '%31 = OpPhi %int %int_1 %20 %int_2 %25',
  loop = 'OpLoopMerge %45 %40 None',
  version = '1.3',
}) =>
  fixture({
    version,
    body: `
      %10 = OpLabel
            ${header}
            ${arms}
      %30 = OpLabel
            ${phi}
            OpBranch %40
      %40 = OpLabel
            ${loop}
            OpBranchConditional %false %40 %45
      %45 = OpLabel
            OpReturn`,
  });
const plain = shape({});
const instructionDescriptor = at(10, Op.BranchConditional);

describe('set_selection_control', () => {
  test('sets the hint', () => {
    const header = '\n- OpSelectionMerge %30 None\n+ OpSelectionMerge %30 Flatten\nOpBranchConditional %true %20 %25';
    expectRewrite(setSelectionControl, { blockId: 10, selectionControl: 1 }, shape({ header }));
  });

  test('wants a selection and one known hint', () => {
    expectRefusal(setSelectionControl, { blockId: 40, selectionControl: 1 }, plain, 'not-a-selection-header');
    expectRefusal(setSelectionControl, { blockId: 10, selectionControl: 4 }, plain, 'unknown-control');
    expectHazard(setSelectionControl, { blockId: 10, selectionControl: 3 }, plain, 'contradictory-hints');
  });

  testLaws(setSelectionControl);
});

describe('set_loop_control', () => {
  const message = { blockId: 40, loopControl: LoopControl.Unroll, peelCount: 0, partialCount: 0 };

  test('keeps the literal of a promise that stays, and appends its own', () => {
    const loop = `
    - OpLoopMerge %45 %40 MinIterations|MaxIterations 1 9
    + OpLoopMerge %45 %40 MaxIterations|PeelCount 9 3`;
    const loopControl = LoopControl.MaxIterations | LoopControl.PeelCount;
    expectRewrite(setLoopControl, { ...message, loopControl, peelCount: 3 }, shape({ loop, version: '1.4' }));
  });

  test.each([
    ['not-a-loop-header', { blockId: 10 }],
    ['unknown-control', { loopControl: 1 << 12 }],
    ['adds-a-promise', { loopControl: LoopControl.DependencyInfinite }],
    ['needs-spirv-1.4', { loopControl: LoopControl.PeelCount }],
    ['count-without-its-hint', { partialCount: 2 }],
    ['contradictory-hints', { loopControl: LoopControl.Unroll | LoopControl.DontUnroll }],
  ])('refuses: %s', (reason, change) => expectRefusal(setLoopControl, { ...message, ...change }, plain, reason));

  testLaws(setLoopControl);
});

describe('adjust_branch_weights', () => {
  test('sets both weights', () => {
    const header =
      'OpSelectionMerge %30 None\n- OpBranchConditional %true %20 %25\n+ OpBranchConditional %true %20 %25 3 4';
    expectRewrite(
      adjustBranchWeights,
      { instructionDescriptor, branchWeights: { first: 3, second: 4 } },
      shape({ header }),
    );
  });

  test.each([0, 0x80000000])('two weights of %i are a hazard', (first) =>
    expectHazard(
      adjustBranchWeights,
      { instructionDescriptor, branchWeights: { first, second: first } },
      plain,
      'weights-out-of-range',
    ),
  );

  testLaws(adjustBranchWeights);
});

describe('swap_conditional_branch_operands', () => {
  const kind = swapConditionalBranchOperands;

  test('swaps targets and weights, and negates before the merge instruction', () => {
    const header = `
    + %50 = OpLogicalNot %bool %true
            OpSelectionMerge %30 None
    -       OpBranchConditional %true %20 %25 3 4
    +       OpBranchConditional %50 %25 %20 4 3`;
    expectRewrite(kind, { instructionDescriptor, freshId: 50 }, shape({ header }));
  });

  test('refuses another branch', () =>
    expectRefusal(kind, { instructionDescriptor: at(20, Op.Branch), freshId: 50 }, plain, 'not-a-conditional-branch'));

  testLaws(kind);
});

describe('permute_phi_operands', () => {
  test('reorders pairs', () => {
    const phi = '\n- %31 = OpPhi %int %int_1 %20 %int_2 %25\n+ %31 = OpPhi %int %int_2 %25 %int_1 %20';
    expectRewrite(permutePhiOperands, { resultId: 31, permutation: [1, 0] }, shape({ phi }));
  });

  test.each([[[0]], [[1, 1]], [[1, 2]]])('refuses %j', (permutation) =>
    expectRefusal(permutePhiOperands, { resultId: 31, permutation }, plain, 'not-a-permutation'),
  );

  testLaws(permutePhiOperands);
});

describe('move_block_down', () => {
  test('swaps two arms', () => {
    const arms = '\n- %20 = OpLabel\n- OpBranch %30\n%25 = OpLabel\nOpBranch %30\n+ %20 = OpLabel\n+ OpBranch %30';
    expectRewrite(moveBlockDown, { blockId: 20 }, shape({ arms }));
  });

  test.each([
    ['first-or-last-block', 10],
    ['first-or-last-block', 45],
    ['dominates-next-block', 30],
  ])('refuses: %s', (reason, blockId) => expectRefusal(moveBlockDown, { blockId }, plain, reason));

  test('a definition stays ahead of its use in an unreachable block', () => {
    const arms = `
      %20 = OpLabel
      %21 = OpCopyObject %int %int_1
            OpBranch %30
      %22 = OpLabel
      %23 = OpCopyObject %int %21
            OpReturn
      %25 = OpLabel
            OpBranch %30`;
    expectRefusal(moveBlockDown, { blockId: 20 }, shape({ arms }), 'use-before-definition');
    expectRefusal(moveBlockDown, { blockId: 22 }, shape({ arms }), 'unreachable-block');
  });

  testLaws(moveBlockDown);
});
