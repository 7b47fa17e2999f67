// What a campaign's further input sets add to the first, and what they cost.
// Usage: npx tsx bench/input-sets.ts [DIR...] [--faulty N] [--seed N] [--each]
// --each prints a line for each shader.
import { parseArgs } from 'node:util';
import { withMoreInputSets } from '../case/more-inputs.ts';
import { bareCaseOf, referencesOf } from '../case/reference.ts';
import { randomFor } from '../fuzz/random.ts';
import { CAUTIOUS } from '../interpreter/derivation/brief.ts';
import { compile } from '../interpreter/execute.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import { gainOver, Surveyor } from '../interpreter/reach.ts';
import { compileWrongly } from '../test-support/compilers/faulty.ts';
import { corpusSamples } from '../test-support/samples.ts';
import { validShadersIn } from './shaders.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { faulty: { type: 'string' }, seed: { type: 'string' }, each: { type: 'boolean' } },
});
const shaders = positionals.length > 0 ? positionals.flatMap(validShadersIn) : corpusSamples();
const totals = new Map<string, number>();

function add(what: string, amount: number | boolean): void {
  totals.set(what, (totals.get(what) ?? 0) + Number(amount));
}

function timed<T>(what: string, work: () => T): T {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  add(`CPU ms ${what}`, (user + system) / 1000);
  return result;
}

function blocksRun(words: Uint32Array, references: readonly Oracle[]): number {
  const [shader, surveyor] = [compile(words), new Surveyor()];
  const reach = references
    .map(
      ({ inputs, budgetOfOthers }) =>
        surveyor.survey(shader.executableFor(inputs, CAUTIOUS).program, inputs, budgetOfOthers).reach,
    )
    .reduce((all, one) => all.map((marks, at) => marks | one[at]));
  return gainOver(new Uint8Array(reach.length), reach).blocks;
}

const seeds = shaders.flatMap((shader) => {
  const bare = timed('choosing the first set', () => bareCaseOf(shader, { learn: true }));
  const whole = timed('choosing the others', () => withMoreInputSets(bare, shader));
  const references = referencesOf(whole);
  if (references.length === 0) return [];
  const { words } = shader;
  const blocks = compile(words).module.functions.flatMap((fn) => fn.blocks.filter(({ isReachable }) => isReachable));
  const [first, all] = [references.slice(0, 1), references].map((some) => blocksRun(words, some));
  add('seeds', 1);
  add('sets', references.length);
  add('reachable blocks', blocks.length);
  add('blocks run, first set', first);
  add('blocks run, all sets', all);
  add('facts, first set', bare.seed.facts.length);
  add('facts, all sets', whole.seed.facts.length);
  add('steps, first set', references[0].steps);
  for (const { steps } of references) add('steps, all sets', steps);
  if (flags.each)
    console.log(
      `${shader.name}: ${first}, then ${all} of ${blocks.length} blocks; steps ${references.map(({ steps }) => steps)}`,
    );
  return [{ words, references }];
});

for (let index = 0; index < Number(flags.faulty ?? 2000); index++) {
  const { words, references } = seeds[index % seeds.length];
  const faulty = compileWrongly(words, randomFor(Number(flags.seed ?? 1), index));
  const shader = timed('comparing, first set', () => compile(faulty));
  const caught = references.map((reference, at) => {
    const { kind } = timed(`comparing, ${at === 0 ? 'first set' : 'the others'}`, () =>
      reference.compare(shader, 'compiled'),
    );
    return kind === 'differs' || kind === 'undefined-behaviour';
  });
  add('faults', 1);
  add('caught, first set', caught[0]);
  add('caught, all sets', caught.includes(true));
}
for (const [what, total] of totals) console.log(`${Math.round(total)}\t${what}`);
