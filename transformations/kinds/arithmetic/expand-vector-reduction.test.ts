import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { expandVectorReduction } from './expand-vector-reduction.ts';

const given = fixture({
  globals: `
    %3 = OpTypeVector %bool 3
    %5 = OpConstantNull %3`,
  body: `
    %10 = OpLabel
  + %50 = OpCompositeExtract %bool %5 0
  + %51 = OpCompositeExtract %bool %5 1
  + %52 = OpCompositeExtract %bool %5 2
  + %53 = OpLogicalAnd %bool %50 %51
  + %54 = OpLogicalAnd %bool %52 %53
    %11 = OpAll %bool %5
          OpReturn`,
});
const message = { instructionResultId: 11, freshIds: [50, 51, 52, 53, 54] };

test('the chain is a synonym', () => {
  expect(expectRewrite(expandVectorReduction, message, given).facts.synonyms.areCertainlyEqual(54, 11)).toBe(true);
});

test.each([
  ['not-a-reduction', { instructionResultId: 5 }],
  ['wrong-id-count', { freshIds: [50, 51, 52] }],
  ['id-in-use', { freshIds: [50, 51, 52, 53, 11] }],
])('refuses: %s', (reason, change) => expectRefusal(expandVectorReduction, { ...message, ...change }, given, reason));

testGuards(expandVectorReduction, {
  given: '%11 = OpAny %bool %null_bool3',
  message,
  refusals: {
    'not-a-reduction': [
      'OpCapability LongVectorEXT; OpExtension "SPV_EXT_long_vector"; %long_bools = OpTypeVectorIdEXT %bool %uint_3; %11 = OpAny %bool %undef_long_bools',
      '%11 = OpLogicalNot %bool3 %null_bool3',
    ],
  },
});

testLaws(expandVectorReduction);
