import { describe, expect, test } from 'vitest';
import { randomFor } from '../../../fuzz/random.ts';
import { generate } from '../../../fuzz/variants/generate.ts';
import { replay } from '../../../replay/replayer.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectHazard, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { differenceInMeaning } from '../../../test-support/meaning.ts';
import { pinInputs } from '../../../test-support/pinning.ts';
import { corpusDonors, corpusSamples } from '../../../test-support/samples.ts';
import { addObservedPredicate } from './add-observed-predicate.ts';
import { guardBranchWithPredicate } from './guard-branch-with-predicate.ts';
import { executionKinds } from './kinds.ts';
import { recordObservedValues } from './record-observed-values.ts';
import { selectOnPredicate } from './select-on-predicate.ts';

/** The counter %21 takes the values 0, 1 and 2. */
function counting({
  added = '',
  branch = 'OpBranchConditional %22 %30 %40',
  step = '%31 = OpIAdd %int %21 %int_1',
} = {}) {
  return fixture({
    body: `
      %10 = OpLabel
      OpBranch %20
      %20 = OpLabel
      %21 = OpPhi %int %int_0 %10 %31 %30
      ${added}
      %22 = OpSLessThan %bool %21 %int_2
      ${branch.includes('Merge') ? '' : 'OpLoopMerge %40 %30 None'}
      ${branch}
      %30 = OpLabel
      ${step}
      OpBranch %20
      %40 = OpLabel
      OpReturn`,
  });
}

const plain = counting();
const record = { valueId: 21, word: [0, 1, 2], isRange: false };
const predicate = {
  freshId: 50,
  valueId: 21,
  comparison: Op.SGreaterThan,
  boundId: plain.id('int_2'),
  operation: 0,
  operandId: 0,
  freshOperationId: 0,
};
const added = '+ %50 = OpSGreaterThan %bool %21 %int_2';
const opening = (message = predicate, claim = record) => [
  { kind: 'record_observed_values', message: claim },
  { kind: 'add_observed_predicate', message },
];

function expectSteps(steps, given) {
  const { words, skipped, hazards } = replay(pinInputs(given.before), steps);
  expect([...skipped, ...hazards]).toEqual([]);
  expect(given.listing(words)).toBe(given.listing(given.after));
}
const refusalOfLast = (steps) => replay(plain.before, steps).skipped.at(-1)?.reason;

describe('record_observed_values', () => {
  const pinned = { ...plain, before: pinInputs(plain.before) };
  test('a list or a range that covers the values is recorded', () => {
    expect(expectRewrite(recordObservedValues, record, pinned).facts.observations.valuesOf(21)?.values).toEqual([
      0, 1, 2,
    ]);
    expectRewrite(recordObservedValues, { valueId: 21, word: [-1 >>> 0, 2], isRange: true }, pinned);
  });
  test('one value makes a synonym', () => {
    const { facts } = expectRewrite(recordObservedValues, { ...record, word: [1] }, plain);
    expect(facts.synonyms.areCertainlyEqual(21, plain.id('int_1'))).toBe(true);
  });
  test.each([false, true])('a claim that misses a value is a hazard (range: %s)', (isRange) =>
    expectHazard(recordObservedValues, { valueId: 21, word: [0, 1], isRange }, pinned, 'not-what-the-inputs-show'),
  );
  test('refusals', () => {
    expectRefusal(recordObservedValues, { ...record, valueId: 22 }, plain, 'not-a-32-bit-number');
    expectRefusal(recordObservedValues, { ...record, isRange: true }, plain, 'malformed-values');
    expect(refusalOfLast([opening()[0], opening()[0]])).toBe('already-recorded');
    expect(refusalOfLast([...opening(), opening()[0]])).toBe('not-the-seed-any-more');
  });
  testLaws(recordObservedValues);
});

describe('add_observed_predicate', () => {
  test('a comparison follows the value', () => expectSteps(opening(), counting({ added })));
  test('an operation may come between', () =>
    expectSteps(
      opening({
        ...predicate,
        operation: Op.IMul,
        operandId: plain.id('int_2'),
        freshOperationId: 51,
        comparison: Op.INotEqual,
        boundId: plain.id('int_1'),
      }),
      counting({ added: '+ %51 = OpIMul %int %21 %int_2\n+ %50 = OpINotEqual %bool %51 %int_1' }),
    ));
  test('refusals', () => {
    expect(refusalOfLast(opening().slice(1))).toBe('values-not-recorded');
    expect(refusalOfLast(opening({ ...predicate, freshId: 22 }))).toBe('id-in-use');
    expect(refusalOfLast(opening({ ...predicate, boundId: plain.id('uint_1') }))).toBe('no-such-constant');
    expect(refusalOfLast(opening({ ...predicate, comparison: Op.SLessThan }))).toBe('answer-not-certain');
    expect(
      refusalOfLast(
        opening({ ...predicate, boundId: plain.id('int_1') }, { valueId: 21, word: [0, 2], isRange: true }),
      ),
    ).toBe('answer-not-certain');
  });
  testLaws(addObservedPredicate);
});

describe('guard_branch_with_predicate', () => {
  const step = (fields = {}) => ({
    kind: 'guard_branch_with_predicate',
    message: { freshId: 60, blockId: 20, predicateId: 50, byComparison: false, ...fields },
  });
  test.each([
    ['OpLogicalOr', false],
    ['OpLogicalNotEqual', true],
  ])('a false predicate joins with %s', (opcode, byComparison) => {
    const branch = `+ %60 = ${opcode} %bool %22 %50\nOpLoopMerge %40 %30 None\n- OpBranchConditional %22 %30 %40\n+ OpBranchConditional %60 %30 %40`;
    expectSteps([...opening(), step({ byComparison })], counting({ added, branch }));
  });
  test('refusals', () => {
    expect(refusalOfLast([...opening(), step({ blockId: 30 })])).toBe('not-a-conditional');
    expect(refusalOfLast([...opening(), step({ predicateId: 22 })])).toBe('no-such-predicate');
  });
  testLaws(guardBranchWithPredicate);
});

describe('select_on_predicate', () => {
  const use = useAt(plain.id('int_1'), at(31, Op.IAdd), 1);
  const step = (fields = {}) => ({
    kind: 'select_on_predicate',
    message: { freshId: 60, use, predicateId: 50, otherId: 21, ...fields },
  });
  test('a false predicate picks the second operand', () => {
    const lines = '+ %60 = OpSelect %int %50 %21 %int_1\n- %31 = OpIAdd %int %21 %int_1\n+ %31 = OpIAdd %int %21 %60';
    expectSteps([...opening(), step()], counting({ added, step: lines }));
  });
  test('refusals', () => {
    expect(refusalOfLast([...opening(), step({ otherId: 31 })])).toBe('no-such-value');
    expect(refusalOfLast([...opening(), step({ use: useAt(31, at(21, Op.Phi), 2) })])).toBe('operand-cannot-change');
    expect(refusalOfLast([opening()[0], step()])).toBe('no-such-predicate');
  });
  testLaws(selectOnPredicate);
});

describe('whole variants', () => {
  const only = executionKinds.map(({ kind }) => kind);

  test('nothing is proposed unless the inputs are pinned', () => {
    for (const seed of corpusSamples()) expect(generate(seed, randomFor(1), { only, length: 10 }).steps).toEqual([]);
  });

  test('they replay without the inputs, and stay equivalent when other steps follow', { timeout: 60_000 }, () => {
    const kinds = new Set();
    for (const [index, seed] of corpusSamples().map(pinInputs).entries()) {
      const { words, steps } = generate(seed, randomFor(2, index), {
        length: 120,
        donors: corpusDonors(),
        allKinds: true,
      });
      expect(replay({ ...seed, inputs: undefined }, steps).words, seed.name).toEqual(words);
      expect(differenceInMeaning(seed, words, steps), seed.name).toBeUndefined();
      for (const { kind } of steps) kinds.add(kind);
    }
    expect([...kinds]).toEqual(
      expect.arrayContaining(['record_unexecuted_block', 'guard_branch_with_predicate', 'select_on_predicate']),
    );
  });
});
