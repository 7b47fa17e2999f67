import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture, pairs } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { addOpPhiSynonym } from './add-opphi-synonym.ts';

const given = fixture({
  globals: `
    %5 = OpConstant %int 5
    %6 = OpConstant %int 6`,
  facts: [{ dataSynonymFact: { data1: datum(5), data2: datum(21) } }],
  body: `
    %10 = OpLabel
          OpSelectionMerge %30 None
          OpBranchConditional %true %20 %30
    %20 = OpLabel
    %21 = OpCopyObject %int %5
          OpBranch %30
    %30 = OpLabel
  + %50 = OpPhi %int %5 %10 %21 %20
          OpReturn`,
});
const message = { blockId: 30, predToId: pairs({ 10: 5, 20: 21 }), freshId: 50 };

test('the phi is one more synonym', () => {
  expect(expectRewrite(addOpPhiSynonym, message, given).facts.synonyms.areCertainlyEqual(50, 5)).toBe(true);
});

test.each([
  ['no-such-block', { blockId: 21 }],
  ['wrong-predecessors', { predToId: pairs({ 10: 5 }) }],
  ['wrong-predecessors', { predToId: pairs({ 10: 5, 20: 21, 30: 5 }) }],
  ['not-synonyms', { predToId: pairs({ 10: 6, 20: 21 }) }],
  ['operand-not-available', { predToId: pairs({ 10: 21, 20: 21 }) }],
  ['type-cannot-merge', { predToId: pairs({ 10: 10, 20: 10 }) }],
])('refuses: %s', (reason, change) => expectRefusal(addOpPhiSynonym, { ...message, ...change }, given, reason));

const fromBoth = (first: string, second = first) => ({ predToId: pairs({ 10: first, 20: second }) });
const VARYING = 'OpCapability VariablePointers';

testGuards(addOpPhiSynonym, {
  given: '...; OpSelectionMerge %30 None OpBranchConditional %true %20 %30 %20 = OpLabel OpBranch %30 %30 = OpLabel',
  message: { ...message, ...fromBoth('%int_1') },
  refusals: {
    'dead-block': [['-OpSelectionMerge %30; dead block', { blockId: 20, predToId: pairs({ 10: '%int_1' }) }]],
    'id-in-use': [{ freshId: 20 }],
    'wrong-predecessors': [{ blockId: 10, predToId: [] }, { predToId: pairs({ 10: '%int_1', 30: '%int_1' }) }],
    'type-cannot-merge': [
      [
        '%6 = OpAccessChain %StorageBuffer_half %var_StorageBuffer_block_half %int_0; %5 = OpLoad %half %6',
        fromBoth(5),
      ],
      fromBoth('%var_Workgroup_int'),
      [VARYING, fromBoth('%var_Private_int')],
      [VARYING, fromBoth('%var_Workgroup_matrix')],
    ],
    'wrong-type': [['synonyms %int_1 %uint_1', fromBoth('%int_1', '%uint_1')]],
  },
  hazards: { 'not-plain-data': [[VARYING, fromBoth('%var_Workgroup_int')]] },
});

testLaws(addOpPhiSynonym);
