import { expect, test } from 'vitest';
import { expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { datum } from '../../engine/facts/synonyms.ts';
import { computeDataSynonymFactClosure } from './compute-data-synonym-fact-closure.ts';

const equal = (a, b, index) => ({ dataSynonymFact: { data1: datum(a, index), data2: datum(b, index) } });
const given = fixture({
  globals: `
    %2 = OpTypeVector %float 2
    %3 = OpTypeStruct %2 %float
    %5 = OpConstantNull %3
    %6 = OpConstantNull %3
    %7 = OpConstantNull %3`,
  facts: [equal(5, 6, [0, 0]), equal(5, 6, [0, 1]), equal(5, 6, [1]), equal(5, 7, [1])],
});

test('composites are equated from the inside out, only where every part is', () => {
  const { synonyms } = expectRewrite(computeDataSynonymFactClosure, { maximumEquivalenceClassSize: 3 }, given).facts;
  expect([synonyms.areCertainlyEqual(5, 6), synonyms.areSynonymous(datum(5), datum(7))]).toEqual([true, false]);
});

test('a class above the limit is passed over', () => {
  const { synonyms } = expectRewrite(computeDataSynonymFactClosure, { maximumEquivalenceClassSize: 2 }, given).facts;
  expect(synonyms.areSynonymous(datum(5, [0]), datum(6, [0]))).toBe(true);
  expect(synonyms.areSynonymous(datum(5), datum(6))).toBe(false);
});

testLaws(computeDataSynonymFactClosure);
