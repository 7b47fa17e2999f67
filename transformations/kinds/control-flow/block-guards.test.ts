// The refusals and hazards of the kinds that cut, join, order and wrap blocks.

import { LoopControl, Op } from '../../../spirv/enums.generated.ts';
import { testGuards } from '../../../test-support/block-sketch.ts';
import { at, pairs } from '../../../test-support/fixture.ts';
import { addLoopPreheader } from './add-loop-preheader.ts';
import { addSelectionMerge } from './add-selection-merge.ts';
import { adjustBranchWeights } from './adjust-branch-weights.ts';
import { bypassEmptyBlock } from './bypass-empty-block.ts';
import { copyTailIntoPredecessor } from './copy-tail-into-predecessor.ts';
import { makeMergeUnreachable } from './make-merge-unreachable.ts';
import { mergeBlocks } from './merge-blocks.ts';
import { moveBlockDown } from './move-block-down.ts';
import { permutePhiOperands } from './permute-phi-operands.ts';
import { removeSelectionMerge } from './remove-selection-merge.ts';
import { setLoopControl } from './set-loop-control.ts';
import { splitBlock } from './split-block.ts';
import { swapConditionalBranchOperands } from './swap-conditional-branch-operands.ts';
import { wrapRegionInSelection } from './wrap-region-in-selection.ts';

const line = '10 -> 20; 20 -> 30; 30';
const ifThen = '10 merge(30) -> 20|30; 20 -> 30; 30';
const inLoop = (body) => `5 -> 10; 10 loop(40,35) -> 20; ${body}; 35 -> 10; 40`;
const breaking = inLoop('20 -> 40|35');

testGuards(splitBlock, { instructionToSplitBefore: at(12, Op.Image), freshId: 50 }, line, {
  'parts-sampled-image-from-use': '10 %11 = sampled %12 = OpImage %image_type %11',
  'hazard debug-definition-leaves-entry-block': [
    `header(OpExtension "SPV_KHR_non_semantic_info" %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100");
    annotations(%name = OpString "main");
    globals(%source = OpExtInst %void %debug DebugSource %name
      %unit = OpExtInst %void %debug DebugCompilationUnit %uint_1 %uint_1 %source %uint_1
      %type = OpExtInst %void %debug DebugTypeFunction %uint_0 %void
      %fn = OpExtInst %void %debug DebugFunction %name %type %source %uint_0 %uint_0 %unit %name %uint_0 %uint_0);
    10 %11 = sum %12 = OpExtInst %void %debug DebugFunctionDefinition %fn %main`,
    { instructionToSplitBefore: at(11, Op.IAdd) },
  ],
});

testGuards(mergeBlocks, { blockId: 20 }, line, {
  'no-such-block': { blockId: 99 },
  'not-a-lone-edge: a second predecessor': '5 merge(20) -> 10|15; 10 -> 20; 15 -> 20; 20',
  'not-a-lone-edge: a conditional': ifThen,
  'unreachable-block': '5; 10 -> 20; 20',
  'block-would-have-two-roles: two merge blocks': '5 merge(20) -> 6|7; 6 merge(10) switch 10; 10 -> 20; 7; 20',
  'block-would-have-two-roles: a case and a merge block': '5 merge(20) switch 10; 10 -> 20; 20',
  'moves-reconvergence': 'maximalReconvergence; 5 merge(20) -> 10|15; 10 -> 20; 15; 20',
  'loop-header-cannot-end-so: in another header': inLoop('20 merge(30) -> 25|30; 25 -> 30; 30 -> 35'),
  'loop-header-cannot-end-so: in a return': inLoop('20'),
  'header-would-continue-to-itself': '5 -> 10; 10 loop(40,20) -> 20; 20 -> 30|30; 30 -> 10|40; 40',
  'negative-constant-index': '10 -> 20; 20 %21 = phi %minus_1 %10 %22 = OpAccessChain %shared_ptr %array %21',
  'block-would-have-two-roles: a merge block and a continue target':
    '5 merge(10) -> 10|15; 15; 10 loop(30,20) -> 20; 20 -> 10|30; 30',
});

testGuards(moveBlockDown, { blockId: 99 }, line, { 'no-such-block': {} });

testGuards(addLoopPreheader, { loopHeaderBlock: 10, freshId: 50, phiId: [] }, breaking, {
  'loop-is-not-entered-and-repeated: no entrance': '5; 10 loop(40,10) -> 10|40; 40',
  'join-is-not-a-merge':
    'maximalReconvergence; 5 merge(40) -> 6|7; 6 -> 10; 7 -> 10; 10 loop(30,20) -> 20|30; 20 -> 10; 30 -> 40; 40',
  'loop-is-not-entered-and-repeated: an unreachable back edge': inLoop('20 -> 40'),
});

testGuards(addSelectionMerge, { blockId: 20, freshId: 50 }, breaking, {
  'id-in-use': { freshId: 10 },
  'not-a-conditional-exit: no block': { blockId: 99 },
  'not-a-conditional-exit: a header already': inLoop('20 merge(30) -> 40|30; 30 -> 35'),
  'not-a-conditional-exit: unreachable': '5 -> 10; 10 loop(40,35) -> 35|40; 20 -> 40|30; 30; 35 -> 10; 40',
  'not-a-conditional-exit: a back edge': '5 -> 10; 10 loop(40,20) -> 20; 20 -> 10|40; 40',
  'breaks-structure: a back edge to a merge block': '5 merge(10) switch 10; 10 loop(40,20) -> 20; 20 -> 40|10; 40',
  'not-a-conditional-exit: leaves only a selection': '10 merge(30) -> 20|30; 20 -> 30|25; 25; 30',
  'not-a-conditional-exit: a switch': `kernel; ${inLoop('20 switch 40 1:30; 30 -> 35')}`,
});

testGuards(removeSelectionMerge, { blockId: 20 }, breaking, {
  'not-a-conditional-exit: no block': { blockId: 99 },
  'not-a-conditional-exit: no header': {},
  'not-a-conditional-exit: a switch': inLoop('20 merge(30) switch 30 1:25; 25 -> 40; 30 -> 35'),
  'breaks-structure: an arm breaks out of the selection': inLoop('20 merge(30) -> 25|40; 25 -> 30|26; 26; 30 -> 35'),
});

testGuards(makeMergeUnreachable, { blockId: 20, freshId: 50 }, breaking, {
  'id-in-use': { freshId: 10 },
  'arms-meet: no block': { blockId: 99 },
  'arms-meet: a plain branch': line,
  'arms-meet: a loop header': '5 -> 20; 20 loop(40,30) -> 30|40; 30 -> 20; 40',
  'arms-meet: one target': '20 merge(30) -> 30|30; 30',
  'arms-meet: unreachable': '5; 20 merge(30) -> 25|30; 25; 30',
  'breaks-structure': '5 merge(40) -> 20|40; 20 merge(30) -> 25|30; 25; 30 -> 40; 40',
});

testGuards(bypassEmptyBlock, { blockId: 20 }, line, {
  'not-an-empty-arm: no block': { blockId: 99 },
  'not-an-empty-arm: after a plain branch': {},
  'not-an-empty-arm: does work': '10 merge(30) -> 20|30; 20 %21 = sum -> 30; 30',
  'not-an-empty-arm: returns': '10 merge(30) -> 20|30; 20; 30',
  'not-an-empty-arm: a merge block': '10 merge(20) -> 15|20; 15; 20 -> 30; 30',
  'not-an-empty-arm: no predecessor': '10; 20 -> 30; 30',
  'not-an-empty-arm: two predecessors': '10 merge(30) -> 20|30; 15 -> 20; 20 -> 30; 30',
  'not-an-empty-arm: unreachable': `5; ${ifThen}`,
  'not-an-empty-arm: targets must differ': `version(1.6); ${ifThen}`,
  'not-an-empty-arm: a phi tells the edges apart': `${ifThen} %31 = phi %int_1 %10 %int_2 %20`,
  'breaks-structure: a case that continues':
    '5 -> 6; 6 loop(40,35) -> 10|40; 10 merge(30) switch 30 1:20; 20 -> 35; 30 -> 35; 35 -> 6; 40',
});

testGuards(copyTailIntoPredecessor, { predecessorId: 20, originalIdToCopyId: pairs({ 32: 50 }) }, ifThen, {
  'id-in-use': [`${ifThen} %32 = sum`, { originalIdToCopyId: pairs({ 32: 10 }) }],
  'negative-constant-index': `${ifThen} %31 = phi %int_0 %10 %minus_1 %20 %32 = OpAccessChain %shared_ptr %array %31`,
  'no-tail-to-copy: no block': { predecessorId: 99 },
  'no-tail-to-copy: no merge block': line,
  'no-tail-to-copy: unreachable': `5; ${ifThen}`,
  'no-tail-to-copy: a kernel': `kernel; ${ifThen}`,
  'no-tail-to-copy: goes on': `${ifThen} -> 40; 40`,
  'no-tail-to-copy: a conditional break': `5 -> 6; 6 loop(40,35) -> 10; ${ifThen} -> 40|35; 35 -> 6; 40`,
  'no-tail-to-copy: its value is used later': `5 -> 6; 6 loop(40,35) -> 10; ${ifThen} %32 = sum -> 40; 35 -> 6; 40 %41 = use %32`,
  'no-tail-to-copy: a phi of pointers': `variablePointers; ${ifThen} %31 = OpPhi %shared_ptr %shared %10 %shared %20`,
  'breaks-dominance': '10 merge(30) -> 20|25; 20 -> 30; 30; 25 -> 30',
  'hazard splits-convergent-work: after the loop': `5 -> 6; 6 loop(40,35) -> 10; ${ifThen} -> 35; 35 -> 6|40; 40 %41 = derivative`,
  'no-tail-to-copy: no branch': '20',
});

const wrapping = { regionEntryBlockId: 10, regionExitBlockId: 30, branchCondition: true };
const wrappable = (blocks) => `irrelevant(%true); ${blocks}`;
const leavesOuterSelection =
  '5 -> 6; 6 loop(40,35) -> 7; 7 merge(34) -> 10|34; 10 -> 20; 20 -> 30|34; 30 -> 40; 34 -> 35; 35 -> 6; 40';
testGuards(wrapRegionInSelection, wrapping, wrappable(line), {
  'not-a-region: no entry': { regionEntryBlockId: 99 },
  'not-a-region: no exit': { regionExitBlockId: 99 },
  'not-a-region: one block': { regionExitBlockId: 10 },
  'not-a-region: ends inside a selection': wrappable('10 -> 20; 20 merge(40) -> 30|30; 30 -> 40; 40'),
  'not-a-region: ends in a continue construct': wrappable('5 -> 6; 6 loop(40,30) -> 10; 10 -> 30; 30 -> 6|40; 40'),
  'not-a-region: may return': wrappable('10 -> 15; 15 merge(25) -> 20|25; 20; 25 -> 30; 30'),
  'not-a-plain-branch': wrappable('10 merge(20) -> 15|20; 15 -> 20; 20 -> 30; 30'),
  'already-a-merge-block': wrappable('10 -> 15; 15 merge(30) -> 20|30; 20 -> 30; 30'),
  'breaks-structure: an exit from two selections': wrappable(leavesOuterSelection),
  'breaks-structure: the same, with stray code': wrappable(`${leavesOuterSelection}; 50 -> 20`),
  'breaks-structure: merges at an inner continue target': wrappable(
    '5 -> 6; 6 loop(50,7) -> 7; 7 loop(40,30) -> 10|40; 10 -> 30; 30 -> 7; 40 -> 6|50; 50',
  ),
});

const instructionDescriptor = at(10, Op.BranchConditional);
testGuards(swapConditionalBranchOperands, { instructionDescriptor, freshId: 20 }, ifThen, { 'id-in-use': {} });

testGuards(adjustBranchWeights, { branchWeights: { first: 1, second: 1 } }, line, {
  'not-a-conditional-branch': { instructionDescriptor: at(10, Op.Branch) },
});

testGuards(permutePhiOperands, { resultId: 11, permutation: [0] }, '10 %11 = sum', { 'not-a-phi': {} });

testGuards(setLoopControl, { blockId: 10, loopControl: 0, peelCount: 0, partialCount: 0 }, breaking, {
  'needs-spirv-1.4': { loopControl: LoopControl.PartialCount },
  'count-without-its-hint': { peelCount: 2 },
});
