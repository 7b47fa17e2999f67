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
  ['no-such-block', { entryBlock: 11 }],
  ['not-a-region', { entryBlock: 13 }],
  ['too-few-ids', { inputIdToFreshId: [] }],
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

const unmapped = { ...message, inputIdToFreshId: [], outputIdToFreshId: [] };
const LOOP = 'OpLoopMerge %15 %14 None OpBranchConditional %true %14 %15 %14 = OpLabel';

test.each([
  ['wrong-entry', `${LOOP} OpBranch %12 %15 = OpLabel OpBranch %17 %17 = OpLabel OpReturn`, 12],
  ['wrong-exit', `OpBranch %17 %17 = OpLabel ${LOOP} OpBranch %17 %15 = OpLabel OpReturn`, 12],
  ['edge-crosses-border', 'OpBranch %17 %17 = OpLabel OpReturn %13 = OpLabel OpBranch %12', 12],
  [
    'construct-crosses-border',
    'OpSelectionMerge %15 None OpSwitch %int_0 %17 %17 = OpLabel OpBranch %15 %15 = OpLabel OpReturn',
    12,
  ],
  [
    'construct-crosses-border',
    'OpSelectionMerge %15 None OpSwitch %int_0 %15 %15 = OpLabel OpBranch %17 %17 = OpLabel OpReturn',
    15,
  ],
])('refuses: %s, row %#', (reason, blocks, entryBlock) =>
  expectRefusal(
    outlineFunction,
    { ...unmapped, entryBlock },
    fixture({ body: `%10 = OpLabel OpBranch %12 %12 = OpLabel ${blocks}` }),
    reason,
  ),
);

/** A module without a void type, whose block 12 stands between two others. */
const crossing = ({ before = '', inside = '', after = '', decoration = '', validation = {} }) =>
  fixture({
    overflowFrom: 60,
    validation,
    module: `; Version: 1.4
      OpCapability Shader OpCapability Linkage OpCapability BFloat16TypeKHR OpExtension "SPV_KHR_bfloat16"
      OpMemoryModel Logical GLSL450 OpDecorate %block Block
      OpMemberDecorate %built_ins 0 BuiltIn VertexIndex ${decoration}
      %int = OpTypeInt 32 1 %one = OpConstant %int 1
      %pointer = OpTypePointer Function %int %narrow = OpTypeFloat 16 BFloat16KHR
      %block = OpTypeStruct %int %built_ins = OpTypeStruct %int %5 = OpTypeFunction %int
      %20 = OpFunction %int None %5 %10 = OpLabel %9 = OpVariable %pointer Function ${before} OpBranch %12
      %12 = OpLabel ${inside} OpBranch %17 %17 = OpLabel ${after} OpReturnValue %one OpFunctionEnd`,
  });
const oneBlock = { ...unmapped, exitBlock: 12 };
const output = (type, text = `OpUndef ${type}`) => ({
  inside: `%16 = ${text}`,
  after: `%18 = OpCopyObject ${type} %16`,
});
const input = (type, text = `OpUndef ${type}`) => ({
  ...output('%int'),
  before: `%11 = ${text}`,
  inside: `%13 = OpCopyObject ${type} %11 %16 = OpUndef %int`,
});
const repeated = (count, line) => Array.from({ length: count }, (_, index) => line(1000 + 2 * index)).join(' ');
const [define, use] = [(id) => `%${id} = OpCopyObject %int %one`, (id) => `%${id + 1} = OpCopyObject %int %${id}`];
const relaxed = { validation: { relaxLogicalPointer: true } };

test.each([
  ['no-void-type', {}],
  ['too-many-values', { before: repeated(256, define), inside: repeated(256, use) }],
  ['too-many-values', { inside: repeated(16_384, define), after: repeated(16_384, use) }],
  ['input-cannot-be-passed', input('%narrow')],
  ['input-cannot-be-passed', { ...input('%pointer', 'OpAccessChain %pointer %9'), ...relaxed }],
  ['output-cannot-be-returned', { ...output('%pointer', 'OpAccessChain %pointer %9'), ...relaxed }],
  ['output-cannot-be-returned', output('%narrow')],
  ['output-cannot-be-returned', output('%built_ins')],
  [
    'output-cannot-be-returned',
    { ...output('%int', 'OpIAdd %int %one %one'), decoration: 'OpDecorate %16 NoSignedWrap' },
  ],
])('refuses: %s, row %#', (reason, parts) => expectRefusal(outlineFunction, oneBlock, crossing(parts), reason));

test.each([
  ['output-is-not-plain-data', output('%block')],
  ['loses-decorations', { ...input('%int'), decoration: 'OpDecorate %11 Uniform' }],
])('hazard: %s', (reason, parts) => expectHazard(outlineFunction, oneBlock, crossing(parts), reason));

testLaws(outlineFunction);
