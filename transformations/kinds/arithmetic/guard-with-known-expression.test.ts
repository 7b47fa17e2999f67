import { test } from 'vitest';
import { Op } from '../../../spirv/enums.generated.ts';
import { at, expectRefusal, expectRewrite, fixture, useAt } from '../../../test-support/fixture.ts';
import { testGuards } from '../../../test-support/guard-tables.ts';
import { testLaws } from '../../../test-support/laws.ts';
import { guardWithKnownExpression } from './guard-with-known-expression.ts';

const given = fixture({
  globals: `
      %5 = OpConstant %int 5
    + %51 = OpSpecConstant %int -2147483648
    + %53 = OpConstant %int -1073741824`,
  body: `
    %10 = OpLabel
  + %54 = OpSDiv %int %51 %int_2
  + %56 = OpIEqual %bool %54 %53
  + %58 = OpBitwiseXor %int %5 %int_1
  + %59 = OpSelect %int %56 %5 %58
  - %11 = OpCopyObject %int %5
  + %11 = OpCopyObject %int %59
          OpReturn`,
});
const leaf = (type, value, operation = 'Constant') => ({ operation, type, operand: [], word: [value >>> 0, 0] });
const node = (operation, type, ...operand) => ({ operation, type, operand, word: [] });
const lowest = leaf('i32', 1 << 31, 'SpecConstant');
const message = {
  idUseDescriptor: useAt(5, at(11, Op.CopyObject), 0),
  lanes: 1,
  node: [lowest, leaf('i32', 2), node('SDiv', 'i32', 0, 1)],
  freshIds: [50, 51, 52, 54, 53, 55, 56, 57, 58, 59],
};

test('the value is kept only if the quotient is right', () => expectRewrite(guardWithKnownExpression, message, given));

test.each([
  ['no nodes', []],
  ['an operand that comes later', [lowest, node('IAdd', 'i32', 0, 1)]],
  ['the wrong types', [lowest, leaf('f32', 4), node('IAdd', 'i32', 0, 1)]],
  ['a quotient that overflows', [lowest, leaf('i32', -1), node('SDiv', 'i32', 0, 1)]],
  ['a negative remainder', [lowest, leaf('i32', 3), node('SRem', 'i32', 0, 1)]],
  ['an oversized shift', [lowest, leaf('i32', 32), node('ShiftLeftLogical', 'i32', 0, 1)]],
  ['a float quotient that is not rounded', [leaf('f32', 24), leaf('f32', 12), node('FDiv', 'f32', 0, 1)]],
  ['a float that is too long to be exact', [leaf('f32', 1), node('FMul', 'f32', 0, 0)]],
])('refuses %s', (_, nodes) =>
  expectRefusal(guardWithKnownExpression, { ...message, node: nodes }, given, 'expression-has-no-value'),
);

const FRESH = Array.from({ length: 40 }, (_, at) => 50 + at);

testGuards(guardWithKnownExpression, {
  given: '%5 = OpConstant %uint 5; %11 = OpCopyObject %uint %5',
  message: { ...message, node: [leaf('u32', 2)], freshIds: FRESH },
  refusals: {
    'no-such-use': ['%11 = OpSNegate %uint %5'],
    'not-plain-data': [
      'stage Kernel; OpCapability Vector16; %6 = OpTypeVector %uint 8; %5 = OpUndef %6; %11 = OpCopyObject %6 %5',
    ],
    'not-a-scalar-or-vector': ['%5 = OpConstantNull %pair; %11 = OpCopyObject %pair %5'],
    'expression-has-no-value': [['stage Kernel', { node: [leaf('i32', 2)] }]],
    'capability-not-allowed': [
      ['version 1.0; target opengl4.5', { node: [leaf('u64', 2)] }],
      ['stage Kernel', { node: [leaf('u64', 2)] }],
    ],
    'no-bit-field-instructions': [['stage Kernel', { node: [leaf('u32', 2), node('BitCount', 'u32', 0)] }]],
    'no-glsl-instructions': [['stage Kernel', { node: [leaf('u32', 2), node('UMin', 'u32', 0, 0)] }]],
  },
});

testLaws(guardWithKnownExpression);
