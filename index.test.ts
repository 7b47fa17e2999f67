import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { randomFor } from './fuzz/random.ts';
import {
  assertEquivalent,
  execute,
  InputError,
  openShader,
  programs,
  reduce,
  replayVariant,
  variantsOf,
} from './index.ts';
import { wordsOf } from './spirv/binary.ts';
import { disassemble } from './spirv/text/disassemble.ts';
import { spvmorph } from './test-support/cli.ts';
import { dataFolder } from './test-support/samples.ts';
import { assembleText, validate } from './test-support/spirv-tools.ts';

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

const scramble = join(dataFolder, 'replay-cases', 'seeds', 'bit-scramble.spv');

/** It gets one operation wrong, but only in a module that has a constant condition. */
async function compile(binary: Uint8Array): Promise<Uint32Array> {
  const text = disassemble(wordsOf(binary), { rawIds: true });
  return assembleText(/OpConstant(True|False)/.test(text) ? text.replaceAll('OpBitwiseXor', 'OpBitwiseOr') : text);
}

test('an async compiler that miscompiles is found, and the case shrinks', async () => {
  const property = fc.asyncProperty(variantsOf(scramble), async (variant) => {
    assertEquivalent(variant, await compile(variant.binary));
  });
  const { counterexample, errorInstance } = await fc.check(property, { seed: 1 });
  expect(counterexample[0].kinds.length).toBeLessThan(3);
  expect(String(errorInstance)).toMatch(/does not compute what its input does: .*\d/);
});

test('assertEquivalent says whether it compared, and names invalid output', () => {
  const [variant] = fc.sample(variantsOf(scramble), { seed: 1, numRuns: 1 });
  expect(assertEquivalent(variant, variant.seed)).toBe(true);
  expect(() => assertEquivalent(variant, variant.binary.subarray(0, 400))).toThrow(/is invalid/);
  const [kernel] = fc.sample(
    variantsOf(join(dataFolder, 'tricky-inputs', 'kernel-constant-sampler.opencl1.2.spvasm')),
    { seed: 1, numRuns: 1 },
  );
  expect([kernel.inputs, assertEquivalent(kernel, kernel.binary)]).toEqual([undefined, false]);
});

test('naming a kind that needs pinned inputs gives steps, which hold on the inputs of the variant', () => {
  const variants = fc.sample(variantsOf(shader, { only: ['prune_unexecuted_instruction'] }), { seed: 1, numRuns: 5 });
  expect(variants.flatMap(({ kinds }) => kinds)).toContain('prune_unexecuted_instruction');
  for (const { binary, inputs, transformations } of variants) {
    expect(execute(binary, inputs)).toEqual(execute(shader));
    expect(replayVariant(shader, transformations).binary).toEqual(binary);
  }
  const { results } = JSON.parse(spvmorph('.', ['run', shader, '--json']).stdout);
  expect(execute(shader)).toEqual(results[0].outputs);
});

test('one message at a time is tested and applied', () => {
  const opened = openShader(shader);
  const message = { addTypeFloat: { freshId: 5000, width: 32 } };
  const fresh = { addTypeStruct: { freshId: 5000 } };
  expect([opened.isApplicable(message), opened.isApplicable(fresh), opened.isApplicable({ teleport: {} })]).toEqual([
    false,
    true,
    false,
  ]);
  opened.apply(fresh);
  expect(() => opened.apply(fresh)).toThrow(/add_type_struct does not apply: id-in-use/);
  expect(() => opened.isApplicable({ splitBlock: { freshld: 1 } })).toThrow(InputError);
  expect(replayVariant(shader, opened.transformations)).toMatchObject({
    binary: opened.binary,
    kinds: ['add_type_struct'],
  });
});

test('reduce gives a smaller module for which the test holds', async () => {
  const hasXor = async (binary) => disassemble(wordsOf(binary)).includes('OpBitwiseXor');
  const smallest = await reduce(scramble, hasXor);
  expect([await hasXor(smallest), smallest.length < 300]).toEqual([true, true]);
  await expect(reduce(scramble, () => false)).rejects.toThrow(InputError);
});

test('a count that makes no sense is an InputError', async () => {
  await expect(reduce(shader, () => true, { jobs: 0 })).rejects.toThrow(/jobs must be at least 1, not 0/);
  expect(() => variantsOf(shader, { length: Number.NaN })).toThrow(/length must be at least 0, not NaN/);
});

test('every choice of a variant is drawn from fast-check', () => {
  const random = randomFor(1);
  const draws = vi.spyOn(random, 'nextInt');
  const { kinds } = variantsOf(shader, { length: 50 }).generate(random, undefined).value;
  expect(draws.mock.calls.length).toBeGreaterThan(2 * kinds.length);
});

test('a program that a compiler gets wrong shrinks to a few instructions, which are valid and well defined', () => {
  const compile = (binary) => assembleText(disassemble(wordsOf(binary)).replaceAll('OpBitwiseXor', 'OpBitwiseOr'));
  const tried = [];
  const property = fc.property(programs({ stage: 'compute', targetEnv: 'vulkan1.1' }), (program) => {
    tried.push(program);
    assertEquivalent(program, compile(program.binary));
  });
  const [smallest] = fc.check(property, { seed: 2 }).counterexample;
  expect(() => assertEquivalent(smallest, compile(smallest.binary))).toThrow(/is -?\d+, not -?\d+/);
  const [, code] = String(smallest).split('OpLabel');
  expect(code).toContain('OpBitwiseXor');
  expect(code.trim().split('\n').length).toBeLessThan(12);
  for (const { binary, inputs } of tried) {
    expect(validate(wordsOf(binary), { targetEnv: 'vulkan1.1' })).toBeUndefined();
    expect(execute(binary, inputs)).not.toMatch(/\s\?/);
  }
});

test('a program is its own seed, and bad options for programs are an InputError', () => {
  const [program] = fc.sample(programs(), { seed: 1, numRuns: 1 });
  expect([program.kinds, program.seed, assertEquivalent(program, program.binary)]).toEqual([[], program.binary, true]);
  expect(() => programs({ targetEnv: 'opencl1.2' })).toThrow(InputError);
});
