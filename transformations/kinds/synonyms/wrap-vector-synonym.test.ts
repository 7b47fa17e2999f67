import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { wrapVectorSynonym } from './wrap-vector-synonym.ts';

const laneOf = (vector) => ({ dataSynonymFact: { data1: datum(vector, [1]), data2: datum(4) } });
const given = fixture({
  globals: `
    %2 = OpTypeVector %int 2
    %4 = OpConstant %int 4
    %5 = OpConstantComposite %2 %int_0 %4`,
  facts: [laneOf(5), laneOf(12)],
  body: `
    %10 = OpLabel
  + %50 = OpIMul %2 %5 %5
    %11 = OpIMul %int %4 %4
    %12 = OpCopyObject %2 %5
          OpReturn`,
});
const message = { instructionId: 11, vectorOperand1: 5, vectorOperand2: 5, freshId: 50, scalarPosition: 1 };

test('one lane of the vector product is the scalar one', () => {
  expect(expectRewrite(wrapVectorSynonym, message, given).facts.synonyms.isCertain(datum(50, [1]), datum(11))).toBe(
    true,
  );
});

test.each([
  ['not-scalar-arithmetic', { instructionId: 12 }],
  ['not-synonyms', { scalarPosition: 0 }],
  ['wrong-type', { vectorOperand2: 4 }],
  ['operand-not-available', { vectorOperand2: 12 }],
])('refuses: %s', (reason, change) => expectRefusal(wrapVectorSynonym, { ...message, ...change }, given, reason));

testGuards(wrapVectorSynonym, {
  given: '%4 = OpConstant %int 4; %5 = OpConstantComposite %int2 %4 %4; %11 = OpIMul %int %4 %4',
  facts: [laneOf(5)],
  message,
  refusals: {
    'id-in-use': [{ freshId: 11 }],
    'not-scalar-arithmetic': [{ instructionId: 77 }, '%11 = OpSDiv %int %4 %4', '%11 = OpIMul %int2 %5 %5'],
    'cannot-have-synonyms': ['irrelevant %11'],
    'type-not-declared': ['%11 = OpIMul %uint %4 %4'],
  },
});

testLaws(wrapVectorSynonym);
