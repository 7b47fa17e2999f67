import { expect, test } from 'vitest';
import { runGlsl, stableNumbers } from '../../test-support/running.ts';
import { narrowerInputs, plainerInputs } from './narrowing.ts';

const narrower = (fields) => narrowerInputs(JSON.stringify(fields)).map((text) => JSON.parse(text));

test('extents are halved, smallest first', () => {
  expect(narrower({ workgroups: [3, 2, 1] }).map(({ workgroups }) => `${workgroups}`)).toEqual([
    '1,1,1',
    '2,1,1',
    '2,2,1',
  ]);
  expect(narrower({ framebuffer: [6, 4] }).map(({ framebuffer }) => `${framebuffer}`)).toEqual(['2,2', '4,2', '4,4']);
  expect(narrower({ vertexCount: 2, attributes: [{ values: [[5], [6]] }] })).toEqual([
    { vertexCount: 1, attributes: [{ values: [[5]] }] },
  ]);
  expect(narrower({ workgroups: [1, 1, 1] })).toEqual([]);
});

test('plainer inputs are complete, and come to an end', () => {
  const source = `layout(binding = 0) buffer B { int n[]; }; layout(push_constant) uniform P { int p; };
    void main() { n[0] += p; }`;
  const start = runGlsl('a.comp', source, {
    workgroups: [1, 1, 1],
    buffers: [{ binding: 0, size: 16, data: [{ i32: [1, 2, 3, 4] }] }],
    pushConstants: { data: [{ i32: [10] }] },
  }).inputsJson();
  expect(plainerInputs(start).map((text) => stableNumbers(runGlsl('a.comp', source, JSON.parse(text))))).toEqual([
    [11, 2],
    [10, 0, 0, 0],
    [11, 2, 0, 0],
    [1, 2, 3, 4],
  ]);
  let last = start;
  for (let round = 0; round < 4; round++) [last] = plainerInputs(last);
  expect(plainerInputs(last)).toEqual([]);
});
