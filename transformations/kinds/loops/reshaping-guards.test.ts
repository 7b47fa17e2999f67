// The refusals and hazards of the kinds that reshape loops.

import { Op } from '../../../spirv/enums.generated.ts';
import { testGuards } from '../../../test-support/block-sketch.ts';
import { at, pairs } from '../../../test-support/fixture.ts';
import { addSwappingPhis } from './add-swapping-phis.ts';
import { moveContinueTarget } from './move-continue-target.ts';
import { moveWorkIntoLoopHeader } from './move-work-into-loop-header.ts';
import { peelLoop } from './peel-loop.ts';
import { rotateLoop } from './rotate-loop.ts';
import { splitLoop } from './split-loop.ts';
import { splitLoopHeader } from './split-loop-header.ts';
import { unrollLoop } from './unroll-loop.ts';

/** A loop with the header 10, the continue target 30 and the merge block 40. */
const around = (body, latch = '-> 10') => `5 -> 10; 10 loop(40,30) -> 20; ${body}; 30 ${latch}; 40`;
const simple = around('20 -> 30|40');
const trip = { originalIdToCopyId: pairs({ 20: 70, 30: 80 }), freshSwitchId: 0, selectorId: 0 };
const innerMerge = { freshId: 90, phiToFreshId: [] };

const inSwitch = (selectorId) => ({ trip: { ...trip, freshSwitchId: 50, selectorId } });
testGuards(unrollLoop, { headerId: 10, trip }, simple, {
  'not-a-reachable-loop: no header': { headerId: 20 },
  'not-a-reachable-loop: unreachable': `4; ${simple}`,
  'not-a-reachable-loop: a kernel': `kernel; ${simple}`,
  'header-does-work: tests': '5 -> 10; 10 loop(40,30) -> 30|40; 30 -> 10; 40',
  'header-does-work: breaks at once': '5 -> 10; 10 loop(40,30) -> 40; 30 -> 10; 40',
  'header-does-work: enters an inner loop': around('20 loop(25,20) -> 20|25; 25 -> 30|40'),
  'header-does-work: feeds a phi': around('20 %21 = phi %int_1 %10 -> 30|40'),
  'negative-constant-index': `5 -> 10; 10 %11 = phi %minus_1 %5 %int_0 %30 loop(40,30) -> 20;
    20 %21 = OpAccessChain %shared_ptr %array %11 -> 30|40; 30 -> 10; 40`,
  'no-preheader-or-no-back-edge: two entrances': `3 -> 5; 4 -> 10; ${simple}`,
  'no-preheader-or-no-back-edge: entered by a conditional': simple.replace('5 -> 10', '5 -> 10|10'),
  'no-preheader-or-no-back-edge: a merge block': `3 merge(10) switch 5; ${simple}`,
  'wrong-switch: no body': ['5 -> 10; 10 loop(40,30) -> 30; 30 -> 10|40; 40', inSwitch('%int_0')],
  'wrong-switch: no constant': inSwitch('%undef'),
  'needs-a-switch: two continues': around('20 merge(25) -> 22|25; 25 -> 30; 22 -> 30'),
  'needs-a-switch: a header continues': around('20 merge(25) -> 30|40; 25 OpUnreachable'),
  'needs-a-switch: an arm continues': around('20 merge(25) -> 22|25; 22 -> 30; 25 -> 40'),
  'needs-a-switch: a conditional continue': around('20 -> 30|25; 25 -> 40'),
  'too-few-ids': { trip: { ...trip, originalIdToCopyId: [] } },
  'id-in-use': { trip: { ...trip, originalIdToCopyId: pairs({ 20: 70, 30: 5 }) } },
});

testGuards(peelLoop, { headerId: 10, trip, innerMerge, freshHeaderId: 50, freshLatchId: 51 }, simple, {
  'not-a-reachable-loop': { headerId: 20 },
  'too-few-ids': { trip: { ...trip, originalIdToCopyId: [] } },
  'no-inner-merge: only an unreachable exit': [
    around('20 merge(25) -> 30|30; 25 -> 40'),
    { trip: { originalIdToCopyId: pairs({ 20: 70, 25: 75, 30: 80 }), freshSwitchId: 60, selectorId: '%int_0' } },
  ],
  'no-inner-merge: the merge block is a loop header': `${simple} loop(45,40) -> 40|45; 45`,
  'no-inner-merge: no id for a phi': `${simple} %41 = phi %int_1 %20`,
  'id-in-use': { freshHeaderId: 5 },
});

const counter = { limitId: '%int_1', freshPhiId: 50, freshTestId: 51, freshNextId: 52 };
const splitting = { headerId: 10, originalIdToCopyId: pairs({ 10: 60, 20: 70, 30: 80, 40: 85 }), counter, innerMerge };
testGuards(splitLoop, splitting, simple, {
  'not-a-reachable-loop': { headerId: 20 },
  'wrong-counter: too many trips': [
    `globals(%7 = OpConstant %int 17); ${simple}`,
    { counter: { ...counter, limitId: 7 } },
  ],
  'wrong-counter: no bool type': `noBool; ${around('20 merge(25) switch 25 1:22; 22 -> 40; 25 -> 30')}`,
  'wrong-counter: no zero': `irrelevant(%int_0); ${simple}`,
  'wrong-counter: no one': [`irrelevant(%int_1); ${simple}`, { counter: { ...counter, limitId: '%int_2' } }],
  'no-such-constant: no undefined float': `${simple} %41 = OpPhi %float %float_1 %20`,
  'no-such-constant: an image': `hlsl; ${simple} %41 = OpPhi %image_type %image %20`,
  'no-inner-merge': around('20 -> 30'),
  'too-few-ids': { originalIdToCopyId: [] },
  'id-in-use': { counter: { ...counter, freshPhiId: 5 } },
});

const rotating = { headerId: 10, idToGuardId: pairs({ 21: 50 }), idToLatchId: pairs({ 21: 51 }), innerMerge };
testGuards(rotateLoop, rotating, around('20 %21 = sum -> 30|40'), {
  'not-a-reachable-loop': { headerId: 20 },
  'not-tested-at-the-start: a header': around('20 merge(25) -> 25|40; 25 -> 30'),
  'not-tested-at-the-start: never leaves': around('20 -> 25|30; 25 -> 40'),
  'not-tested-at-the-start: tested at the end too': around('20 -> 30|40', '-> 10|40'),
  'value-cannot-pass-a-phi': around('20 %21 = pointer -> 30|40', '%31 = OpLoad %int %21 -> 10'),
  'no-inner-merge': `${simple} %41 = phi %int_1 %20`,
  'too-few-ids': { idToLatchId: [] },
  'id-in-use': { idToLatchId: pairs({ 21: 50 }) },
  'hazard splits-convergent-work': around('20 %21 = derivative -> 30|40'),
});

const swapIds = { freshId: 50, freshFirstPhiId: 51, freshSecondPhiId: 52, freshEvenId: 53, freshOddId: 54 };
const swapping = { headerId: 10, valueId: '%int_1', otherId: '%int_2', insertBefore: at(30, Op.Branch), ...swapIds };
testGuards(addSwappingPhis, swapping, simple, {
  'id-in-use': { freshId: 5 },
  'wrong-place: no instruction': { insertBefore: at(99, Op.Branch) },
  'wrong-place: after the merge instruction': { insertBefore: at(10, Op.Branch) },
  'no-such-constant': `irrelevant(%true); ${simple}`,
  'wrong-value: a vector': { valueId: '%origin', otherId: '%origin' },
  'wrong-value: a pointer': [`version(1.4); ${simple}`, { valueId: '%shared', otherId: '%shared' }],
  'wrong-value: irrelevant': `irrelevant(%int_1); ${simple}`,
});

const work = '%21 = sum %22 = sum';
testGuards(moveWorkIntoLoopHeader, { firstToStay: at(22, Op.IAdd) }, simple, {
  'not-after-a-loop-header: no instruction': {},
  'not-after-a-loop-header: a plain block': `10 -> 20; 20 ${work}`,
  'not-after-a-loop-header: an inner loop': around(`20 ${work} loop(25,20) -> 20|25; 25 -> 30|40`),
  'not-after-a-loop-header: a phi': around(`20 %23 = phi %int_1 %10 ${work} -> 30|40`),
  'not-after-a-loop-header: a test': `5 -> 10; 10 loop(40,20) -> 20|40; 20 ${work} -> 10; 40`,
  'not-after-a-loop-header: unreachable': `4; ${around(`20 ${work} -> 30|40`)}`,
  'nothing-to-move: parts a merge from its branch': [
    around('20 merge(25) -> 25|40; 25 -> 30'),
    { firstToStay: at(20, Op.BranchConditional) },
  ],
  'parts-sampled-image-from-use': around('20 %21 = sampled %22 = sum %23 = OpImage %image_type %21 -> 30|40'),
});

testGuards(splitLoopHeader, { headerId: 10, freshId: 5 }, simple, { 'id-in-use': {} });

testGuards(moveContinueTarget, { headerId: 10, targetId: 25 }, around('20 -> 25|40; 25 -> 30'), {
  'continue-target-cannot-move: no block': { headerId: 99 },
  'continue-target-cannot-move: no loop': { headerId: 20 },
  'continue-target-cannot-move: a loop of one block': '5 -> 10; 10 loop(25,10) -> 10|25; 25',
  'continue-target-cannot-move: a kernel': `kernel; ${around('20 -> 25|40; 25 -> 30')}`,
  'continue-target-cannot-move: unreachable': around('20 merge(25) -> 40|40; 25 -> 30'),
  'wrong-target: no block': { targetId: 99 },
  'wrong-target: before the loop': [`4 -> 5; ${simple}`, { targetId: 5 }],
  'wrong-target: the header': { targetId: 10 },
  'wrong-target: a merge block': around('20 merge(25) -> 25|40; 25 -> 30'),
  'wrong-target: a case': around('20 merge(27) switch 25; 25 -> 30; 27 -> 40'),
  'wrong-target: two entrances': around('20 -> 25|40; 22 -> 25; 25 -> 30'),
});
