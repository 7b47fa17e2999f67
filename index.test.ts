import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError, replayVariant, variantsOf } from './index.ts';
import { dataFolder } from './test-support/samples.ts';

const shader = join(dataFolder, 'replay-cases', 'seeds', 'branch-ladder.spv');

test('a property over variants generates, fails and shrinks', () => {
  const property = fc.property(variantsOf(shader), ({ kinds }) => !kinds.includes('split_block'));
  const { failed, counterexample } = fc.check(property, { seed: 3 });
  expect(failed).toBe(true);
  expect(counterexample[0].kinds.at(-1)).toBe('split_block');
  expect(counterexample[0].kinds.length).toBeLessThan(6);
  expect(() => fc.assert(property, { seed: 3 })).toThrow(/variant of \d+ steps?\n[\s\S]*split_block/);
});

test('the path that fast-check prints leads to the same counterexample', () => {
  const property = fc.property(variantsOf(shader), ({ binary }) => binary.length < readFileSync(shader).length + 200);
  const first = fc.check(property, { seed: 4 });
  const again = fc.check(property, { seed: 4, path: first.counterexamplePath, endOnFailure: true });
  expect(again.counterexample[0].binary).toEqual(first.counterexample[0].binary);
});

test('the same seed gives the same bytes, which the sequence replays to', () => {
  const draw = () => fc.sample(variantsOf(readFileSync(shader), { length: 60 }), { seed: 9, numRuns: 3 });
  const variants = draw();
  expect(draw().map(({ binary }) => binary)).toEqual(variants.map(({ binary }) => binary));
  expect(new Set(variants.map(({ binary }) => binary.join())).size).toBe(3);
  for (const { binary, transformations } of variants)
    expect(replayVariant(shader, transformations).binary).toEqual(binary);
});

test('bad input is an InputError', () => {
  expect(() => variantsOf(Uint8Array.of(1, 2, 3, 4))).toThrow(InputError);
  expect(() => variantsOf(shader, { only: ['teleport'] })).toThrow(/no transformation "teleport"/);
  expect(() => variantsOf(shader, { only: ['wrap_op_kill'], portable: true })).toThrow(/spirv-fuzz/);
});
