// The refusals of the kinds that add and change dead code.

import { Op } from '../../../spirv/enums.generated.ts';
import { testGuards } from '../../../test-support/block-sketch.ts';
import { addDeadBlock } from './add-dead-block.ts';
import { addDeadBreak } from './add-dead-break.ts';
import { addDeadContinue } from './add-dead-continue.ts';
import { addStrayBlock } from './add-stray-block.ts';
import { replaceBranchFromDeadBlockWithExit } from './replace-branch-from-dead-block-with-exit.ts';
import { replaceOpPhiIdFromDeadPredecessor } from './replace-opphi-id-from-dead-predecessor.ts';
import { replaceUnreachableInLoop } from './replace-unreachable-in-loop.ts';

const loop = '5 -> 10; 10 loop(40,30) -> 20|40; 20 -> 30; 30 -> 10; 40';
const deadArm = 'dead(20); 10 merge(30) -> 30|20; 20 -> 30; 30';
const withPhi = `${deadArm} %31 = phi %int_1 %10 %int_2 %20`;
/** Goes on from block `last` to a phi that also takes a value from an unreachable block. */
const phiFromNowhere = (last) => `-> 70; 60 %61 = sum -> 70; 70 %71 = phi %61 %60 %int_1 %${last}`;

testGuards(addDeadBlock, { freshId: 50, existingBlock: 10, conditionValue: true }, loop, {
  'no-such-constant': 'irrelevant(%true); 10 -> 20; 20',
  'not-a-plain-branch: a loop header': '5 -> 10; 10 loop(40,20) -> 20; 20 -> 10|40; 40',
  'successor-cannot-merge: a loop header': { existingBlock: 5 },
  'breaks-dominance': `10 ${phiFromNowhere(10)}`,
  'branch-leaves-no-construct: a merge block too': { existingBlock: 20, withoutMerge: true, freshMergeId: 51 },
  'branch-leaves-no-construct: a back edge to a merge block': [
    '5 merge(20) switch 20; 20 loop(30,10) -> 10|30; 10 -> 20; 30',
    { withoutMerge: true },
  ],
  'successor-cannot-merge: a continue target': { existingBlock: 20 },
  'successor-cannot-merge: a join': '5 merge(30) -> 10|15; 10 -> 20; 15 -> 20; 20 -> 30; 30',
});

const breaking = '5 -> 10; 10 loop(40,30) -> 20|30; 20 -> 40; 30 -> 10; 40';
testGuards(addDeadBreak, { fromBlock: 20, toBlock: 40, breakConditionValue: true, phiId: [] }, loop, {
  'no-such-block': { fromBlock: 99 },
  'no-such-constant': `irrelevant(%true); ${loop}`,
  'unreachable-code: the merge block': '5 -> 10; 10 loop(40,30) -> 20; 20 -> 30; 30 -> 10; 40',
  'unreachable-code: feeds a phi': `${loop} ${phiFromNowhere(40)}`,
  'targets-must-differ': `maximalReconvergence; ${breaking}`,
  'wrong-phi-values: the edge is not new': [breaking, { phiId: ['%int_1'] }],
  'wrong-phi-values: another type': [`${loop} %41 = phi %int_1 %10`, { phiId: ['%uint_1'] }],
});

testGuards(addDeadContinue, { fromBlock: 20, continueConditionValue: true, phiId: [] }, loop, {
  'no-such-block': { fromBlock: 99 },
  'not-in-a-loop-body: a loop of one block': '5 -> 20; 20 loop(40,20) -> 20; 40',
});

testGuards(addStrayBlock, { freshId: 50, afterBlockId: 20, targetId: 30, phiId: [] }, withPhi, {
  'id-in-use': { freshId: 10 },
  'wrong-target: no block to follow': { afterBlockId: 99 },
  'wrong-target: another function': { afterBlockId: '%start' },
  'wrong-target: a continue target': loop,
  'wrong-target: unreachable': '20; 30',
  'wrong-target: a join that is no merge block': 'maximalReconvergence; 20 -> 30; 30',
  'wrong-phi-values: too many': { phiId: ['%int_1', '%int_1'] },
  'wrong-phi-values: of another function': { phiId: ['%foreign'] },
  'wrong-phi-values: a sampled image': [
    'hlsl; 20 %21 = sampled %22 = OpUndef %sampled_type -> 30; 30 %31 = OpPhi %sampled_type %22 %20',
    { phiId: [21] },
  ],
  'wrong-phi-values: a pointer into another variable': [
    'variablePointers; 20 %21 = OpAccessChain %shared_ptr %array %int_0 -> 30; 30 %31 = OpPhi %shared_ptr %shared %20',
    { phiId: [21] },
  ],
  'wrong-phi-values: its own function': [
    `5 OpReturn OpFunctionEnd %own = OpFunction %int None %int_fn; ${withPhi} OpReturnValue %31`,
    { phiId: ['%own'] },
  ],
});

testGuards(replaceBranchFromDeadBlockWithExit, { blockId: 20, opcode: Op.Return, returnValueId: 0 }, deadArm, {
  'not-a-dead-block: no block': { blockId: 99 },
  'not-a-plain-branch': 'dead(20); 10 merge(30) -> 30|20; 20; 30',
  'successor-needs-the-edge': 'dead(20); 10 merge(30) -> 30|20; 20 -> 25; 25 -> 30; 30',
  'in-continue-construct': `5 -> 6; 6 loop(40,10) -> 10; ${deadArm} -> 6|40; 40`,
  'wrong-exit: needs an extension': { opcode: Op.TerminateInvocation },
  'wrong-return-value': [
    `dead(20); 5 OpReturn OpFunctionEnd %other = OpFunction %int None %int_fn; ${deadArm} OpReturnValue %int_1`,
    { opcode: Op.ReturnValue, returnValueId: '%uint_1' },
  ],
  'breaks-dominance: a phi from nowhere, and a spare edge': `${deadArm} ${phiFromNowhere(30)}`,
  'breaks-dominance: a phi from nowhere, and a needed edge': `dead(20); 10 merge(30) -> 25|20; 20 -> 30; 25 -> 30; 30 ${phiFromNowhere(30)}`,
  'breaks-dominance: a phi from nowhere, and an unreachable block': `dead(20); 10 ${phiFromNowhere(10)}; 20 -> 30; 25 -> 30; 30`,
  'breaks-dominance: the new dominator comes later': 'dead(20); 10 merge(30) -> 25|20; 20 -> 30; 30; 25 -> 30',
});

testGuards(replaceOpPhiIdFromDeadPredecessor, { opphiId: 31, predLabelId: 40, replacementId: '%int_0' }, withPhi, {
  'not-a-dead-predecessor: no block': {},
  'not-a-dead-predecessor: does not lead there': `dead(40); ${withPhi}; 40`,
});

const trapped = '5 -> 10; 10 loop(40,30) -> 20|40; 20 OpUnreachable; 30 -> 10; 40 %41 = phi %int_1 %10';
testGuards(replaceUnreachableInLoop, { blockId: 20 }, trapped, {
  'wrong-phi-values: another type': { phiId: ['%uint_1'] },
  'wrong-phi-values: too many': { phiId: ['%int_1', '%int_1'] },
});
