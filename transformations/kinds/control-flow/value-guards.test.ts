// The refusals and hazards of the kinds that move and copy values.

import { Op } from '../../../spirv/enums.generated.ts';
import { testGuards } from '../../../test-support/block-sketch.ts';
import { at, pairs } from '../../../test-support/fixture.ts';
import { addExitPhi } from './add-exit-phi.ts';
import { duplicateRegionWithSelection } from './duplicate-region-with-selection.ts';
import { flattenConditionalBranch } from './flatten-conditional-branch.ts';
import { propagateInstructionDown } from './propagate-instruction-down.ts';
import { propagateInstructionUp } from './propagate-instruction-up.ts';
import { replaceOpSelectWithConditionalBranch } from './replace-opselect-with-conditional-branch.ts';

const diamond = (top = '', left = '', bottom = '') =>
  `10 ${top} merge(30) -> 20|25; 20 ${left} -> 30; 25 -> 30; 30 ${bottom}`;
const division = 'OpSDiv %int %int_1 %undef';
const noWrap = (id) => `version(1.4); annotations(OpDecorate %${id} NoSignedWrap)`;

testGuards(addExitPhi, { valueId: 11, blockId: 30, freshId: 50 }, diamond('%11 = sum'), {
  'id-in-use': { freshId: 10 },
  'value-cannot-pass-a-phi: no value': { valueId: 99 },
  'value-not-available: no block': { blockId: 99 },
});

testGuards(propagateInstructionUp, { blockId: 20, predecessorIdToFreshId: pairs({ 10: 50 }) }, diamond(), {
  'no-predecessors: no block': { blockId: 99 },
  'use-before-definition': '5; 10 -> 20; 15 %16 = sum; 20 %21 = use %16',
  'negative-constant-index':
    'variablePointers; 10 -> 20; 20 %21 = phi %minus_1 %10 %22 = OpAccessChain %shared_ptr %array %21',
  'hazard hoists-past-a-guard: a call that kills': `10 -> 20; 20 %21 = OpFunctionCall %void %killer %22 = ${division}
    OpReturn OpFunctionEnd %killer = OpFunction %void None %void_fn; 30 OpKill`,
});

const sinking = { blockId: 10, phiFreshId: 52, successorIdToFreshId: pairs({ 20: 50, 25: 51, 30: 53 }) };
testGuards(propagateInstructionDown, sinking, diamond('%11 = sum'), {
  'nothing-to-move: no block': { blockId: 99 },
  'nothing-to-move: no successor': '10 %11 = sum',
  'nothing-to-move: unreachable': '5; 10 %11 = sum -> 20; 20',
  'nothing-to-move: named': `annotations(OpName %11 "sum"); ${diamond('%11 = sum')}`,
  'nothing-to-move: a phi of the successor takes it':
    '5 -> 20; 20 %21 = phi %int_0 %5 %11 %10 loop(30,10) -> 10|30; 10 %11 = sum -> 20; 30',
  'nothing-to-move: its operand does not reach the successor':
    '5 merge(30) -> 10|30; 10 %11 = sum %12 = use %11 -> 30; 30',
  'nothing-to-move: takes a sampled image': '10 %11 = sampled %12 = OpCopyObject %sampled_type %11 -> 20; 20',
  'nothing-to-move: no copy would reach a use': '10 %11 = sum -> 20; 20; 30 %31 = use %11',
  'value-cannot-pass-a-phi: an image': diamond('%11 = OpCopyObject %image_type %image'),
  'value-cannot-pass-a-phi: its decoration suits no phi': `${noWrap(11)}; ${diamond('%11 = sum')}`,
  'hazard phi-of-unusual-type': `variablePointers; ${diamond('%11 = pointer')}`,
  'hazard sinks-past-a-guard': `5 merge(30) -> 10|30; 10 %11 = ${division} -> 30; 30`,
});

const select = '%21 = OpSelect %int %true %int_1 %int_2';
const onMaybe = (rest) => `10 -> 20; 20 %21 = OpSelect %bool %maybe ${rest}; 25 -> 30; 30`;
testGuards(
  replaceOpSelectWithConditionalBranch,
  { selectId: 21, trueBlockId: 50, falseBlockId: 0 },
  `10 -> 20; 20 ${select}`,
  {
    'id-in-use': { trueBlockId: 10 },
    'not-a-select-on-a-scalar: no select': '10 -> 20; 20 %21 = OpLogicalNot %bool %true',
    'not-a-select-on-a-scalar: a vector': `globals(%bvec2 = OpTypeVector %bool 2 %both = OpConstantNull %bvec2);
    10 -> 20; 20 %21 = OpSelect %vec2 %both %origin %origin`,
    'not-after-a-plain-branch: two predecessors': `10 -> 20; 15 -> 20; 20 ${select}`,
    'not-after-a-plain-branch: its own predecessor': `kernel; 10; 20 %21 = OpSelect %int %true %int_1 %int_0 -> 20`,
    'not-after-a-plain-branch: a conditional': diamond('', select),
    'not-after-a-plain-branch: the condition is defined later':
      '5; 10 -> 20; 15 %16 = OpLogicalNot %bool %true; 20 %21 = OpSelect %int %16 %int_1 %int_2',
    'hazard condition-may-be-undefined: work before the branch on it': onMaybe(
      '%true %false %22 = OpFunctionCall %int %helper merge(30) -> %21 ? 25|30',
    ),
    'hazard condition-may-be-undefined: a branch on something else': onMaybe('%true %false merge(30) -> 25|30'),
    'hazard condition-may-be-undefined: the result does not depend on it': onMaybe(
      '%true %true merge(30) -> %21 ? 25|30',
    ),
    'not-after-a-plain-branch: the entry block': `20 ${select}`,
    'not-after-a-plain-branch: a merge block': `5 merge(20) switch 10; 10 -> 20; 20 ${select}`,
  },
);

const copying = {
  newEntryFreshId: 50,
  mergeLabelFreshId: 51,
  conditionId: '%true',
  entryBlockId: 20,
  exitBlockId: 20,
  originalLabelToDuplicateLabel: pairs({ 20: 52 }),
  originalIdToDuplicateId: pairs({ 21: 53 }),
  originalIdToPhiId: pairs({ 21: 54 }),
};
const holding = (work, later = '') => `10 -> 20; 20 ${work} -> 30; 30 ${later}`;
const usedPointer = holding('%21 = pointer', '%31 = OpLoad %int %21');
const alsoMapping = (field, first) => ({ [field]: [...copying[field], { first, second: 60 }] });
testGuards(duplicateRegionWithSelection, copying, holding('%21 = sum'), {
  'not-a-region: no entry': { entryBlockId: 99 },
  'not-a-region: no exit': { exitBlockId: 99 },
  'not-a-region: may return': ['10 -> 20; 20 merge(30) -> 25|30; 25; 30', { exitBlockId: 30 }],
  'not-a-region: merges a selection outside it': '10 merge(20) switch 20; 20',
  'not-a-region: a phi has an edge from outside': [
    '10 -> 20; 20 -> 30; 25 -> 30; 30 %31 = phi %int_1 %20 %int_2 %25',
    { exitBlockId: 30 },
  ],
  'exit-cannot-end-so: a header': '10 -> 20; 20 merge(30) -> 25|30; 25 -> 30; 30',
  'exit-cannot-end-so: a switch': 'kernel; 10 -> 20; 20 switch 30; 30',
  'value-cannot-pass-a-phi: a pointer that gets none': usedPointer,
  'value-cannot-pass-a-phi: a pointer, in a faithful copy': [usedPointer, { faithfulCopy: true }],
  'value-cannot-pass-a-phi: an image': holding('%21 = OpCopyObject %image_type %image'),
  'value-cannot-pass-a-phi: its decoration suits no phi': `${noWrap(21)}; ${holding('%21 = sum')}`,
  'use-before-definition': ['10 -> 20; 20 %21 = sum -> 30; 25 %26 = use %21; 30', { exitBlockId: 30 }],
  'too-few-ids: for labels': { originalLabelToDuplicateLabel: [] },
  'too-few-ids: for results': { originalIdToDuplicateId: [] },
  'maps-an-id-outside-the-region: a type': alsoMapping('originalIdToDuplicateId', '%int'),
  'maps-an-id-outside-the-region: a value as a label': alsoMapping('originalLabelToDuplicateLabel', '%int_1'),
  'maps-an-id-outside-the-region: a label as a value': [
    holding('%21 = sum'),
    {
      exitBlockId: 30,
      originalLabelToDuplicateLabel: pairs({ 20: 52, 30: 55 }),
      ...alsoMapping('originalIdToDuplicateId', 30),
    },
  ],
  'maps-an-id-outside-the-region: the last condition': [
    '10 -> 20; 20 -> 30|30; 30',
    alsoMapping('originalIdToPhiId', '%true'),
  ],
  'hazard phi-of-unusual-type': `variablePointers; ${usedPointer}`,
  'hazard condition-may-be-undefined': { conditionId: '%maybe' },
  'hazard splits-convergent-work: an irrelevant constant': `irrelevant(%true); ${holding('%21 = derivative')}`,
  'not-a-region: may go round the exit': ['10 -> 20; 20 merge(30) -> 25|30; 25; 30', { exitBlockId: 25 }],
  'not-a-region: an arm never ends': [
    '10 -> 20; 20 merge(30) -> 25|30; 25 loop(26,25) -> 25; 26; 30',
    { exitBlockId: 30 },
  ],
});

const wrapper = {
  instruction: at(21, Op.Load),
  mergeBlockId: 50,
  executeBlockId: 51,
  actualResultId: 52,
  alternativeBlockId: 53,
  placeholderResultId: 54,
  valueToCopyId: '%int_0',
};
const wrapping = (change) => ({ sideEffectWrapperInfo: [{ ...wrapper, ...change }] });
const flattening = {
  headerBlockId: 10,
  trueBranchFirst: true,
  freshIdForBvec2Selector: 55,
  freshIdForBvec3Selector: 0,
  freshIdForBvec4Selector: 0,
  ...wrapping({}),
};
const loading = diamond('', '%21 = OpLoad %int %shared');
const pointerSlot = 'globals(%slot_ptr = OpTypePointer Private %shared_ptr %slot = OpVariable %slot_ptr Private)';
testGuards(flattenConditionalBranch, flattening, loading, {
  'no-such-block': { headerBlockId: 99 },
  'not-a-conditional: no merge instruction': '10 -> 20|20; 20',
  'not-a-conditional: a loop': '5 -> 10; 10 loop(30,20) -> 20|30; 20 -> 10; 30',
  'irrelevant-condition': `irrelevant(%true); ${loading}`,
  'arms-are-not-straight: unreachable': '5; 10 merge(30) -> 30|30; 30',
  'arms-are-not-straight: a return after the join': '10 merge(30) -> 20|25; 20 -> 25; 25; 30',
  'break-needs-the-merge': '10 merge(30) -> 20|20; 20 -> 30|25; 25 -> 30; 30',
  'phi-has-other-edges': `${diamond('', '', '%31 = phi %int_0 %20 %int_1 %25 %int_2 %40')}; 40 -> 30`,
  'arm-has-synonyms': `synonyms(21 %int_2); ${diamond('', '%21 = sum')}`,
  'cannot-wrap-an-instruction: a barrier': diamond('', 'OpMemoryBarrier %uint_1 %uint_0'),
  'cannot-wrap-an-instruction: a named result that is no value': `annotations(OpName %21 "call");
    ${diamond('', '%21 = OpFunctionCall %void %other')} OpReturn OpFunctionEnd %other = OpFunction %void None %void_fn; 40`,
  'cannot-wrap-an-instruction: an image': `globals(%slot_ptr = OpTypePointer UniformConstant %image_type
    %slot = OpVariable %slot_ptr UniformConstant); ${diamond('', '%21 = OpLoad %image_type %slot')}`,
  'cannot-wrap-an-instruction: its decoration suits no phi': `header(%glsl = OpExtInstImport "GLSL.std.450");
    ${noWrap(21)}; ${diamond('', '%21 = OpExtInst %int %glsl SAbs %int_1')}`,
  'wrong-placeholder': wrapping({ valueToCopyId: '%uint_0' }),
  'id-in-use': wrapping({ mergeBlockId: 10 }),
  'cannot-select-this-type: no vector of conditions': diamond('', '', '%31 = OpPhi %vec2 %origin %20 %origin %25'),
  'cannot-select-this-type: an image': `hlsl; version(1.4); ${diamond('', '', '%31 = OpPhi %image_type %image %20 %image %25')}`,
  'hazard phi-of-unusual-type': [
    `variablePointers; ${pointerSlot}; ${diamond('', '%21 = OpLoad %shared_ptr %slot')}`,
    wrapping({ valueToCopyId: '%shared' }),
  ],
  'hazard moves-decorations': `annotations(OpDecorate %21 RelaxedPrecision); ${loading}`,
  'not-a-conditional: a switch': '10 merge(30) switch 20; 20 -> 30; 30',
  'arms-are-not-straight: no way out of the function':
    '10 merge(30) -> 20|30; 20 -> 30; 30 loop(40,35) -> 35; 35 -> 30; 40',
});
