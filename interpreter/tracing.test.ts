import { expect, test } from 'vitest';
import { compileGlsl } from '../test-support/drivers.ts';
import { prepare, ready } from '../test-support/running.ts';
import { traceValues } from './tracing.ts';

const HEAD = `#extension GL_EXT_shader_explicit_arithmetic_types : require
  layout(binding = 0) buffer B { int n; };`;
const wordsOf = (source) => compileGlsl('a.comp', `${HEAD} ${source}`).words;
const { inputs } = ready(
  prepare(wordsOf('void main() {}'), { workgroups: [2, 1, 1], buffers: [{ binding: 0, data: [{ i32: [-2] }] }] }),
);
const valuesOf = (source) => traceValues(wordsOf(source), inputs).entries.map(({ value }) => value);

test('values are the words of their constants', () => {
  const values = valuesOf(`void main() {
    int16_t a = int16_t(n); uint8_t b = uint8_t(n); int64_t c = int64_t(n) << 60; bool d = n < 0;
    float16_t e = float16_t(n); double f = double(n); mat2 g = mat2(float(n)); int u; int v = u + 1; }`);
  const two = 0xc0000000;
  for (const value of [[[0xfffffffe]], [[0xfe]], [[0, 0xe0000000]], [[1]], [[0xc000]], [[0, two]], undefined])
    expect(values).toContainEqual(value);
  expect(values).toContainEqual([[two], [0], [0], [two]]);
});

test('a parameter is traced, in each invocation', () => {
  const { entries, isCut } = traceValues(wordsOf('void f(const int p) {} void main() { f(7); }'), inputs);
  expect(entries.map(({ invocation, value }) => [invocation, value])).toEqual([
    [0, [[7]]],
    [1, [[7]]],
  ]);
  expect(isCut).toBe(false);
});

test('a trace ends at undefined behaviour, and is cut in a loop with no end', () => {
  expect(valuesOf('void main() { int a = 1 / (n + 2); }')).toEqual([[[0xfffffffe]], [[0]]]);
  const { entries, isCut } = traceValues(wordsOf('void main() { while (n < 0) {} }'), inputs);
  expect([entries.length, isCut]).toEqual([20_000, true]);
});
