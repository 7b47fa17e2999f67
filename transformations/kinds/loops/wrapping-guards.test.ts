// The refusals and hazards of the kinds that wrap regions.

import { testGuards } from '../../../test-support/block-sketch.ts';
import { pairs } from '../../../test-support/fixture.ts';
import { addEndlessLoop } from './add-endless-loop.ts';
import { makeSingleBlockLoop } from './make-single-block-loop.ts';
import { runRegionsInLoop } from './run-regions-in-loop.ts';
import { wrapRegionInLoop } from './wrap-region-in-loop.ts';
import { wrapRegionInSwitch } from './wrap-region-in-switch.ts';
import { wrapRegionWithExits } from './wrap-region-with-exits.ts';

const line = '10 -> 20; 20 -> 25; 25';
const inLoop = (body) => `5 -> 10; 10 loop(40,30) -> 20; ${body}; 30 -> 10; 40`;
const breaking = inLoop('20 -> 25|40; 25 -> 30');
const region = { firstBlockId: 20, lastBlockId: 25, freshHeaderId: 50, freshLatchId: 51, freshMergeId: 52 };

testGuards(wrapRegionInLoop, { ...region, conditionValue: true, breaksOut: false, inContinue: false }, line, {
  'no-such-constant': `irrelevant(%true); ${line}`,
  'not-a-region: no first block': { firstBlockId: 99 },
  'not-a-region: no last block': { lastBlockId: 99 },
  'not-a-region: ends in a header': `${line} merge(30) switch 30; 30`,
  'not-a-region: unreachable': `5; ${line}`,
  'leaves-continue-construct: returns': ['10 -> 20; 20 merge(25) -> 22|25; 22; 25', { inContinue: true }],
  'not-a-region: starts with a phi': '10 -> 20; 20 %21 = phi %int_1 %10 -> 25; 25',
  'not-a-region: starts at a merge block': '10 merge(20) switch 20; 20 -> 25; 25',
  'not-a-region: entered in the middle': `${line}; 30 -> 25`,
  'not-a-region: starts at a loop header': 'kernel; 10 -> 20; 20 loop(25,22) -> 22; 22 -> 25; 25',
});

testGuards(makeSingleBlockLoop, { blockId: 20, freshMergeId: 50, conditionValue: true }, line, {
  'id-in-use': { freshMergeId: 10 },
  'no-such-constant': `irrelevant(%true); ${line}`,
});

testGuards(wrapRegionInSwitch, { ...region, selectorId: '%int_0' }, line, {
  'id-in-use': { freshMergeId: 10 },
  'not-a-region': { firstBlockId: 10 },
  'region-has-exits': '5 merge(30) switch 10; 10 -> 20; 20 -> 25|30; 25 -> 30; 30',
  'wrong-selector: a float': { selectorId: '%float_0' },
  'hazard condition-may-be-undefined': { selectorId: '%undef' },
});

const flags = { idToPhiId: pairs({ 40: 53 }), targetToLabel: pairs({ 40: 54 }) };
testGuards(wrapRegionWithExits, { ...region, breaksOut: true, fillsWithUndef: true, ...flags }, breaking, {
  'not-a-region': { firstBlockId: 99 },
  'not-a-region: an unreachable end': inLoop('20 merge(25) -> 40|40; 25 -> 30'),
  'unsuitable-exits: two from one block': inLoop('20 merge(25) -> 22|25; 22 -> 30|40; 25 -> 30'),
  'unsuitable-exits: unreachable': inLoop('20 merge(25) -> 21|25; 21 merge(23) switch 22; 22; 23 -> 40; 25 -> 30'),
  'breaks-dominance': '5 -> 10; 10 loop(40,30) -> 20; 20 -> 25|40; 40; 25 -> 30; 30 -> 10',
  'value-cannot-pass-a-phi': `${inLoop('20 %21 = pointer -> 25|40; 25 -> 30')} %41 = OpLoad %int %21`,
  'no-such-constant: true': `irrelevant(%true); ${breaking}`,
  'no-such-constant: false': `irrelevant(%false); ${breaking}`,
  'too-few-ids': { idToPhiId: [] },
  'id-in-use': { freshMergeId: 10 },
});

const counter = { limitId: '%int_7', freshPhiId: 55, freshTestId: 56, freshNextId: 57 };
const trips = {
  ...region,
  lastBlockId: [25],
  counter,
  firstTrip: 0,
  freshDispatchId: 53,
  freshJoinId: 54,
  freshComparisonId: 0,
  fillsWithUndef: true,
  valueToHeaderPhiId: [],
  valueToJoinPhiId: [],
};
testGuards(runRegionsInLoop, trips, line, {
  'not-a-region: none': { lastBlockId: [] },
  'region-has-exits': breaking,
  'value-cannot-pass-a-phi': `${line} %26 = pointer -> 30; 30 %31 = OpLoad %int %26`,
  'wrong-counter: no constant': { counter: { ...counter, limitId: '%undef' } },
  'cannot-compare: no constant for the trip': { firstTrip: 5, freshComparisonId: 58 },
  'id-in-use': { freshMergeId: 10 },
});

const ifThen = '10 merge(30) -> 30|20; 20 -> 30; 30';
testGuards(
  addEndlessLoop,
  { blockId: 20, freshHeaderId: 50, freshMergeId: 51, freshLatchId: 0 },
  `dead(20); ${ifThen}`,
  {
    'id-in-use': { freshMergeId: 10 },
    'not-a-dead-arm: no block': { blockId: 99 },
    'not-a-dead-arm: live': ifThen,
    'not-a-dead-arm: a conditional': 'dead(20); 10 merge(30) -> 30|20; 20 -> 30|30; 30',
    'not-a-dead-arm: unreachable': 'dead(20); 10 -> 30; 20 -> 30; 30',
    'not-a-dead-arm: a kernel': `kernel; dead(20); ${ifThen}`,
    'not-a-dead-arm: a back edge': 'dead(20); 5 -> 10; 10 loop(30,20) -> 30|20; 20 -> 10; 30',
    'not-a-dead-arm: the only reachable way on': 'dead(20); 10 merge(30) -> 30|20; 20 -> 25; 22 -> 25; 25 -> 30; 30',
    'breaks-dominance': 'dead(20); 10 merge(30) -> 25|20; 20 -> 30; 30; 25 -> 30',
  },
);
