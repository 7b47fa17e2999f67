import { spawnSync } from 'node:child_process';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { type CompiledShader, compile } from '../interpreter/execute.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import { bytesOf } from '../spirv/binary.ts';
import { oracleFor } from '../test-support/drivers.ts';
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
  const oracles: Oracle[] = [];
  const choosing = timed('choosing inputs for a seed', seeds, (seed) => oracles.push(oracleFor(seed)));
  const variants = Array.from({ length: VARIANTS_EACH * seeds.length }, (_, index) => {
    const [seed, oracle] = [seeds[index % seeds.length], oracles[index % seeds.length]];
    const { words } = generate(seed, randomFor(1, index), { donors: corpusDonors() });
    return { name: seed.name, words, oracle, shader: compile(words) };
  });
  const checks = new Array<typeof variants>(CHECKS_EACH).fill(variants).flat();
  const check = ({ name, oracle }: (typeof variants)[number], module: Uint32Array | CompiledShader): void => {
    const comparison = oracle.compare(module, 'inexact-variant');
    if (comparison.kind !== 'same') throw new Error(`a variant of ${name}: ${comparison.message}`);
  };
  for (const variant of variants) check(variant, variant.shader);
  const optimiser = requireTool('spirv-opt');
  return [
    choosing,
    timed('checking a variant', checks, (variant) => check(variant, variant.words)),
    timed('checking a compiled variant again', checks, (variant) => check(variant, variant.shader)),
    timed('spirv-opt -O on a variant', variants, ({ words }) => {
      spawnSync(optimiser, ['-O', '-', '-o', '-'], { input: bytesOf(words), timeout: 60_000 });
    }),
  ];
};
