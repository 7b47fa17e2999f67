// What a campaign's further input sets add to the first, and what they cost.
// Usage: npx tsx bench/input-sets.ts [DIR...] [--faulty N] [--legal N] [--seed N] [--each]
// --each prints a line for each shader.
import { parseArgs } from 'node:util';
import { withMoreInputSets } from '../case/more-inputs.ts';
import { bareCaseOf, pinnedSeedOf, referencesOf } from '../case/reference.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { CAUTIOUS } from '../interpreter/derivation/brief.ts';
import { blocksIn, joined, Surveyor } from '../interpreter/derivation/reach.ts';
import { compile } from '../interpreter/execute.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import type { Comparison } from '../interpreter/verdict.ts';
import { compileWrongly } from '../test-support/compilers/faulty.ts';
import { compileLegally } from '../test-support/compilers/legal.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { validShadersIn } from './shaders.ts';
import { Totals } from './totals.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    faulty: { type: 'string' },
    legal: { type: 'string' },
    seed: { type: 'string' },
    each: { type: 'boolean' },
  },
});
const shaders = positionals.length > 0 ? positionals.flatMap(validShadersIn) : corpusSamples();
const totals = new Totals();

const isBlamed = ({ kind }: Comparison): boolean => kind === 'differs' || kind === 'undefined-behaviour';

function blocksRun(words: Uint32Array, references: readonly Oracle[]): number {
  const [shader, surveyor] = [compile(words), new Surveyor()];
  const reach = references
    .map(
      ({ inputs, budgetOfOthers }) =>
        surveyor.survey(shader.executableFor(inputs, CAUTIOUS).program, inputs, budgetOfOthers).reach,
    )
    .reduce(joined);
  return blocksIn(reach);
}

const seeds = shaders.flatMap((shader) => {
  const bare = totals.timed('choosing the first set', () => bareCaseOf(shader, { learn: true }));
  const whole = totals.timed('choosing the others', () => withMoreInputSets(bare, shader));
  const references = referencesOf(whole);
  if (references.length === 0) return [];
  const { words } = shader;
  const blocks = compile(words).module.functions.flatMap((fn) => fn.blocks.filter(({ isReachable }) => isReachable));
  const [first, all] = [references.slice(0, 1), references].map((some) => blocksRun(words, some));
  totals.add('seeds', 1);
  totals.add('sets', references.length);
  totals.add('reachable blocks', blocks.length);
  totals.add('blocks run, first set', first);
  totals.add('blocks run, all sets', all);
  totals.add('facts, first set', bare.seed.facts.length);
  totals.add('facts, all sets', whole.seed.facts.length);
  totals.add('steps, first set', references[0].steps);
  for (const { steps } of references) totals.add('steps, all sets', steps);
  if (flags.each)
    console.log(
      `${shader.name}: ${first}, then ${all} of ${blocks.length} blocks; steps ${references.map(({ steps }) => steps)}`,
    );
  return [{ words, references, seed: pinnedSeedOf(whole) }];
});

for (let index = 0; index < Number(flags.faulty ?? 2000); index++) {
  const { words, references } = seeds[index % seeds.length];
  const shader = compile(compileWrongly(words, randomFor(Number(flags.seed ?? 1), index)));
  const at = references.findIndex((reference) => isBlamed(reference.compare(shader, 'compiled')));
  totals.add('faults', 1);
  totals.add('caught, first set', at === 0);
  totals.add('caught, all sets', at >= 0);
}

for (let index = 0; index < Number(flags.legal ?? 300); index++) {
  const { seed, references } = seeds[index % seeds.length];
  const random = randomFor(Number(flags.seed ?? 1), index);
  const compiled = compileLegally(generate(seed, random, { donors: corpusDonors(), length: 100 }).words, random);
  const shader = totals.timed('comparing on the first set', () => compile(compiled));
  totals.add('legal compilations of variants', 1);
  for (const [at, reference] of references.entries()) {
    const comparison = totals.timed(`comparing on the ${at === 0 ? 'first set' : 'others'}`, () =>
      reference.compare(shader, 'compiled'),
    );
    totals.add('legal, but blamed', isBlamed(comparison));
    if (isBlamed(comparison)) console.log(`run ${index}, set ${at + 1}:`, comparison);
  }
}
totals.print();
process.exitCode = totals.of('legal, but blamed') ? 1 : 0;
