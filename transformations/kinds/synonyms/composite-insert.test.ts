import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { COMPOSITE_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { compositeInsert } from './composite-insert.ts';

const given = fixture({
  globals: COMPOSITE_GLOBALS,
  body: `
    %10 = OpLabel
  + %50 = OpCompositeInsert %6 %4 %7 0 1
    %11 = OpFNegate %2 %5
          OpReturn`,
});
const message = {
  compositeId: 7,
  objectId: 4,
  index: [0, 1],
  instructionToInsertBefore: at(11, Op.FNegate),
  freshId: 50,
};

test('every part is a synonym of where it came from', () => {
  const { synonyms } = expectRewrite(compositeInsert, message, given).facts;
  expect(synonyms.areSynonymous(datum(50, [0, 1]), datum(4))).toBe(true);
  const kept = [[1], [0, 0], [0, 2], [0, 1], [0]].map((path) =>
    synonyms.areSynonymous(datum(50, path), datum(7, path)),
  );
  expect(kept).toEqual([true, true, true, false, false]);
});

test.each([
  ['no-such-part', { index: [0, 3] }],
  ['wrong-type', { objectId: 5 }],
  ['operand-not-available', { objectId: 11, index: [1] }],
])('refuses: %s', (reason, change) => expectRefusal(compositeInsert, { ...message, ...change }, given, reason));

testGuards(compositeInsert, {
  given: '',
  message: { ...message, compositeId: '%null_int2', objectId: '%int_1', index: [0], instructionToInsertBefore: END },
  refusals: {
    'no-such-part': [{ objectId: '%null_int2', index: [] }],
    'wrong-type': [
      ['OpCapability VariablePointers', { compositeId: '%undef_struct_Workgroup_int', objectId: '%var_Workgroup_int' }],
    ],
  },
});

testLaws(compositeInsert);
