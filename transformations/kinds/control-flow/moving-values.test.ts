import { describe, expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addExitPhi } from './add-exit-phi.ts';
import { duplicateRegionWithSelection } from './duplicate-region-with-selection.ts';
import { flattenConditionalBranch } from './flatten-conditional-branch.ts';
import { propagateInstructionDown } from './propagate-instruction-down.ts';
import { propagateInstructionUp } from './propagate-instruction-up.ts';
import { replaceOpSelectWithConditionalBranch } from './replace-opselect-with-conditional-branch.ts';

/** A diamond from block 10 through 20 and 25 to 30. */
const diamond = ({ top = '', left = '', right = '', bottom = '', annotations = '' }) =>
  fixture({
    annotations,
    body: `
      %10 = OpLabel
       %9 = OpVariable %int_ptr Function
            ${top}
            OpSelectionMerge %30 None
            OpBranchConditional %true %20 %25
      %20 = OpLabel
            ${left}
            OpBranch %30
      %25 = OpLabel
            ${right}
            OpBranch %30
      %30 = OpLabel
            ${bottom}
            OpReturn`,
  });

describe('propagate_instruction_up', () => {
  const kind = propagateInstructionUp;
  const message = { blockId: 30, predecessorIdToFreshId: pairs({ 20: 50, 25: 51 }) };
  const parts = {
    left: '\n+ %50 = OpIAdd %int %int_1 %int_2',
    right: '\n+ %51 = OpIAdd %int %int_0 %int_2',
    bottom: `
    + %32 = OpPhi %int %50 %20 %51 %25
      %31 = OpPhi %int %int_1 %20 %int_0 %25
    - %32 = OpIAdd %int %31 %int_2`,
  };

  test("each copy reads the phi's value for its edge", () => void expectRewrite(kind, message, diamond(parts)));

  test('decorations follow only when asked to', () => {
    const annotations =
      '- OpDecorate %32 RelaxedPrecision\n+ OpDecorate %50 RelaxedPrecision\n+ OpDecorate %51 RelaxedPrecision';
    expectHazard(kind, message, diamond({ ...parts, annotations }), 'drops-decorations');
    expectRewrite(kind, { ...message, keepDecorations: true }, diamond({ ...parts, annotations }));
  });

  test('a division keeps its guard', () => {
    const given = diamond({ left: '%21 = OpSDiv %int %int_1 %int_0' });
    expectHazard(kind, { blockId: 20, predecessorIdToFreshId: pairs({ 10: 50 }) }, given, 'hoists-past-a-guard');
  });

  test.each([
    ['no-predecessors', { blockId: 10 }],
    ['nothing-to-move', { blockId: 20 }],
    ['too-few-ids', { predecessorIdToFreshId: pairs({ 20: 50 }) }],
    ['id-in-use', { predecessorIdToFreshId: pairs({ 20: 50, 25: 50 }) }],
  ])('refuses: %s', (reason, change) => expectRefusal(kind, { ...message, ...change }, diamond(parts), reason));

  testLaws(kind);
});

describe('propagate_instruction_down', () => {
  const kind = propagateInstructionDown;
  const message = { blockId: 10, phiFreshId: 52, successorIdToFreshId: pairs({ 20: 50, 25: 51 }) };
  const given = diamond({
    top: '\n- %11 = OpIAdd %int %int_1 %int_2',
    left: '\n+ %50 = OpIAdd %int %int_1 %int_2\n- OpStore %9 %11\n+ OpStore %9 %50',
    right: '\n+ %51 = OpIAdd %int %int_1 %int_2',
    bottom: '\n+ %52 = OpPhi %int %50 %20 %51 %25\n- OpStore %9 %11\n+ OpStore %9 %52',
  });

  test("in a decoration group, the last target takes the original's place", () => {
    const grouped = fixture({
      annotations: `OpDecorate %8 RelaxedPrecision %8 = OpDecorationGroup
        - OpGroupDecorate %8 %11 %21
        + OpGroupDecorate %8 %50 %21`,
      body: `%10 = OpLabel
        - %11 = OpIAdd %int %int_1 %int_2
        OpBranch %20 %20 = OpLabel
        + %50 = OpIAdd %int %int_1 %int_2
        %21 = OpISub %int %int_1 %int_2 OpReturn`,
    });
    expectRewrite(kind, message, grouped);
  });

  test('the copies meet in a phi, and are synonyms', () => {
    expect(expectRewrite(kind, message, given).facts.synonyms.areCertainlyEqual(50, 52)).toBe(true);
  });

  test.each([
    ['nothing-to-move', { blockId: 20 }],
    ['too-few-ids', { successorIdToFreshId: [] }],
    ['id-in-use', { phiFreshId: 50 }],
  ])('refuses: %s', (reason, change) => expectRefusal(kind, { ...message, ...change }, given, reason));

  testLaws(kind);
});

describe('a new variable pointer', () => {
  const hoisting = (chain) => [
    { blockId: 11, predecessorIdToFreshId: pairs({ 10: 50 }) },
    fixture({
      header: 'OpCapability VariablePointersStorageBuffer',
      annotations: `OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 16
        OpMemberDecorate %block 1 ColMajor OpMemberDecorate %block 1 MatrixStride 16`,
      globals: `%vec = OpTypeVector %float 4 %mat = OpTypeMatrix %vec 4 %block = OpTypeStruct %float %mat
        %whole = OpTypePointer StorageBuffer %block %part = OpTypePointer StorageBuffer %float
        %buffer = OpVariable %whole StorageBuffer`,
      body: `%10 = OpLabel OpBranch %11 %11 = OpLabel %12 = OpAccessChain %part %buffer ${chain} OpReturn`,
    }),
  ];

  test('may point beside a matrix', () =>
    expectHazard(propagateInstructionUp, ...hoisting('%int_0'), 'phi-of-unusual-type'));
  test('may not point into one', () =>
    expectRefusal(propagateInstructionUp, ...hoisting('%int_1 %int_0 %int_0'), 'value-cannot-pass-a-phi'));
});

describe('add_exit_phi', () => {
  const given = diamond({
    top: '%11 = OpIAdd %int %int_1 %int_2',
    left: '%21 = OpCopyObject %int %11',
    bottom:
      '\n+ %50 = OpPhi %int %11 %20 %11 %25\n%31 = OpPhi %int %11 %20 %int_0 %25\n- OpStore %9 %11\n+ OpStore %9 %50',
  });
  const message = { valueId: 11, blockId: 30, freshId: 50 };

  test('only the uses from the block on change', () => void expectRewrite(addExitPhi, message, given));

  test.each([
    ['value-cannot-pass-a-phi', { valueId: 9 }],
    ['value-not-available', { valueId: 21 }],
    ['value-not-available', { blockId: 10 }],
  ])('refuses: %s', (reason, change) => expectRefusal(addExitPhi, { ...message, ...change }, given, reason));

  testLaws(addExitPhi);
});

describe('replace_opselect_with_conditional_branch', () => {
  const kind = replaceOpSelectWithConditionalBranch;
  const message = { selectId: 21, trueBlockId: 50, falseBlockId: 0 };
  const given = (condition: string) =>
    fixture({
      globals: '%undefined = OpUndef %bool',
      body: `
        %10 = OpLabel
      +       OpSelectionMerge %20 None
      +       OpBranchConditional ${condition} %50 %20
      + %50 = OpLabel
              OpBranch %20
        %20 = OpLabel
      - %21 = OpSelect %int ${condition} %int_1 %int_2
      + %21 = OpPhi %int %int_1 %50 %int_2 %10
        %22 = OpSelect %int %true %int_1 %int_2
              OpReturn`,
    });

  test('an arm may be left out', () => void expectRewrite(kind, message, given('%true')));

  test('nothing may branch on an undefined value', () =>
    expectHazard(kind, message, given('%undefined'), 'condition-may-be-undefined'));

  test.each([
    ['id-in-use', { trueBlockId: 0 }],
    ['not-a-select-on-a-scalar', { selectId: 20 }],
    ['not-after-a-plain-branch', { selectId: 22 }],
  ])('refuses: %s', (reason, change) => expectRefusal(kind, { ...message, ...change }, given('%true'), reason));

  testLaws(kind);
});

describe('duplicate_region_with_selection', () => {
  const kind = duplicateRegionWithSelection;
  const given = ({ operation = 'OpFNegate', annotations = '', unused = '' }) =>
    fixture({
      annotations,
      body: `
        %10 = OpLabel
        %11 = OpLogicalNot %bool %true
      +       OpBranch %50
      + %50 = OpLabel
      +       OpSelectionMerge %51 None
      +       OpBranchConditional %11 %20 %52
      -       OpBranch %20
        %20 = OpLabel
        %21 = ${operation} %float %float_1
        %22 = OpFNegate %float %21
      +       OpBranch %51
      + %52 = OpLabel
      + %53 = ${operation} %float %float_1
      + %54 = OpFNegate %float %53
      +       OpBranch %51
      + %51 = OpLabel
              ${unused}
      + %56 = OpPhi %float %22 %20 %54 %52
              OpBranch %30
        %30 = OpLabel
      - %31 = OpPhi %float %22 %20
      + %31 = OpPhi %float %56 %51
        %32 = OpLogicalNot %bool %true
              OpReturn`,
    });
  const message = {
    newEntryFreshId: 50,
    conditionId: 11,
    mergeLabelFreshId: 51,
    entryBlockId: 20,
    exitBlockId: 20,
    originalLabelToDuplicateLabel: pairs({ 20: 52 }),
    originalIdToDuplicateId: pairs({ 21: 53, 22: 54 }),
    originalIdToPhiId: pairs({ 21: 55, 22: 56 }),
  };

  test('every value gets a phi', () =>
    void expectRewrite(kind, message, given({ unused: '\n+ %55 = OpPhi %float %21 %20 %53 %52' })));

  test('a faithful copy keeps decorations, and merges only what is used', () => {
    const decorated = given({ annotations: 'OpDecorate %22 NoContraction\n+ OpDecorate %54 NoContraction' });
    expectHazard(kind, message, decorated, 'drops-decorations');
    expectRewrite(kind, { ...message, faithfulCopy: true }, decorated);
  });

  test('a derivative needs a constant condition', () =>
    expectHazard(kind, message, given({ operation: 'OpDPdx' }), 'splits-convergent-work'));

  test.each([
    ['not-a-region', { entryBlockId: 10 }],
    ['wrong-condition', { conditionId: 32 }],
    ['too-few-ids', { originalIdToPhiId: [] }],
    ['id-in-use', { mergeLabelFreshId: 56 }],
    [
      'maps-an-id-outside-the-region',
      { originalIdToDuplicateId: pairs({ 21: 53, 22: 54, [given({}).id('float_1')]: 57 }) },
    ],
  ])('refuses: %s', (reason, change) => expectRefusal(kind, { ...message, ...change }, given({}), reason));

  testLaws(kind);
});

describe('flatten_conditional_branch', () => {
  const kind = flattenConditionalBranch;
  const message = {
    headerBlockId: 10,
    trueBranchFirst: true,
    freshIdForBvec2Selector: 0,
    freshIdForBvec3Selector: 0,
    freshIdForBvec4Selector: 0,
    sideEffectWrapperInfo: [],
  };

  test('under maximal reconvergence, a merge block that stray code also enters stays one', () => {
    const given = fixture({
      header: 'OpExtension "SPV_KHR_maximal_reconvergence"',
      annotations: 'OpExecutionMode %main MaximallyReconvergesKHR',
      body: `
        %10 = OpLabel OpSelectionMerge %30 None OpBranchConditional %true %20 %30
        %20 = OpLabel OpBranch %30
        %25 = OpLabel OpBranch %30
        %30 = OpLabel OpReturn`,
    });
    expectRefusal(kind, message, given, 'join-needs-the-merge');
  });

  test('like spirv-fuzz, it leaves the selections of a kernel alone', () => {
    const module = `
      OpCapability Kernel OpCapability Addresses OpMemoryModel Physical32 OpenCL OpEntryPoint Kernel %main "main"
      %void = OpTypeVoid %bool = OpTypeBool %true = OpConstantTrue %bool %action = OpTypeFunction %void
      %main = OpFunction %void None %action
      %10 = OpLabel OpSelectionMerge %30 None OpBranchConditional %true %20 %30
      %20 = OpLabel OpBranch %30
      %30 = OpLabel OpReturn OpFunctionEnd`;
    expectRefusal(kind, message, fixture({ module }), 'arms-are-not-straight');
  });

  test('the arms run in turn, and a vector is selected by a vector', () => {
    const given = fixture({
      globals: '%bvec2 = OpTypeVector %bool 2\n%vec2 = OpTypeVector %float 2',
      body: `
        %10 = OpLabel
      -       OpSelectionMerge %30 None
      -       OpBranchConditional %true %20 %25
      +       OpBranch %20
        %20 = OpLabel
        %21 = OpCompositeConstruct %vec2 %float_0 %float_1
      -       OpBranch %30
      +       OpBranch %25
        %25 = OpLabel
        %26 = OpCompositeConstruct %vec2 %float_1 %float_1
              OpBranch %30
        %30 = OpLabel
      - %31 = OpPhi %vec2 %26 %25 %21 %20
      + %50 = OpCompositeConstruct %bvec2 %true %true
      + %31 = OpSelect %vec2 %50 %21 %26
              OpReturn`,
    });
    expectRewrite(kind, { ...message, freshIdForBvec2Selector: 50 }, given);
    expectRefusal(kind, message, given, 'cannot-select-this-type');
  });

  const dividing = (facts: { blockIsDeadFact: { blockId: number } }[] = []) =>
    fixture({
      facts,
      body: `
        %10 = OpLabel
      -       OpSelectionMerge %30 None
      -       OpBranchConditional %true %30 %20
      +       OpBranch %20
        %20 = OpLabel
      - %21 = OpSDiv %int %int_1 %int_0
      +       OpSelectionMerge %50 None
      +       OpBranchConditional %true %53 %51
      + %51 = OpLabel
      + %52 = OpSDiv %int %int_1 %int_0
      +       OpBranch %50
      + %53 = OpLabel
      + %54 = OpCopyObject %int %int_2
      +       OpBranch %50
      + %50 = OpLabel
      + %21 = OpPhi %int %52 %51 %54 %53
              OpBranch %30
        %30 = OpLabel
              OpReturn`,
    });

  test('a division keeps its guard only when asked to', () => {
    const wrapper = {
      instruction: at(21, Op.SDiv),
      mergeBlockId: 50,
      executeBlockId: 51,
      actualResultId: 52,
      alternativeBlockId: 53,
      placeholderResultId: 54,
      valueToCopyId: dividing().id('int_2'),
    };
    expectHazard(kind, message, dividing(), 'hoists-past-a-guard');
    expectRefusal(kind, { ...message, keepGuards: true }, dividing(), 'too-few-ids');
    const { facts } = expectRewrite(
      kind,
      { ...message, keepGuards: true, sideEffectWrapperInfo: [wrapper] },
      dividing(),
    );
    expect(facts.isIrrelevant(54)).toBe(true);
  });

  test('a dead arm may not come to run', () =>
    expectRefusal(kind, message, dividing([{ blockIsDeadFact: { blockId: 20 } }]), 'arm-is-dead'));

  test('an arm that returns is not straight', () =>
    expectRefusal(kind, message, diamond({ left: 'OpReturn\n%22 = OpLabel' }), 'arms-are-not-straight'));

  testLaws(kind);
});
