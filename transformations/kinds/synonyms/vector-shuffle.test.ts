import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { COMPOSITE_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { vectorShuffle } from './vector-shuffle.ts';

const given = fixture({
  globals: COMPOSITE_GLOBALS,
  body: `
    %10 = OpLabel
  + %50 = OpVectorShuffle %3 %5 %5 3 0xffffffff 0
    %11 = OpFNegate %2 %5
          OpReturn`,
});
const message = {
  vector1: 5,
  vector2: 5,
  component: [3, 0xffffffff, 0],
  instructionToInsertBefore: at(11, Op.FNegate),
  freshId: 50,
};

test('only the defined lanes are synonyms', () => {
  const { synonyms } = expectRewrite(vectorShuffle, message, given).facts;
  expect(synonyms.areSynonymous(datum(50, [0]), datum(5, [1]))).toBe(true);
  expect(synonyms.dataEqualTo(datum(50, [1]))).toEqual([]);
});

test.each([
  ['not-a-vector', { vector2: 4 }],
  ['operand-not-available', { vector2: 11 }],
  ['no-such-lane', { component: [0, 4] }],
  ['type-not-declared', { component: [0, 1, 2, 3] }],
])('refuses: %s', (reason, change) => expectRefusal(vectorShuffle, { ...message, ...change }, given, reason));

testGuards(vectorShuffle, {
  given: '%5 = OpCopyObject %int3 %null_int3',
  message: { ...message, instructionToInsertBefore: END },
  refusals: {
    'id-in-use': [{ freshId: 5 }],
    'not-a-vector': [{ vector1: 77 }],
    'operand-not-available': [
      { vector1: '%gives_int3' },
      { instructionToInsertBefore: at(5, Op.CopyObject) },
      ['%6 = OpUndef %int3', { vector1: 6, vector2: 6, instructionToInsertBefore: at(5, Op.CopyObject) }],
    ],
    'wrong-type': [{ vector2: '%null_float2' }],
  },
});

testLaws(vectorShuffle);
