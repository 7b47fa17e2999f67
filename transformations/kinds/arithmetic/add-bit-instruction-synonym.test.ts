import { expect, test } from 'vitest';
import { expectRefusal, expectRewrite, fixture } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { addBitInstructionSynonym } from './add-bit-instruction-synonym.ts';

const bits = Array.from({ length: 32 }, (_, bit) => bit);
const freshIds = Array.from({ length: 95 }, (_, at) => 100 + at);
const offset = (bit) => (bit < 2 ? `%uint_${bit}` : `%offset_${bit}`);
const body = `
    %10 = OpLabel
  ${bits.map((bit) => `+ %${100 + 2 * bit} = OpBitFieldUExtract %int %int_2 ${offset(bit)} %uint_1\n+ %${101 + 2 * bit} = OpNot %int %${100 + 2 * bit}`).join('\n')}
  ${bits
    .slice(1)
    .map(
      (bit) =>
        `+ %${163 + bit} = OpBitFieldInsert %int %${bit > 1 ? 162 + bit : 101} %${101 + 2 * bit} ${offset(bit)} %uint_1`,
    )
    .join('\n')}
    %11 = OpNot %int %int_2
    %12 = OpBitwiseOr %int %11 %uint_1
          OpReturn`;
const given = fixture({
  globals: bits
    .slice(2)
    .map((bit) => `${offset(bit)} = OpConstant %uint ${bit}`)
    .join('\n'),
  body,
});
const message = { instructionResultId: 11, freshIds };

test('a complement is rebuilt bit by bit', () => {
  expect(expectRewrite(addBitInstructionSynonym, message, given).facts.synonyms.areCertainlyEqual(194, 11)).toBe(true);
});

test('every offset must be declared', () =>
  expectRefusal(addBitInstructionSynonym, message, fixture({ body }), 'constant-not-declared'));

test.each([
  ['not-a-scalar-bitwise-operation', { instructionResultId: 12 }],
  ['wrong-id-count', { freshIds: freshIds.slice(1) }],
  ['id-in-use', { freshIds: freshIds.with(0, 101) }],
])('refuses: %s', (reason, change) =>
  expectRefusal(addBitInstructionSynonym, { ...message, ...change }, given, reason),
);

const offsets = (count: number) => Array.from({ length: count }, (_, bit) => `%uint_${bit}`).join(';');

testGuards(addBitInstructionSynonym, {
  given: `${offsets(64)}; %11 = OpNot %uint %uint_2`,
  message,
  refusals: {
    'not-a-scalar-bitwise-operation': [
      { instructionResultId: 77 },
      '%11 = OpSNegate %uint %uint_2',
      '%11 = OpNot %int2 %null_int2',
    ],
    'no-bit-field-instructions': ['stage Kernel'],
    'wrong-id-count': [{ freshIds: [...freshIds, 300] }],
  },
  hazards: {
    'vulkan-wants-32-bit-fields': [
      ['%11 = OpNot %long %long_2', { freshIds: Array.from({ length: 191 }, (_, at) => 100 + at) }],
    ],
  },
});

testLaws(addBitInstructionSynonym);
