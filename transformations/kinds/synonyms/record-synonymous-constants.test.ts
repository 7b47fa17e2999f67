import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { recordSynonymousConstants } from './record-synonymous-constants.ts';

const given = fixture({
  globals: `
    %2 = OpTypeVector %float 2
    %3 = OpConstantNull %2
    %4 = OpConstantComposite %2 %float_0 %float_0
    %5 = OpConstant %float -0.0
    %6 = OpConstantComposite %2 %float_0 %5
    %7 = OpSpecConstant %int 1
    %8 = OpConstant %int 1
    %9 = OpConstant %uint 1
    %11 = OpConstant %int 1`,
  facts: [{ idIsIrrelevant: { resultId: 11 } }],
});
const message = { constant1Id: 3, constant2Id: 4 };

test.each([
  [3, 4],
  [8, 9],
])('%i and %i have the same bits', (constant1Id, constant2Id) => {
  const { synonyms } = expectRewrite(recordSynonymousConstants, { constant1Id, constant2Id }, given).facts;
  expect(synonyms.areCertainlyEqual(constant1Id, constant2Id)).toBe(true);
});

test.each([
  ['same-id', { constant2Id: 3 }],
  ['constants-differ', { constant2Id: 6 }],
  ['not-a-constant', { constant1Id: 7, constant2Id: 8 }],
  ['irrelevant-constant', { constant1Id: 11, constant2Id: 8 }],
])('refuses: %s', (reason, change) =>
  expectRefusal(recordSynonymousConstants, { ...message, ...change }, given, reason),
);

const between = (constant1Id: string, constant2Id: string) => ({ constant1Id, constant2Id });

testGuards(recordSynonymousConstants, {
  given: '',
  message: between('%int_1', '%uint_1'),
  refusals: {
    'irrelevant-constant': ['irrelevant %uint_1'],
    'not-a-constant': [
      { constant2Id: '%spec' },
      { constant2Id: 77 },
      ['%5 = OpSpecConstantComposite %int2 %int_1 %spec', between('%null_int2', 5)],
    ],
    'constants-differ': [
      between('%int_0', '%float_0'),
      between('%int_0', '%int_1'),
      between('%true', '%false'),
      between('%true', '%null_bool'),
      between('%null_int', '%int_1'),
      between('%null_int2', '%null_int3'),
      between('%null_int', '%null_long'),
      between('%null_float', '%null_int'),
      ['%5 = OpConstantComposite %int2 %int_1 %int_1; %6 = OpConstantComposite %int2 %int_1 %int_2', between(5, 6)],
    ],
  },
});

testLaws(recordSynonymousConstants);
