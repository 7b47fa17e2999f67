import { expect, test } from 'vitest';
import { compileGlsl } from '../../test-support/drivers.ts';
import { prepare, ready, runGlsl, stableNumbers } from '../../test-support/running.ts';

const wordsFor = (body, { size = 2, qualifier = '' } = {}) =>
  compileGlsl(
    'order.comp',
    `#extension GL_KHR_memory_scope_semantics : require
    layout(local_size_x = ${size}) in;
    layout(binding = 0) ${qualifier} buffer Out { int count, sum, slots[2]; };
    shared int cells[2];
    void main() { int i = int(gl_GlobalInvocationID.x); ${body} }`,
  ).words;
const inputs = (groups = 1) => ({
  workgroups: [groups, 1, 1],
  buffers: [{ binding: 0, data: [{ i32: [0, 0, 0, 0] }] }],
});
const outcome = (answer) => (answer.kind === 'ready' ? stableNumbers(answer) : answer.message.split(':')[0]);
const RACE = 'a data race';

test.each([
  ['barrier();', RACE],
  ['memoryBarrierBuffer();', RACE],
  ['barrier(); memoryBarrierBuffer();', RACE],
  ['memoryBarrierBuffer(); barrier();', [0, 6, 5, 6]],
  [
    'controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);',
    [0, 6, 5, 6],
  ],
])('a barrier orders only the memory that it names: %s', (barrier, expected) => {
  expect(outcome(prepare(wordsFor(`slots[i] = 5 + i; ${barrier} if (i == 0) sum = slots[1];`), inputs()))).toEqual(
    expected,
  );
});

test.each([
  ['coherent', 'memoryBarrierBuffer();', [2, 11, 5, 6]],
  ['coherent', 'groupMemoryBarrier();', RACE],
  ['coherent', '', RACE],
  ['', 'memoryBarrierBuffer();', RACE],
])('the last workgroup reads what the others wrote to a %j buffer, with %j', (qualifier, fence, expected) => {
  const body = `slots[i] = 5 + i; ${fence} if (atomicAdd(count, 1) == 1) { ${fence} sum = slots[0] + slots[1]; }`;
  expect(outcome(prepare(wordsFor(body, { size: 1, qualifier }), inputs(2)))).toEqual(expected);
});

test('atomics race where neither is in the scope of the other', () => {
  const body = 'atomicAdd(count, 1, gl_ScopeWorkgroup, 0, 0);';
  expect([1, 2].map((groups) => outcome(prepare(wordsFor(body), inputs(groups))))).toEqual([[2, 0, 0, 0], RACE]);
});

test.each([
  ['out of bounds', 'int early = slots[i + 2];'],
  ['after a write that it races with', 'cells[i] = 1; int early = cells[0];'],
  ['before a write that it races with', 'cells[i] = 0; barrier(); int early = cells[1]; if (i == 1) cells[1] = 1;'],
])('a compiler may speculate a load %s, and may not use it', (_, load) => {
  const oracle = ready(prepare(wordsFor('slots[i] = 1;'), inputs()));
  const [unused, used] = ['1', '1 + early - early'].map((value) => wordsFor(`${load} slots[i] = ${value};`));
  const kinds = [
    oracle.compare(unused, 'compiled'),
    oracle.compare(unused, 'variant'),
    oracle.compare(used, 'compiled'),
  ];
  expect(kinds.map(({ kind }) => kind)).toEqual(['same', 'undefined-behaviour', 'undefined-behaviour']);
});

test('a vertex shader may run more than once, so only what does not count its runs is compared', () => {
  const oracle = runGlsl(
    'count.vert',
    `layout(binding = 0) buffer Out { int count, most, own[2]; };
    void main() { atomicAdd(count, 1); atomicMax(most, gl_VertexIndex + 7); own[gl_VertexIndex] += 1; }`,
    { vertexCount: 2, buffers: inputs().buffers },
  );
  expect(stableNumbers(oracle)).toEqual([8]);
});
