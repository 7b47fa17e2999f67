import { expect, test } from 'vitest';
import { contextOf } from '../../../test-support/fixture.ts';
import { linesOf, sketch } from '../../../test-support/sketch.ts';
import { constantWords } from './constant-values.ts';

const wordsOf = (lines: string) => constantWords(contextOf(sketch(linesOf(lines))).module, 11);
const folding = (operation: string) => `%11 = OpSpecConstantOp ${operation}`;

test.each([
  [folding('%int SDiv %int_minus7 %int_2'), [-3 >>> 0]],
  [folding('%int SRem %int_7 %int_2'), [1]],
  [folding('%int2 CompositeInsert %int_2 %5 0; %5 = OpConstantComposite %int2 %undef_int %int_1'), [2, 1]],
  [folding('%float QuantizeToF16 %float_1'), [0x3f800000]],
])('%s has a value', (lines, words) => expect(wordsOf(lines)).toEqual(words));

test.each([
  '%11 = OpSpecConstant %int 1; OpDecorate %11 SpecId 1',
  '%11 = OpConstantNull %array100_int',
  '%11 = OpConstantComposite %int2 %int_1 %undef_int',
  '%11 = OpSpecConstantComposite %int2 %int_1 %spec',
  '%11 = OpCopyObject %int %int_1',
  ...[
    '%int IAdd %int_1 %spec',
    '%int2 CompositeInsert %spec %null_int2 0',
    '%int IAdd %int_1 %undef_int',
    '%long IAdd %long_1 %long_1',
    '%uint UDiv %uint_1 %uint_0',
    '%uint UMod %uint_1 %uint_0',
    '%int SDiv %int_1 %int_0',
    '%int SDiv %int_minus2147483648 %int_minus1',
    '%int SRem %int_minus1 %int_2',
    '%int SMod %int_1 %int_minus2',
    '%int ShiftLeftLogical %int_1 %int_32',
    '%int ShiftRightLogical %int_1 %int_32',
    '%int ShiftRightArithmetic %int_1 %int_32',
    '%int2 VectorShuffle %null_int2 %null_int2 0 0xffffffff',
    '%float QuantizeToF16 %float_2049',
    '%float QuantizeToF16 %float_65536',
    '%float QuantizeToF16 %5; %5 = OpConstant %float 0x1p-15',
  ].map(folding),
])('%s has no known value', (lines) => expect(wordsOf(lines)).toBeUndefined());

test('a tree of shared parts is given up', () => {
  const sums = Array.from({ length: 9 }, (_, at) => `%${11 + at} = OpSpecConstantOp %int IAdd %${12 + at} %${12 + at}`);
  expect(wordsOf(`${sums.join(';')}; %20 = OpConstant %int 1`)).toBeUndefined();
});
