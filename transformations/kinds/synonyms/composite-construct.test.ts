import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { COMPOSITE_GLOBALS } from '../../../test-support/declarations.ts';
import { at, expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { END } from '../../../test-support/sketch.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { compositeConstruct } from './composite-construct.ts';

const given = fixture({
  annotations: 'OpDecorate %4 RelaxedPrecision',
  globals: COMPOSITE_GLOBALS,
  body: `
    %10 = OpLabel
  + %50 = OpCompositeConstruct %3 %5 %4
    %11 = OpFNegate %2 %5
          OpReturn`,
});
const message = { compositeTypeId: 3, component: [5, 4], instructionToInsertBefore: at(11, Op.FNegate), freshId: 50 };

test.each([false, true])('lanes are synonyms, of a decorated operand only on request (%s)', (allowDecorated) => {
  const { synonyms } = expectRewrite(compositeConstruct, { ...message, allowDecorated }, given).facts;
  expect(synonyms.areSynonymous(datum(50, [1]), datum(5, [1]))).toBe(true);
  expect(synonyms.areSynonymous(datum(50, [2]), datum(4))).toBe(allowDecorated);
});

test.each([
  ['id-in-use', { freshId: 11 }],
  ['no-such-instruction', { instructionToInsertBefore: at(11, Op.IAdd) }],
  ['operand-not-available', { component: [11, 4] }],
  ['not-a-composite-type', { compositeTypeId: 4 }],
  ['wrong-components', { component: [5, 5] }],
  ['wrong-components', { compositeTypeId: 2, component: [5] }],
  ['wrong-components', { compositeTypeId: 6 }],
])('refuses: %s', (reason, change) => expectRefusal(compositeConstruct, { ...message, ...change }, given, reason));

testGuards(compositeConstruct, {
  given: '',
  message: { ...message, compositeTypeId: '%int2', component: ['%int_1', '%int_1'], instructionToInsertBefore: END },
  refusals: {
    'wrong-components': [
      { component: ['%int_1', '%uint_1'] },
      ['%5 = OpTypeArray %int %spec', { compositeTypeId: 5, component: [] }],
      { compositeTypeId: '%pair', component: ['%int_1'] },
    ],
  },
  hazards: { 'not-plain-data': [{ compositeTypeId: '%block_int', component: ['%int_1'] }] },
});

testLaws(compositeConstruct);
