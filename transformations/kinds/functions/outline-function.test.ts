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
import { outlineFunction } from './outline-function.ts';

const message = {
  entryBlock: 12,
  exitBlock: 17,
  newFunctionStructReturnTypeId: 50,
  newFunctionTypeId: 51,
  newFunctionId: 52,
  newFunctionRegionEntryBlock: 53,
  newCallerResultId: 54,
  newCalleeResultId: 55,
  inputIdToFreshId: pairs({ 9: 56, 11: 57 }),
  outputIdToFreshId: pairs({ 16: 58 }),
};
const shader = (parts = {}) =>
  fixture({
    ...parts,
    globals: `
    + %50 = OpTypeStruct %int
    + %51 = OpTypeFunction %50 %int_ptr %int`,
    functions: `
      %20 = OpFunction %void None %void_fn
      %10 = OpLabel
       %9 = OpVariable %int_ptr Function
      %11 = OpIAdd %int %int_1 %int_2
            OpBranch %12
      %12 = OpLabel
    -       OpSelectionMerge %15 None
    -       OpBranchConditional %true %13 %15
    - %13 = OpLabel
    -       OpStore %9 %11
    -       OpBranch %15
    - %15 = OpLabel
    - %16 = OpPhi %int %11 %12 %int_0 %13
    -       OpBranch %17
    - %17 = OpLabel
    + %54 = OpFunctionCall %50 %52 %9 %11
    + %16 = OpCompositeExtract %int %54 0
            OpBranch %18
      %18 = OpLabel
    - %19 = OpPhi %int %16 %17
    + %19 = OpPhi %int %16 %12
            OpReturn
            OpFunctionEnd
    + %52 = OpFunction %50 None %51
    + %56 = OpFunctionParameter %int_ptr
    + %57 = OpFunctionParameter %int
    + %53 = OpLabel
    +       OpSelectionMerge %15 None
    +       OpBranchConditional %true %13 %15
    + %13 = OpLabel
    +       OpStore %56 %57
    +       OpBranch %15
    + %15 = OpLabel
    + %58 = OpPhi %int %57 %53 %int_0 %13
    +       OpBranch %17
    + %17 = OpLabel
    + %55 = OpCompositeConstruct %50 %58
    +       OpReturnValue %55
    +       OpFunctionEnd`,
  });

test('inputs become parameters and outputs come back in a struct', () => {
  expectRewrite(outlineFunction, message, shader());
});

test('overflow ids fill the maps, inputs first', () => {
  expectRewrite(
    outlineFunction,
    { ...message, inputIdToFreshId: [], outputIdToFreshId: [] },
    shader({ overflowFrom: 56 }),
  );
});

test('an output loses its decorations, unless they are asked for', () => {
  const given = shader({ annotations: 'OpDecorate %16 RelaxedPrecision\n+ OpDecorate %58 RelaxedPrecision' });
  expectHazard(outlineFunction, message, given, 'loses-decorations');
  expectRewrite(outlineFunction, { ...message, keepsDecorations: true }, given);
});

test('a part of a livesafe function is not livesafe', () => {
  const given = shader({ facts: [{ functionIsLivesafeFact: { functionId: 20 } }] });
  expectHazard(outlineFunction, message, given, 'region-is-not-livesafe');
  const { facts } = expectRewrite(outlineFunction, { ...message, forgetsLivesafety: true }, given);
  expect(facts.livesafeFunctions.has(52)).toBe(false);
});

test.each([
  ['id-in-use', { newFunctionId: 58 }],
  ['no-such-block', { exitBlock: 11 }],
  ['wrong-entry', { entryBlock: 10 }],
  ['wrong-exit', { exitBlock: 15 }],
  ['not-a-region', { exitBlock: 13 }],
  ['too-few-ids', { outputIdToFreshId: [] }],
])('refuses: %s', (reason, change) => expectRefusal(outlineFunction, { ...message, ...change }, shader(), reason));

test('a result that unreachable code uses can come back only if every path computes it', () => {
  const using = (id) =>
    fixture({
      body: `
      %10 = OpLabel OpBranch %12
      %12 = OpLabel %11 = OpCopyObject %int %int_1 OpSelectionMerge %15 None OpBranchConditional %true %13 %15
      %13 = OpLabel %14 = OpCopyObject %int %int_2 OpBranch %15
      %15 = OpLabel OpBranch %17
      %17 = OpLabel OpReturn
      %18 = OpLabel %19 = OpCopyObject %int %${id} OpReturn`,
    });
  const returning = (id) => ({ ...message, inputIdToFreshId: [], outputIdToFreshId: pairs({ [id]: 58 }) });
  expectRefusal(outlineFunction, returning(14), using(14), 'output-is-not-available-at-exit');
  expect(outlineFunction.check(contextOf(using(11)), returning(11)).refusal).toBeUndefined();
});

testLaws(outlineFunction);
