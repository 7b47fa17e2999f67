import { spawnSync } from 'node:child_process';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import { likenessToSeed } from '../judge/meaning.ts';
import { bytesOf } from '../spirv/binary.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { cpuSeconds } from './cpu-time.ts';
import type { Bench, Row } from './setting.ts';

const VARIANTS_EACH = 4;
const CHECKS_EACH = 3;

function timed<T>(work: string, items: readonly T[], handle: (item: T) => void): Row {
  const start = cpuSeconds();
  items.forEach(handle);
  return { work, count: items.length, 'CPU ms each': (1000 * (cpuSeconds() - start)) / items.length };
}

/** What checking a variant costs, beside `spirv-opt -O` on the same variants. */
export const interpreter: Bench = () => {
  const seeds = corpusSamples();
  const variants = Array.from({ length: VARIANTS_EACH * seeds.length }, (_, index) => {
    const seed = seeds[index % seeds.length];
    return { seed, ...generate(seed, randomFor(1, index), { donors: corpusDonors() }) };
  });
  const optimiser = requireTool('spirv-opt');
  return [
    timed('choosing inputs for a seed', seeds, (seed) => {
      if (prepareOracle(seed).kind !== 'ready') throw new Error(`${seed.name} does not run`);
    }),
    timed(
      'checking a variant',
      new Array<typeof variants>(CHECKS_EACH).fill(variants).flat(),
      ({ seed, words, steps }) => {
        const likeness = likenessToSeed(seed, { words, steps });
        if (likeness.kind !== 'same') throw new Error(`a variant of ${seed.name}: ${JSON.stringify(likeness)}`);
      },
    ),
    timed('spirv-opt -O on a variant', variants, ({ words }) => {
      spawnSync(optimiser, ['-O', '-', '-o', '-'], { input: bytesOf(words), timeout: 60_000 });
    }),
  ];
};
