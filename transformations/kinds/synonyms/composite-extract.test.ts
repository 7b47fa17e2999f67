import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { COMPOSITE_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { compositeExtract } from './composite-extract.ts';

const given = fixture({
  globals: COMPOSITE_GLOBALS,
  body: `
    %10 = OpLabel
  + %50 = OpCompositeExtract %2 %7 1
    %11 = OpFNegate %2 %5
          OpReturn`,
});
const message = { compositeId: 7, index: [1], instructionToInsertBefore: at(11, Op.FNegate), freshId: 50 };

test('the result and its lanes are synonyms of the part', () => {
  const { synonyms } = expectRewrite(compositeExtract, message, given).facts;
  expect(synonyms.areSynonymous(datum(50), datum(7, [1]))).toBe(true);
  expect(synonyms.areSynonymous(datum(50, [0]), datum(7, [1, 0]))).toBe(true);
});

test.each([
  ['no-such-part', { index: [] }],
  ['no-such-part', { index: [1, 2] }],
  ['no-such-part', { compositeId: 4 }],
  ['operand-not-available', { compositeId: 11 }],
])('refuses: %s', (reason, change) => expectRefusal(compositeExtract, { ...message, ...change }, given, reason));

testGuards(compositeExtract, {
  given: '%7 = OpUndef %int2',
  message: { ...message, instructionToInsertBefore: END },
  refusals: {
    'storage-only-type': [
      [
        '%6 = OpAccessChain %StorageBuffer_half2 %var_StorageBuffer_block_half2 %int_0; %8 = OpLoad %half2 %6',
        { compositeId: 8 },
      ],
    ],
  },
});

testLaws(compositeExtract);
