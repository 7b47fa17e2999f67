// Whatever a file holds, each of our parsers answers or throws an InputError.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSequence } from '../case/sequence-files.ts';
import { InputError } from '../files/input-error.ts';
import { decodeText } from '../files/read.ts';
import { factsFromJson, sequenceToJson } from '../proto/json-codec.ts';
import { replay } from '../replay/replayer.ts';
import { bytesOf } from '../spirv/binary.ts';
import { checkModule } from '../spirv/checker/check.ts';
import { readModule } from '../spirv/read-module.ts';
import { disassemble } from '../spirv/text/disassemble.ts';
import { damaged } from '../test-support/mutate.ts';
import { dataFolder, trickySamples } from '../test-support/samples.ts';
import { Context } from '../transformations/engine/context.ts';
import { readShader } from './shader.ts';
import { wordsOfShaderFile } from './shader-formats.ts';

const numRuns = Number(process.env.PARSER_RUNS ?? 400);
const folder = join(dataFolder, 'shrink-cases', 'opt-struct-constituent');
const seed = readShader(join(folder, 'seed.spv'));
const sequence = readFileSync(join(folder, 'input.transformations'));
const facts = readFileSync(join(dataFolder, 'replay-cases', 'seeds', 'struct-lights.facts'), 'utf8');

/** The file with a few runs of its units overwritten, dropped or added to, and now and then cut short. */
function spliced<T>(files: readonly T[][], unit: fc.Arbitrary<T>) {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(2), fc.array(unit, { maxLength: 2 }));
  return fc
    .tuple(fc.constantFrom(...files), fc.array(edit, { minLength: 1, maxLength: 3 }), fc.noBias(fc.nat()))
    .map(([file, edits, end]) => {
      const edited = edits.reduce((all, [at, count, added]) => all.toSpliced(at % all.length, count, ...added), file);
      return end % 8 === 0 ? edited.slice(0, end % edited.length) : edited;
    });
}

const bytesLike = (file) => spliced([[...file]], fc.nat(255)).map((bytes) => Uint8Array.from(bytes));

function textLike(texts, oddTokens) {
  const files = texts.map((text) => text.split(/(?<=\s)(?=\S)/));
  const token = fc.oneof(fc.constantFrom(...oddTokens), fc.constantFrom(...files[0]), fc.string({ unit: 'binary' }));
  return spliced(
    files,
    token.map((text) => `${text} `),
  ).map((tokens) => Buffer.from(tokens.join('')));
}

const NUMBERS = ['0', '-1', '1.5', '4294967295', '4294967296', '1e999', '0x1p999999999999', '9'.repeat(3000)];
const ASSEMBLY_TOKENS = [
  ...NUMBERS,
  '"',
  '\\',
  '=',
  '%0',
  '%4194303',
  '!0',
  '!0xffff0000',
  'OpUnknown(',
  '|',
  'constructor',
];
const JSON_TOKENS = [
  ...NUMBERS.map((text) => `${text},`),
  'null,',
  '[],',
  '{},',
  '"x",',
  '"__proto__":',
  '['.repeat(9000),
];

function vet(bytes) {
  const words = wordsOfShaderFile(bytes, '.spvasm');
  disassemble(words);
  checkModule(readModule(words));
}

const apply = (bytes) => replay(seed, parseSequence(bytes).entries);
const assemblies = trickySamples().map(({ path }) => readFileSync(path, 'utf8'));

test.each([
  ['damaged modules', damaged(trickySamples()).map(({ words }) => bytesOf(words)), vet],
  [
    'binary modules',
    spliced([[...seed.words]], fc.oneof(fc.nat(70), fc.integer())).map((words) => bytesOf(Uint32Array.from(words))),
    vet,
  ],
  ['assembly', textLike(assemblies, ASSEMBLY_TOKENS), vet],
  ['binary sequences', bytesLike(sequence), apply],
  ['JSON sequences', textLike([sequenceToJson(parseSequence(sequence))], JSON_TOKENS), apply],
  [
    'facts',
    textLike([facts], JSON_TOKENS),
    (bytes) => new Context({ ...seed, facts: factsFromJson(decodeText(bytes)) }),
  ],
])('%s', (_, files, parse) => {
  const outcomes = new Set();
  const property = fc.property(
    fc.oneof({ arbitrary: files, weight: 9 }, { arbitrary: fc.uint8Array(), weight: 1 }),
    (bytes) => {
      try {
        parse(bytes);
        outcomes.add('read');
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        outcomes.add('refused');
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true });
  expect(outcomes.size).toBe(2);
});
