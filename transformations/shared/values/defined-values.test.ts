import { expect, test } from 'vitest';
import { contextOf } from '../../../test-support/fixture.ts';
import { linesOf, sketch } from '../../../test-support/sketch.ts';
import { isSurelyDefined } from './defined-values.ts';

const isDefined = (lines: string) => isSurelyDefined(contextOf(sketch(linesOf(lines))).module, 11);
const loaded = (between: string, initialiser = '%int_1') =>
  `%5 = OpVariable %Function_int Function ${initialiser}; ${between}; %11 = OpLoad %int %5`;
const copies = (count: number) =>
  Array.from({ length: count }, (_, at) => `%${101 + at} = OpCopyObject %int %${100 + at}`).join(';');

test.each([
  '%11 = OpShiftLeftLogical %int %spec %int_7',
  '%11 = OpVectorShuffle %int2 %null_int2 %null_int2 0 3',
  '%11 = OpLoad %int %var_Input_int',
  loaded('OpName %5 "a"; %6 = OpCopyObject %Function_int %5; OpStore %6 %int_2; OpCopyMemory %var_Private_int %5'),
  loaded('OpStore %5 %int_2', ''),
])('surely defined: %s', (lines) => expect(isDefined(lines)).toBe(true));

test.each([
  '%12 = OpCopyObject %int %int_1',
  '%11 = OpIAdd %int %int_1 %undef_int',
  '%11 = OpUndef %int',
  '%11 = OpFunctionParameter %int',
  '%11 = OpSpecConstantOp %int SDiv %int_1 %spec',
  '%11 = OpConstantComposite %int2 %int_1 %undef_int',
  '%11 = OpSpecConstantComposite %int2 %int_1 %undef_int',
  '%11 = OpShiftLeftLogical %int %int_1 %spec',
  '%11 = OpShiftLeftLogical %int %int_1 %int_32',
  '%11 = OpShiftLeftLogical %int %undef_int %int_1',
  '%11 = OpFRem %float %float_1 %float_0',
  '%11 = OpVectorShuffle %int2 %null_int2 %null_int2 0 0xffffffff',
  '%11 = OpFunctionCall %int %gives_int',
  '%11 = OpSDiv %int %int_1 %spec',
  '%11 = OpLoad %int %var_Workgroup_int',
  'OpCapability VariablePointers; %11 = OpLoad %int %null_Workgroup_int',
  '%5 = OpFunctionParameter %Function_int; OpStore %5 %int_1; %11 = OpLoad %int %5',
  `${loaded('', '')}; OpStore %5 %int_1`,
  loaded('%6 = OpLoad %int %5', ''),
  loaded('', '%6; %6 = OpSpecConstantOp %int SDiv %int_1 %spec'),
  loaded('OpStore %5 %undef_int'),
  loaded('OpCopyMemory %5 %var_Private_int'),
  loaded('%6 = OpFunctionCall %void %takes_Function_int %5'),
  loaded('%6 = OpCopyObject %Function_int %5; OpStore %6 %undef_int'),
])('not surely defined: %s', (lines) => expect(isDefined(lines)).toBe(false));

test('a long proof is given up', () => {
  const chain = (count: number) =>
    `%100 = OpCopyObject %int %int_1; ${copies(count)}; %11 = OpCopyObject %int %${100 + count}`;
  expect([isDefined(chain(40)), isDefined(chain(60))]).toEqual([true, false]);
});
