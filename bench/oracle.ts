// How often the oracle blames a legal compiler, and how much of a faulty one it catches.
// Usage: npx tsx bench/oracle.ts [--legal N] [--faulty N] [--seed N] [--beside DIR]
// DIR is the interpreter/ folder of another checkout, whose oracle is measured on the same modules.

import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { interpret } from '../interpreter/execute.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { type Oracle, prepareOracle } from '../interpreter/oracle.ts';
import type { Fact } from '../proto/messages.generated.ts';
import { hasDecoration } from '../spirv/decorations.ts';
import { Editor } from '../spirv/editor.ts';
import { Decoration, Op } from '../spirv/enums.generated.ts';
import type { ValidationOptions } from '../spirv/environment.ts';
import { readModule } from '../spirv/read-module.ts';
import { componentTypeOf, widthOf } from '../spirv/types.ts';
import { writeModule } from '../spirv/write-module.ts';
import { compileWrongly } from '../test-support/compilers/faulty.ts';
import { compileLegally } from '../test-support/compilers/legal.ts';
import { floatSeed } from '../test-support/float-seeds.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';

const text = { type: 'string' } as const;
const { values: flags } = parseArgs({ options: { legal: text, faulty: text, seed: text, beside: text } });
const randomSeed = Number(flags.seed ?? 1);
const COMPILATIONS_EACH = 5;

interface Seed {
  readonly name: string;
  readonly words: Uint32Array;
  readonly facts: readonly Fact[];
  readonly validation: ValidationOptions;
  readonly inputsText?: string | undefined;
}

const preparers: Record<string, typeof prepareOracle> = { this: prepareOracle };
if (flags.beside) preparers.other = (await import(join(resolve(flags.beside), 'oracle.ts'))).prepareOracle;

const prepared = new WeakMap<Seed, [string, Oracle][]>();

function oraclesOf(seed: Seed): [string, Oracle][] {
  const overrides = seed.inputsText === undefined ? undefined : overridesFromJson(seed.inputsText);
  const oracles =
    prepared.get(seed) ??
    Object.entries(preparers).map(([name, prepare]): [string, Oracle] => {
      const oracle = prepare({ ...seed, overrides });
      if (oracle.kind !== 'ready') throw new Error(`${seed.name} does not run: ${oracle.message}`);
      return [name, oracle];
    });
  prepared.set(seed, oracles);
  return oracles;
}

const tally: Record<string, Record<string, number>> = {};

function count(row: string, column: string, amount: number | boolean = 1): void {
  tally[row] ??= {};
  tally[row][column] = (tally[row][column] ?? 0) + Number(amount);
}

function judge(row: string, seed: Seed, compiled: Uint32Array, index: number): void {
  const complaint = validate(compiled, seed.validation);
  if (complaint) throw new Error(`run ${index}: a test compiler made ${seed.name} invalid: ${complaint}`);
  count(row, 'runs');
  for (const [name, oracle] of oraclesOf(seed)) {
    const comparison = oracle.compare(compiled, 'compiled');
    const isBlamed = comparison.kind === 'differs' || comparison.kind === 'undefined-behaviour';
    count(row, `blamed by ${name}`, isBlamed);
    if (isBlamed && name === 'this' && row.startsWith('legal'))
      console.log(`run ${index}, ${seed.name}: ${comparison.message}`);
  }
}

function countChange(row: string, seed: Seed, compiled: Uint32Array): void {
  const [[, oracle]] = oraclesOf(seed);
  const floats = oracle.expectations(true).filter(({ type }) => type.startsWith('f'));
  if (floats.length === 0) return;
  const run = interpret(compiled, oracle.inputs, { allowsSpeculation: true });
  const differs = ({ output, offset, type }: (typeof floats)[number]): boolean => {
    const [before, after] = [oracle.expected, run.kind === 'done' ? run.outputs : oracle.expected].map(
      (outputs) => outputs.get(output)?.subarray(offset, offset + Number(type.slice(1)) / 8) ?? new Uint8Array(),
    );
    return Buffer.compare(before, after) !== 0;
  };
  count(row, 'with floats');
  count(row, 'floats changed', floats.some(differs));
}

const corpus = corpusSamples();
for (const seed of corpus) {
  for (const [name, { coverage }] of oraclesOf(seed)) {
    count(`numbers of the corpus, ${name}`, 'written', coverage.written);
    count(`numbers of the corpus, ${name}`, 'compared', coverage.stable);
  }
}

function generatedSeed(random: Parameters<typeof floatSeed>[0]): Seed {
  const { words, inputs } = floatSeed(random);
  return { name: 'a generated shader', words, inputsText: inputs, facts: [], validation: { targetEnv: 'vulkan1.1' } };
}

/** With all of its float arithmetic relaxed, so that rounding decides many a branch. */
function relaxed(seed: Seed): Seed {
  const module = readModule(seed.words);
  const edit = new Editor(module);
  for (const { id, typeId } of [Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.Dot].flatMap((opcode) =>
    module.withOpcode(opcode),
  )) {
    const isSingle = widthOf(module, componentTypeOf(module, typeId)) === 32;
    if (isSingle && !hasDecoration(module, id, Decoration.RelaxedPrecision))
      edit.decorate(id, Decoration.RelaxedPrecision);
  }
  return { ...seed, words: writeModule(module) };
}

const FAMILIES = ['corpus', 'generated', 'variants', 'relaxed corpus'];
const relaxedCorpus = corpus.map(relaxed);

for (let index = 0; index * COMPILATIONS_EACH < Number(flags.legal ?? 2000); index++) {
  const random = randomFor(randomSeed, index);
  const family = FAMILIES[index % FAMILIES.length];
  const place = Math.floor(index / FAMILIES.length) % corpus.length;
  const shader = corpus[place];
  const given = family === 'relaxed corpus' ? relaxedCorpus[place] : shader;
  const seed = family === 'generated' ? generatedSeed(random) : given;
  const words =
    family === 'variants' ? generate(shader, random, { donors: corpusDonors(), length: 100 }).words : seed.words;
  for (let round = 0; round < COMPILATIONS_EACH; round++) {
    const compiled = compileLegally(words, random);
    judge(`legal, ${family}`, seed, compiled, index);
    countChange(`legal, ${family}`, seed, compiled);
  }
}

for (let index = 0; index < Number(flags.faulty ?? 2000); index++) {
  const seed = corpus[index % corpus.length];
  judge('faulty, corpus', seed, compileWrongly(seed.words, randomFor(randomSeed, index)), index);
}
for (const [row, counts] of Object.entries(tally))
  console.log(
    `${row}: ${Object.entries(counts)
      .map(([column, amount]) => `${amount} ${column}`)
      .join(', ')}`,
  );
