import { expect, test } from 'vitest';
import { hashOf } from '../case/digest.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { entryFromJson } from '../proto/json-codec.ts';
import { Op } from '../spirv/enums.generated.ts';
import { partedHandlesIn } from '../spirv/placement.ts';
import { readModule } from '../spirv/read-module.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { assembleText, validate } from '../test-support/spirv-tools.ts';
import { replay } from './replayer.ts';
import { planShrinking, shrink } from './shrink.ts';

const count = (words, opcode) => readModule(words).withOpcode(opcode).length;

/** A variant, and a bug that needs two more selections than the seed has. */
function planted(index: number) {
  const seed = corpusSamples()[index * 7];
  const only = ['add_dead_block', 'split_block', 'add_synonym', 'replace_id_with_synonym', 'load', 'inline_function'];
  const { steps } = generate(seed, randomFor(5, index), { length: 150, only, donors: corpusDonors() });
  return {
    seed,
    steps,
    hasBug: (words) => count(words, Op.SelectionMerge) >= count(seed.words, Op.SelectionMerge) + 2,
  };
}

test.each([0, 1, 2, 3, 4])(
  'case %i ends where no single step can be removed, by valid and distinct candidates',
  async (index) => {
    const { seed, steps, hasBug } = planted(index);
    const seen = [];
    const result = await shrink(seed, steps, async ({ words }) => {
      seen.push(hashOf(words));
      expect(validate(words, seed.validation)).toBeUndefined();
      return hasBug(words);
    });
    expect(result).toMatchObject({ outcome: 'complete', calls: seen.length, flaky: false });
    expect(new Set(seen).size).toBe(seen.length);
    expect(replay(seed, result.steps)).toMatchObject({ words: result.words, skipped: [], hazards: [] });
    expect(hasBug(result.words)).toBe(true);
    for (const at of result.steps.keys()) expect(hasBug(replay(seed, result.steps.toSpliced(at, 1)).words)).toBe(false);
  },
);

test.each([undefined, 7])('the result does not depend on the jobs, with a limit of %s calls', async (maxCalls) => {
  const { seed, steps, hasBug } = planted(1);
  const slow = ({ words }) => new Promise((resolve) => setTimeout(() => resolve(hasBug(words)), words.length % 5));
  const results = await Promise.all([1, 2, 5].map((jobs) => shrink(seed, steps, slow, { jobs, maxCalls })));
  for (const { words, outcome } of results)
    expect({ words, outcome }).toEqual({ words: results[0].words, outcome: maxCalls ? 'out-of-calls' : 'complete' });
});

test('a boring input and an interesting seed each take at once', async () => {
  const { seed, steps } = planted(0);
  expect(await shrink(seed, steps, async () => false)).toMatchObject({ outcome: 'not-interesting', calls: 1 });
  expect(await shrink(seed, steps, async () => true)).toMatchObject({ outcome: 'complete', calls: 2, steps: [] });
});

test('retries see through a test that misses every other time, and say that it is flaky', async () => {
  const { seed, steps, hasBug } = planted(2);
  let hits = 0;
  const flaky = await shrink(seed, steps, async ({ words }) => hasBug(words) && hits++ % 2 === 1, { retries: 2 });
  const steady = await shrink(seed, steps, async ({ words }) => hasBug(words));
  expect(flaky).toMatchObject({ flaky: true, words: steady.words });
});

test('no candidate parts more images from their uses than the input does', async () => {
  const words = assembleText(`OpCapability Shader
    OpCapability ImageQuery
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %1 "main" %8
    OpExecutionMode %1 LocalSize 1 1 1
    %2 = OpTypeVoid
    %3 = OpTypeFunction %2
    %4 = OpTypeInt 32 0
    %5 = OpTypeVector %4 2
    %6 = OpTypeImage %4 2D 0 0 0 2 R32ui
    %7 = OpTypePointer UniformConstant %6
    %8 = OpVariable %7 UniformConstant
    %1 = OpFunction %2 None %3
    %9 = OpLabel
    %10 = OpLoad %6 %8
    %11 = OpImageQuerySize %5 %10
    OpReturn
    OpFunctionEnd`);
  const seed = { words, facts: [], validation: {} };
  const splitBefore = (targetInstructionOpcode, freshId) =>
    entryFromJson({
      splitBlock: { instructionToSplitBefore: { baseInstructionResultId: 11, targetInstructionOpcode }, freshId },
    });
  const [parting, harmless] = [splitBefore(Op.ImageQuerySize, 20), splitBefore(Op.Return, 21)];
  const mended = [parting, entryFromJson({ mergeBlocks: { blockId: 20 } }), harmless];
  const partedIn = (candidate) => partedHandlesIn(readModule(candidate.words));
  const seen = new Set();
  const hasBranch = async (candidate) => {
    seen.add(partedIn(candidate));
    return count(candidate.words, Op.Branch) > 0;
  };
  expect((await shrink(seed, mended, hasBranch)).steps).toEqual([harmless]);
  for (const { candidate } of planShrinking(seed, mended).search()) seen.add(partedIn(candidate));
  expect([...seen]).toEqual([0]);
  // What came parted, as in spirv-fuzz's files, may stay so.
  expect((await shrink(seed, [parting, harmless], async (one) => partedIn(one) > 0)).steps).toEqual([parting]);
});
