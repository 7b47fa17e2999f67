import { expect, test } from 'vitest';
import {
  contextOf,
  expectHazard,
  expectRefusal,
  expectRewrite,
  fixture,
  pairs,
} from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { mergeFunctionReturns } from './merge-function-returns.ts';

const shader = ({ work = '', result = '%int_2', facts = [] } = {}) =>
  fixture({
    facts,
    globals: '%5 = OpTypeFunction %int',
    functions: `
      %20 = OpFunction %int None %5
      %21 = OpLabel
    -       OpBranch %22
    +       OpBranch %50
    + %50 = OpLabel
    +       OpLoopMerge %51 %52 None
    +       OpBranch %22
      %22 = OpLabel
            OpLoopMerge %26 %25 None
            OpBranchConditional %true %23 %25
      %23 = OpLabel
      %31 = OpCopyObject %int %int_1
    -       OpReturnValue %int_1
    +       OpBranch %26
      %25 = OpLabel
      %29 = OpIAdd %int %int_1 %int_1
            OpBranchConditional %true %22 %26
      %26 = OpLabel
    + %54 = OpPhi %bool %true %23 %false %25
    + %55 = OpPhi %int %int_1 %23 %int_0 %25
    - %27 = OpPhi %int %29 %25
    + %27 = OpPhi %int %29 %25 %int_0 %23
            ${work}
    -       OpBranch %28
    +       OpBranchConditional %54 %51 %28
      %28 = OpLabel
    -       OpReturnValue ${result}
    +       OpBranch %51
    + %51 = OpLabel
    + %53 = OpPhi %int %55 %26 ${result} %28
    +       OpReturnValue %53
    + %52 = OpLabel
    +       OpBranch %50
            OpFunctionEnd`,
  });
const message = {
  functionId: 20,
  outerHeaderId: 50,
  outerReturnId: 51,
  unreachableContinueId: 52,
  returnValId: 53,
  anyReturnableValId: 0,
  returnMergingInfo: [{ mergeBlockId: 26, isReturningId: 54, maybeReturnValId: 55, opphiToSuitableId: [] }],
};

const suiting = (id) => ({
  returnMergingInfo: [{ ...message.returnMergingInfo[0], opphiToSuitableId: pairs({ 27: id }) }],
});

test('a return in a loop breaks twice, with the first value of each type as placeholder', () => {
  expectRewrite(mergeFunctionReturns, message, shader());
});

test('a merge block that is thought dead would come to run', () =>
  expectHazard(
    mergeFunctionReturns,
    message,
    shader({ facts: [{ blockIsDeadFact: { blockId: 26 } }] }),
    'falsifies-facts',
  ));

test.each([
  ['merge-block-does-work', {}, { work: '%30 = OpIAdd %int %27 %27' }],
  ['breaks-dominance', {}, { result: '%29' }],
  ['too-few-ids', { returnMergingInfo: [] }, {}],
  ['id-in-use', { returnValId: 54 }, {}],
  ['wrong-placeholder', { anyReturnableValId: 29 }, {}],
  ['entry-does-not-end-in-branch', { functionId: 99 }, {}],
  ['no-boolean-constants', {}, { facts: [{ idIsIrrelevant: { resultId: shader().id('true') } }] }],
  ['no-boolean-constants', {}, { facts: [{ idIsIrrelevant: { resultId: shader().id('false') } }] }],
  ['wrong-placeholder', suiting(29), {}],
  ['wrong-placeholder', suiting(31), {}],
])('refuses: %s', (reason, change, parts) =>
  expectRefusal(mergeFunctionReturns, { ...message, ...change }, shader(parts), reason),
);

test("a return may not skip what an outer loop's OpPhi takes over its back edge", () => {
  const given = fixture({
    body: `
      %10 = OpLabel
            OpBranch %11
      %11 = OpLabel
      %12 = OpPhi %int %int_0 %10 %16 %18
            OpLoopMerge %19 %18 None
            OpBranchConditional %true %13 %19
      %13 = OpLabel
            OpLoopMerge %17 %15 None
            OpBranchConditional %true %14 %15
      %14 = OpLabel
            OpReturn
      %15 = OpLabel
      %16 = OpIAdd %int %12 %int_1
            OpBranchConditional %true %13 %17
      %17 = OpLabel
            OpBranch %18
      %18 = OpLabel
            OpBranch %11
      %19 = OpLabel
            OpReturn`,
    overflowFrom: 60,
  });
  expectRefusal(mergeFunctionReturns, { ...message, functionId: given.id('main') }, given, 'breaks-dominance');
});

test('an OpPhi that has a synonym would come to hold a placeholder', () => {
  const [data1, data2] = [27, 29].map((object) => ({ object, index: [] }));
  expectHazard(
    mergeFunctionReturns,
    message,
    shader({ facts: [{ dataSynonymFact: { data1, data2 } }] }),
    'falsifies-facts',
  );
});

const returning = (type, blocks) =>
  fixture({
    header: 'OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16"',
    validation: { relaxLogicalPointer: true },
    globals: `%2 = OpTypeSampler %3 = OpTypeFloat 16 BFloat16KHR
      %4 = OpTypeStruct %int ${type === '%void' ? '' : `%5 = OpTypeFunction ${type}`}`,
    functions: `%20 = OpFunction ${type} None ${type === '%void' ? '%void_fn' : '%5'}
      %21 = OpLabel OpBranch %22 %22 = OpLabel ${blocks} OpFunctionEnd`,
  });
const loop = (exit, merge, latch = 'OpBranchConditional %true %22 %26') => `
  OpLoopMerge %26 %25 None OpBranchConditional %true %23 %25
  %23 = OpLabel ${exit} %25 = OpLabel ${latch} %26 = OpLabel ${merge}`;
const RETURN_STRUCT = '%24 = OpCompositeConstruct %4 %int_1 OpReturnValue %24';
const ONWARD = 'OpBranch %28 %28 = OpLabel OpUnreachable';

test.each([
  ['result-cannot-pass-a-phi', '%int_ptr', 'OpUnreachable'],
  ['result-cannot-pass-a-phi', '%2', 'OpUnreachable'],
  ['result-cannot-pass-a-phi', '%3', 'OpUnreachable'],
  ['merge-block-does-work', '%void', loop('OpReturn', 'OpReturn')],
  ['breaks-dominance', '%void', loop('OpReturn', ONWARD, 'OpBranch %22')],
  ['wrong-placeholder', '%4', loop(RETURN_STRUCT, ONWARD)],
])('refuses: %s, for a result of %s', (reason, type, blocks) =>
  expectRefusal(mergeFunctionReturns, message, returning(type, blocks), reason),
);

test.each([
  ['%void', loop('OpReturn', ONWARD)],
  ['%4', RETURN_STRUCT],
])('only a result that leaves a loop needs a placeholder: %s', (type, blocks) =>
  expect(mergeFunctionReturns.check(contextOf(returning(type, blocks)), message).refusal).toBeUndefined(),
);

test('an OpPhi needs a placeholder even where it gains no edge', () => {
  const inner = loop('OpReturn', 'OpBranch %42 %41 = OpLabel OpBranch %40 %42 = OpLabel');
  const blocks = `
    OpBranch %40 %40 = OpLabel %43 = OpCompositeConstruct %4 %int_1 OpLoopMerge %42 %41 None OpBranch %44 %44 = OpLabel
    ${inner.replace('%true %22', '%true %44')} %45 = OpPhi %4 %43 %26 ${ONWARD}`;
  const outer = { mergeBlockId: 42, isReturningId: 56, maybeReturnValId: 57, opphiToSuitableId: [] };
  const both = { ...message, returnMergingInfo: [...message.returnMergingInfo, outer] };
  expectRefusal(mergeFunctionReturns, both, returning('%void', blocks), 'wrong-placeholder');
});

testLaws(mergeFunctionReturns);
