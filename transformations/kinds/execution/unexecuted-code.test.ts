import { describe, expect, test } from 'vitest';
import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, contextOf, expectHazard, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { pinInputs } from '../../../test-support/pinning.ts';
import { foldUntakenBranch } from './fold-untaken-branch.ts';
import { mutateUnexecutedInstruction } from './mutate-unexecuted-instruction.ts';
import { pruneUnexecutedInstruction } from './prune-unexecuted-instruction.ts';
import { recordUnexecutedBlock } from './record-unexecuted-block.ts';

const deadFacts = [20, 30].map((blockId) => ({ blockIsDeadFact: { blockId } }));

function branching({
  branch = 'OpBranchConditional %12 %20 %40',
  sum = '%21 = OpIAdd %int %11 %int_2',
  store = 'OpStore %5 %21',
  facts = deadFacts,
  ...parts
}) {
  return fixture({
    ...parts,
    facts,
    body: `
      %10 = OpLabel
      %5 = OpVariable %int_ptr Function %int_1
      %11 = OpLoad %int %5
      %12 = OpSLessThan %bool %11 %int_0
      OpSelectionMerge %40 None
      ${branch}
      %20 = OpLabel
      ${sum}
      OpBranch %30
      %30 = OpLabel
      ${store}
      OpBranch %40
      %40 = OpLabel
      OpReturn`,
  });
}

describe('record_unexecuted_block', () => {
  const given = branching({ facts: [] });
  const pinned = { ...given, before: pinInputs(given.before) };

  test('the block and those that it dominates become dead', () => {
    const { facts } = expectRewrite(recordUnexecutedBlock, { blockId: 20 }, pinned);
    expect(facts.deadBlocks.ids).toEqual([20, 30]);
    expect(facts.observations.any).toBe(true);
  });
  test('a block that runs on the pinned inputs is a hazard', () =>
    expectHazard(recordUnexecutedBlock, { blockId: 40 }, pinned, 'not-what-the-inputs-show'));
  test('without inputs the claim is taken on trust', () =>
    expectRewrite(recordUnexecutedBlock, { blockId: 40 }, given));
  test('it is refused after any edit', () => {
    const context = contextOf(given);
    context.edit.addGlobal(value(Op.Undef, given.id('int'), 99));
    expect(recordUnexecutedBlock.check(context, { blockId: 20 }).refusal).toBe('not-the-seed-any-more');
  });
  test('other refusals', () => {
    expectRefusal(recordUnexecutedBlock, { blockId: 11 }, given, 'no-such-reachable-block');
    expectRefusal(recordUnexecutedBlock, { blockId: 20 }, branching({}), 'already-dead');
    const synonym = { dataSynonymFact: { data1: { object: 21, index: [] }, data2: { object: 11, index: [] } } };
    expectRefusal(recordUnexecutedBlock, { blockId: 20 }, branching({ facts: [synonym] }), 'values-are-known');
  });
  testLaws(recordUnexecutedBlock);
});

describe('prune_unexecuted_instruction', () => {
  test('a store goes', () =>
    expectRewrite(
      pruneUnexecutedInstruction,
      { instruction: at(30, Op.Store), replacementId: 0 },
      branching({ store: '- OpStore %5 %21' }),
    ));
  test('a constant takes the place of a result', () => {
    const given = branching({ sum: '- %21 = OpIAdd %int %11 %int_2', store: '- OpStore %5 %21\n+ OpStore %5 %int_1' });
    expectRewrite(
      pruneUnexecutedInstruction,
      { instruction: at(21, Op.IAdd), replacementId: given.id('int_1') },
      given,
    );
  });
  test.each([
    ['not-in-a-dead-block', at(11, Op.Load)],
    ['cannot-be-pruned', at(20, Op.Branch)],
    ['no-such-constant', at(21, Op.IAdd)],
  ])('%s', (reason, instruction) =>
    expectRefusal(pruneUnexecutedInstruction, { instruction, replacementId: 11 }, branching({}), reason),
  );
  testLaws(pruneUnexecutedInstruction);
});

describe('mutate_unexecuted_instruction', () => {
  const message = { resultId: 21, opcode: Op.ISub, swapsOperands: true };
  test('the opcode and the order of operands change', () =>
    expectRewrite(
      mutateUnexecutedInstruction,
      message,
      branching({ sum: '- %21 = OpIAdd %int %11 %int_2\n+ %21 = OpISub %int %int_2 %11' }),
    ));
  test('refusals', () => {
    expectRefusal(mutateUnexecutedInstruction, message, branching({ facts: [] }), 'not-in-a-dead-block');
    expectRefusal(mutateUnexecutedInstruction, { ...message, opcode: Op.SDiv }, branching({}), 'not-a-like-opcode');
    expectRefusal(
      mutateUnexecutedInstruction,
      message,
      branching({ annotations: 'OpDecorate %21 RelaxedPrecision' }),
      'has-promises',
    );
  });
  test('a sum of cooperative matrices stays', () => {
    const given = branching({
      stage: 'GLCompute',
      version: '1.5',
      header: `OpCapability CooperativeMatrixNV\nOpExtension "SPV_NV_cooperative_matrix"`,
      globals: `%three = OpConstant %int 3\n%matrix = OpTypeCooperativeMatrixNV %int %three %int_2 %int_2
        %ones = OpConstantComposite %matrix %int_1`,
      sum: '%21 = OpIAdd %matrix %ones %ones',
      store: '',
    });
    expectRefusal(mutateUnexecutedInstruction, { ...message, opcode: Op.BitwiseOr }, given, 'not-a-scalar-or-vector');
  });
  testLaws(mutateUnexecutedInstruction);
});

describe('fold_untaken_branch', () => {
  test('the condition becomes the constant that avoids the dead block', () =>
    expectRewrite(
      foldUntakenBranch,
      { blockId: 10 },
      branching({ branch: '- OpBranchConditional %12 %20 %40\n+ OpBranchConditional %false %20 %40' }),
    ));
  test('a branch with two live sides is refused', () =>
    expectRefusal(foldUntakenBranch, { blockId: 10 }, branching({ facts: [] }), 'not-a-one-sided-branch'));
  testLaws(foldUntakenBranch);
});
