import { expect, test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { contextOf, fixture } from '../../../test-support/fixture.ts';
import { datum } from './synonyms.ts';

const [A, B, C, D, E] = [11, 12, 13, 14, 15];
const [F, G] = [21, 22];
const [LONG, OTHER_LONG] = [31, 32];
const given = fixture({
  globals: `
    %twelve = OpConstant %int 12
    %array = OpTypeArray %int %twelve
    ${[A, B, C, D, E].map((id) => `%${id} = OpUndef %int`).join('\n')}
    ${[F, G].map((id) => `%${id} = OpUndef %float`).join('\n')}
    ${[LONG, OTHER_LONG].map((id) => `%${id} = OpUndef %array`).join('\n')}`,
});

function synonymsWith(...equations) {
  const { synonyms } = contextOf(given).facts;
  for (const [lhs, opcode, ...rhs] of equations) expect(synonyms.addEquation(lhs, opcode, rhs)).toBe(true);
  return synonyms;
}

test.each([
  ['(a + b) - b', [C, Op.IAdd, A, B], [D, Op.ISub, C, B], [A, D]],
  ['(a + b) - a', [C, Op.IAdd, A, B], [D, Op.ISub, C, A], [B, D]],
  ['(a - b) + b', [C, Op.ISub, A, B], [D, Op.IAdd, C, B], [A, D]],
  ['b + (a - b)', [C, Op.ISub, A, B], [D, Op.IAdd, B, C], [A, D]],
  ['a - (a - b)', [C, Op.ISub, A, B], [D, Op.ISub, A, C], [B, D]],
  ['-(-a)', [C, Op.SNegate, A], [D, Op.SNegate, C], [A, D]],
  ['(a - b) - b', [C, Op.ISub, A, B], [D, Op.ISub, C, B], [D]],
  ['(a + b) + b', [C, Op.IAdd, A, B], [D, Op.IAdd, C, B], [D]],
])('%s', (_, first, second, equal) => {
  expect(synonymsWith(first, second).idsEqualTo(D).toSorted()).toEqual(equal);
});

test('a - (a + b) is known to be the negation of b', () => {
  expect(synonymsWith([C, Op.IAdd, A, B], [D, Op.ISub, A, C], [E, Op.SNegate, D]).areCertainlyEqual(E, B)).toBe(true);
});

test('conversions become synonyms once their operands do, if they are of one kind', () => {
  for (const opcode of [Op.ConvertSToF, Op.ConvertUToF]) {
    const synonyms = synonymsWith([F, Op.ConvertSToF, A], [G, opcode, B]);
    expect(synonyms.areCertainlyEqual(F, G)).toBe(false);
    synonyms.add(datum(A), datum(B));
    expect(synonyms.areCertainlyEqual(F, G)).toBe(opcode === Op.ConvertSToF);
  }
});

test('of a long array, the first ten elements and the last are equated', () => {
  const synonyms = synonymsWith();
  synonyms.add(datum(LONG), datum(OTHER_LONG));
  const equal = [0, 9, 10, 11].map((at) => synonyms.areSynonymous(datum(LONG, [at]), datum(OTHER_LONG, [at])));
  expect(equal).toEqual([true, true, false, true]);
});

test('what follows from a doubtful fact is doubtful', () => {
  const synonyms = synonymsWith([C, Op.IAdd, A, B]);
  synonyms.add(datum(B), datum(E), false);
  synonyms.addEquation(D, Op.ISub, [C, E]);
  expect([synonyms.areSynonymous(datum(D), datum(A)), synonyms.areCertainlyEqual(D, A)]).toEqual([true, false]);
});

test('facts that make no sense are not taken', () => {
  const synonyms = synonymsWith();
  expect(synonyms.add(datum(A), datum(LONG))).toBe(false);
  expect(synonyms.add(datum(A), datum(LONG, [12]))).toBe(false);
  expect(synonyms.add(datum(A), datum(99))).toBe(false);
  expect(synonyms.addEquation(A, Op.IAdd, [B])).toBe(false);
  expect(synonyms.ids).toEqual([]);
});

test('the journal takes facts back', () => {
  const { module, facts } = contextOf(given);
  const { synonyms } = facts;
  synonyms.add(datum(A), datum(B));
  module.journal.trial(() => {
    synonyms.add(datum(B), datum(LONG, [3]));
    synonyms.addEquation(C, Op.SNegate, [A]);
    expect([synonyms.mentions(LONG), synonyms.hasAny(LONG)]).toEqual([true, false]);
  });
  expect(synonyms.mentions(LONG)).toBe(false);
  expect(synonyms.dataEqualTo(datum(A))).toHaveLength(2);
  synonyms.addEquation(D, Op.SNegate, [C]);
  expect(synonyms.idsEqualTo(D)).toEqual([D]);
});
