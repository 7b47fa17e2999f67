import { expect, test } from 'vitest';
import { evaluateExpression } from './expression.ts';

/** `IAdd i32 of i32:1 u32:2; Not i32` is an operation on two leaves, and one on its result. Floats count in quarters. */
function nodesOf(text: string) {
  const nodes = [];
  for (const step of text.split('; ')) {
    const [operation, type, , ...leaves] = step.split(' ');
    const first = Math.max(0, nodes.length - 1);
    for (const [type, value] of leaves.map((leaf) => leaf.split(':')))
      nodes.push({ operation: 'Constant', type, operand: [], word: [Number(value ?? 4) >>> 0] });
    nodes.push({ operation, type, operand: [...nodes.keys()].slice(first), word: [] });
  }
  return nodes;
}

test.each(['IAdd i32 of i32 u32', 'FDiv f32 of f32 f32; FNegate f32; Round f32', 'Select f32 of bool f32 f32'])(
  '%s has a value',
  (text) => expect(evaluateExpression(nodesOf(text), 1)).toBeDefined(),
);

test.each([
  // Not an expression.
  'Constant i7',
  'Load i32 of i32',
  'Not i32 of i32 i32',
  // Ill-typed.
  'UDiv i32 of i32 i32',
  'UConvert i32 of u16',
  'ConvertFToU i32 of f32',
  'Not bool of bool',
  'Not i32 of i16',
  'Not i32 of f32',
  'Bitcast i32 of i32',
  'UDiv u32 of u32 i32',
  'UDiv bool of bool:1 bool:1',
  'BitCount u16 of u16',
  'BitCount u32 of i32',
  'ShiftLeftLogical f32 of f32 u32',
  'ShiftLeftLogical u32 of u16 u32',
  'ShiftLeftLogical u32 of u32 bool',
  'IEqual u32 of u32 u32',
  'IEqual bool of bool bool',
  'IEqual bool of u32 u16',
  'FOrdEqual u32 of f32 f32',
  'FOrdEqual bool of u32 u32',
  'FOrdEqual bool of f32 f64',
  'LogicalNot u32 of u32',
  'LogicalNot bool of u32',
  'FAbs f32 of f64',
  'Step u32 of u32 u32',
  'Select u32 of u32 u32 u32',
  'Select u32 of bool i32 u32',
  'Select u32 of bool u32 i32',
  'SConvert bool of i16',
  'SConvert i32 of f16',
  'SConvert i32 of u32',
  'ConvertSToF i32 of i32',
  'ConvertSToF f32 of f32',
  'ConvertFToS f32 of f32',
  'ConvertFToS i32 of bool',
  'FConvert i32 of f64',
  'FConvert f32 of f32',
  // Undefined.
  'SDiv i32 of i32 i32:0',
  'UDiv u32 of u32 u32:0',
  'UMod u32 of u32 u32:0',
  'SMod i32 of i32 i32:-1',
  'SClamp i32 of i32 i32:2 i32:1',
  'ConvertFToS i8 of f32:800',
  'ConvertFToU u8 of f32:1024',
  'ConvertFToU u8 of f32:-4',
  'Sqrt f32 of f32:0; Round f32',
  'Round f32 of f32:2',
  // Open to rounding.
  'FAbs f32 of f32:2000',
  'FAbs f16 of f16:1',
  'FAbs f16 of f16:400',
  'FDiv f32 of f32 f32; Floor f32; Round f32',
  'FDiv f32 of f32 f32; FNegate f32',
  'FDiv f16 of f16 f16; Round f16',
  'FMul f16 of f16 f16:0',
])('%s has none', (text) => expect(evaluateExpression(nodesOf(text), 1)).toBeUndefined());

test.each([
  [33, 1],
  [1, 0],
  [1, 5],
])('%i nodes of %i lanes have none', (count, lanes) =>
  expect(evaluateExpression(nodesOf(Array(count).fill('Constant u32').join('; ')), lanes)).toBeUndefined(),
);

test('an operand comes before its use', () =>
  expect(evaluateExpression([{ operation: 'Constant', type: 'u32', operand: [0], word: [] }], 1)).toBeUndefined());
