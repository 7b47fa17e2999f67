import { expect, test } from 'vitest';
import { extraSeedsFolder, listShaders, readShader } from '../../corpus/shader.ts';
import { withOldestVulkan } from '../../spirv/validator/validator.ts';
import { corpusDonors } from '../../test-support/samples.ts';
import { validate } from '../../test-support/spirv-tools.ts';
import { randomFor } from '../random.ts';
import { generate } from './generate.ts';

const seeds = listShaders(extraSeedsFolder()).map((path) => readShader(path));

test.each(seeds)('the extra seed $name and its variants are valid', (seed) => {
  const validation = withOldestVulkan(validate, seed.words, {});
  expect(validation.targetEnv === undefined).toBe(seed.name.endsWith('-unlegalised'));
  for (const index of [0, 1]) {
    const { words, steps } = generate({ ...seed, validation }, randomFor(1, index), {
      donors: corpusDonors(),
      length: 100,
    });
    expect([steps.length > 0, validate(words, validation)]).toEqual([true, undefined]);
  }
});
