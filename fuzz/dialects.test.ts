import { expect, test } from 'vitest';
import { Drawing } from '../campaign/worker/drawing.ts';
import { packSeed } from '../case/packing.ts';
import { bareCaseOf } from '../case/reference.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { readModule } from '../spirv/read-module.ts';
import { parseTarget } from '../targets/spec.ts';
import { namesIn } from '../test-support/programs.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { isInDialect, straysIn } from './dialects.ts';
import { randomFor } from './random.ts';
import { generate } from './variants/generate.ts';
import { WGSL } from './wgsl.ts';

const BEYOND_WGSL = [
  'OpSpecConstantOp',
  'OpSMulExtended',
  'OpUMulExtended',
  'OpIAddCarry',
  'OpISubBorrow',
  'Int64',
  'Int8',
];
const beyondWgsl = (words) => BEYOND_WGSL.filter((name) => namesIn(words).has(name));

test('variants for WGSL gain nothing that it lacks, and replay to the same bytes', () => {
  const seeds = corpusSamples().filter(({ words }) => isInDialect(words, 'wgsl'));
  const donors = corpusDonors();
  const variantsWith = (options) =>
    seeds.slice(0, 8).map((seed, at) => ({
      seed,
      ...generate(seed, randomFor(1, at), { donors, length: 120, allKinds: true, ...options }),
    }));
  expect(variantsWith({ portable: true }).flatMap(({ words }) => beyondWgsl(words))).not.toEqual([]);
  for (const { seed, words, steps } of [...variantsWith({ wgsl: true }), ...variantsWith({ dialect: 'wgsl' })]) {
    expect([beyondWgsl(words), straysIn(readModule(words), WGSL), validate(words, {})]).toEqual([[], 0, undefined]);
    expect(steps.length).toBeGreaterThan(50);
    expect(moduleOf({ ...bareCaseOf(seed), steps })).toEqual(words);
  }
});

test("a campaign's cases keep to its target's dialect, and with two targets to each by turns", () => {
  const corpus = corpusSamples()
    .slice(0, 10)
    .map((seed) => packSeed(bareCaseOf(seed).seed));
  const countInWgsl = (...targets) => {
    const plan = { randomSeed: 1, generation: {}, corpus, programs: {}, donors: [] };
    const drawing = new Drawing({ ...plan, targets: targets.map((text) => parseTarget(text)) });
    const modules = Array.from({ length: 24 }, (_, run) => moduleOf(drawing.draw(run, undefined).case));
    return modules.filter((words) => isInDialect(words, 'wgsl')).length;
  };
  expect(countInWgsl('naga')).toBe(24);
  expect(countInWgsl('spirv-opt')).toBeLessThan(6);
  expect(countInWgsl('naga', 'spirv-opt')).toSatisfy((count) => count > 6 && count < 20);
});
