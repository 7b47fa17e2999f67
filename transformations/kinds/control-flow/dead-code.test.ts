import { describe, expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addDeadBlock } from './add-dead-block.ts';
import { addDeadBreak } from './add-dead-break.ts';
import { addDeadContinue } from './add-dead-continue.ts';
import { addStrayBlock } from './add-stray-block.ts';
import { replaceBranchFromDeadBlockWithExit } from './replace-branch-from-dead-block-with-exit.ts';
import { replaceOpPhiIdFromDeadPredecessor } from './replace-opphi-id-from-dead-predecessor.ts';

const dead = (blockId: number) => [{ blockIsDeadFact: { blockId } }];

describe('add_dead_block', () => {
  const message = { freshId: 50, existingBlock: 10, conditionValue: true };

  test('the successor becomes the merge block, and its phis gain a pair', () => {
    const body = `
      %10 = OpLabel
    -       OpBranch %20
    +       OpSelectionMerge %20 None
    +       OpBranchConditional %true %20 %50
    + %50 = OpLabel
    +       OpBranch %20
      %20 = OpLabel
    - %21 = OpPhi %int %int_1 %10
    + %21 = OpPhi %int %int_1 %10 %int_1 %50
            OpReturn`;
    expect(expectRewrite(addDeadBlock, message, fixture({ body })).facts.deadBlocks.ids).toEqual([50]);
  });

  const beforeLoop = fixture({
    body: `
      %10 = OpLabel
    +       OpSelectionMerge %51 None
    +       OpBranchConditional %true %51 %50
    + %50 = OpLabel
    +       OpBranch %51
    + %51 = OpLabel
            OpBranch %20
      %20 = OpLabel
    - %21 = OpPhi %int %int_1 %10 %int_2 %20
    + %21 = OpPhi %int %int_1 %51 %int_2 %20
            OpLoopMerge %30 %20 None
            OpBranchConditional %false %20 %30
      %30 = OpLabel
            OpReturn`,
  });

  test('a fresh merge block lets it precede a loop header', () => {
    expectRewrite(addDeadBlock, { ...message, freshMergeId: 51 }, beforeLoop);
  });

  test('a branch that leaves a construct needs no merge instruction', () => {
    const body = `
       %5 = OpLabel
            OpSelectionMerge %20 None
            OpBranchConditional %true %10 %20
      %10 = OpLabel
    -       OpBranch %20
    +       OpBranchConditional %true %20 %50
    + %50 = OpLabel
    +       OpBranch %20
      %20 = OpLabel
    - %21 = OpPhi %int %int_1 %5 %int_2 %10
    + %21 = OpPhi %int %int_1 %5 %int_2 %10 %int_2 %50
            OpReturn`;
    expectRewrite(addDeadBlock, { ...message, withoutMerge: true }, fixture({ body }));
  });

  test('a block cannot merge where an unreachable merge block also leads', () => {
    const body = `
       %5 = OpLabel
            OpSelectionMerge %30 None
            OpBranchConditional %true %10 %11
      %10 = OpLabel
            OpBranch %20
      %11 = OpLabel
            OpLoopMerge %12 %11 None
            OpBranch %11
      %12 = OpLabel
            OpBranch %20
      %20 = OpLabel
            OpBranch %30
      %30 = OpLabel
            OpReturn`;
    expectRefusal(addDeadBlock, message, fixture({ body }), 'successor-cannot-merge');
  });

  test.each([
    ['successor-cannot-merge', {}],
    ['id-in-use', { freshMergeId: 50 }],
    ['no-such-reachable-block', { existingBlock: 21 }],
    ['not-a-plain-branch', { existingBlock: 20 }],
    ['branch-leaves-no-construct', { withoutMerge: true }],
  ])('refuses: %s', (reason, change) => expectRefusal(addDeadBlock, { ...message, ...change }, beforeLoop, reason));

  testLaws(addDeadBlock);
});

/** A loop whose body is blocks 20 and 25. */
const loop = (end: string, continuePhi: string, mergePhi: string, version = '1.3') =>
  fixture({
    version,
    body: `
       %5 = OpLabel
            OpBranch %10
      %10 = OpLabel
            OpLoopMerge %40 %30 None
            OpBranchConditional %true %20 %40
      %20 = OpLabel
            ${end}
      %25 = OpLabel
      %26 = OpIAdd %int %int_1 %int_1
            OpBranch %30
      %30 = OpLabel
            ${continuePhi}
            OpBranch %35
      %35 = OpLabel
            OpBranch %10
      %40 = OpLabel
            ${mergePhi}
            OpReturn`,
  });

describe('add_dead_break', () => {
  const message = { fromBlock: 20, toBlock: 40, breakConditionValue: false, phiId: [] as number[] };
  const breaking = loop(
    '\n- OpBranch %25\n+ OpBranchConditional %false %40 %25',
    '',
    '\n- %41 = OpPhi %int %int_1 %10\n+ %41 = OpPhi %int %int_1 %10 %int_2 %20',
  );
  const phiId = [breaking.id('int_2')];

  test('breaks out of a loop', () => void expectRewrite(addDeadBreak, { ...message, phiId }, breaking));

  test.each([
    ['no-such-block', { toBlock: 26 }],
    ['not-a-structured-exit', { toBlock: 30 }],
    ['not-a-structured-exit', { fromBlock: 30 }],
    ['not-an-unconditional-branch', { fromBlock: 10 }],
    ['wrong-phi-values', { phiId: [26] }],
  ])('refuses: %s', (reason, change) =>
    expectRefusal(addDeadBreak, { ...message, phiId, ...change }, breaking, reason),
  );

  const inSwitch = (version: string) =>
    fixture({
      version,
      body: `
         %5 = OpLabel
              OpSelectionMerge %40 None
              OpSwitch %int_0 %10
        %10 = OpLabel
              OpSelectionMerge %30 None
              OpBranchConditional %true %20 %30
        %20 = OpLabel
      -       OpBranch %30
      +       OpBranchConditional %false %40 %30
        %30 = OpLabel
              OpBranch %40
        %40 = OpLabel
              OpReturn`,
    });

  test('breaks out of a switch from a selection only when asked to', () => {
    expectRefusal(addDeadBreak, message, inSwitch('1.3'), 'not-a-structured-exit');
    expectRewrite(addDeadBreak, { ...message, anyExit: true }, inSwitch('1.3'));
  });

  test('SPIR-V 1.6 wants two different targets', () =>
    expectRefusal(addDeadBreak, { ...message, toBlock: 30 }, inSwitch('1.6'), 'targets-must-differ'));

  testLaws(addDeadBreak);
});

describe('add_dead_continue', () => {
  const message = { fromBlock: 20, continueConditionValue: true, phiId: [] };
  const end = '\n- OpBranch %25\n+ OpBranchConditional %true %25 %30';

  test('continues early', () => void expectRewrite(addDeadContinue, message, loop(end, '', '')));

  test('may not skip a definition that the continue construct uses', () =>
    expectRefusal(addDeadContinue, message, loop(end, '%31 = OpCopyObject %int %26', ''), 'breaks-dominance'));

  test('may not stand in the continue construct', () =>
    expectRefusal(addDeadContinue, { ...message, fromBlock: 30 }, loop(end, '', ''), 'not-in-a-loop-body'));

  testLaws(addDeadContinue);
});

const deadArm = (end: string, phi: string, stage?: 'Vertex') =>
  fixture({
    ...(stage && { stage }),
    facts: dead(20),
    body: `
      %10 = OpLabel
            OpSelectionMerge %30 None
            OpBranchConditional %false %20 %30
      %20 = OpLabel
            ${end}
      %30 = OpLabel
    - %31 = OpPhi %int %int_1 %10 %int_2 %20
    + %31 = OpPhi %int %int_1 %10 ${phi}
      %32 = OpCopyObject %int %31
            OpReturn`,
  });

describe('replace_branch_from_dead_block_with_exit', () => {
  const kind = replaceBranchFromDeadBlockWithExit;

  test('a loop that a stray block jumps into is not cut off', () => {
    const given = fixture({
      facts: [{ blockIsDeadFact: { blockId: 11 } }],
      body: `
        %10 = OpLabel
              OpSelectionMerge %30 None
              OpBranchConditional %false %11 %30
        %11 = OpLabel
              OpBranch %20
        %20 = OpLabel
              OpLoopMerge %23 %22 None
              OpBranch %21
        %21 = OpLabel
              OpBranchConditional %true %23 %22
        %22 = OpLabel
              OpBranch %20
        %23 = OpLabel
              OpBranch %30
        %40 = OpLabel
              OpBranch %21
        %30 = OpLabel
              OpReturn`,
    });
    const message = { blockId: 11, opcode: Op.Unreachable, returnValueId: 0, anyGraph: true };
    expectRefusal(kind, message, given, 'cut-off-loop-is-entered-sideways');
  });

  test.each(['Kill', 'Unreachable', 'Return'] as const)('ends the block in Op%s', (name) => {
    expectRewrite(
      kind,
      { blockId: 20, opcode: Op[name], returnValueId: 0 },
      deadArm(`\n- OpBranch %30\n+ Op${name}`, ''),
    );
  });

  test.each([
    ['not-a-dead-block', 10, Op.Return],
    ['wrong-exit', 20, Op.Kill],
    ['wrong-exit', 20, Op.ReturnValue],
    ['wrong-exit', 20, Op.Nop],
  ])('refuses in a vertex shader: %s', (reason, blockId, opcode) =>
    expectRefusal(kind, { blockId, opcode, returnValueId: 0 }, deadArm('OpBranch %30', '', 'Vertex'), reason),
  );

  testLaws(kind);
});

describe('replace_opphi_id_from_dead_predecessor', () => {
  const kind = replaceOpPhiIdFromDeadPredecessor;
  const given = deadArm('OpBranch %30', '%int_0 %20');
  const message = { opphiId: 31, predLabelId: 20, replacementId: given.id('int_0') };

  test('changes one value', () => void expectRewrite(kind, message, given));

  test.each([
    ['not-a-phi', { opphiId: 32 }],
    ['not-a-dead-predecessor', { predLabelId: 10 }],
    ['wrong-replacement', { replacementId: 32 }],
    ['wrong-replacement', { replacementId: given.id('uint_0') }],
  ])('refuses: %s', (reason, change) => expectRefusal(kind, { ...message, ...change }, given, reason));

  testLaws(kind);
});

describe('add_stray_block', () => {
  const given = deadArm('OpBranch %30\n+ %50 = OpLabel\n+ OpBranch %30', '%int_2 %20 %int_0 %50');
  const message = { freshId: 50, afterBlockId: 20, targetId: 30, phiId: [given.id('int_0')] };

  test('the new block is dead', () =>
    expect(expectRewrite(addStrayBlock, message, given).facts.deadBlocks.has(50)).toBe(true));

  test.each([
    ['wrong-target', { targetId: 10 }],
    ['wrong-phi-values', { phiId: [] }],
  ])('refuses: %s', (reason, change) => expectRefusal(addStrayBlock, { ...message, ...change }, given, reason));

  testLaws(addStrayBlock);
});

test('a loop that nothing leads to gets no dead continue', () => {
  const body = `
    %10 = OpLabel OpReturn
    %12 = OpLabel OpBranch %11
    %11 = OpLabel OpLoopMerge %14 %12 None OpBranch %13
    %13 = OpLabel OpBranch %14
    %14 = OpLabel OpReturn`;
  const message = { fromBlock: 11, continueConditionValue: true, phiId: [], anyTarget: true };
  expectRefusal(addDeadContinue, message, fixture({ body }), 'in-stray-code');
});
