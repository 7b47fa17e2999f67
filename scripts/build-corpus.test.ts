import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { builtInCorpusFolder, extraSeedsFolder } from '../corpus/shader.ts';
import { packagePath } from '../files/package-root.ts';
import { corpusSamples } from '../test-support/samples.ts';

test('every shader is valid for Vulkan, and every SPIR-V version occurs', () => {
  const samples = corpusSamples();
  expect(samples.filter(({ validation }) => !validation.targetEnv).map(({ name }) => name)).toEqual([]);
  expect(new Set(samples.map(({ words }) => (words[1] >>> 8) & 0xff))).toEqual(new Set([0, 1, 2, 3, 4, 5, 6]));
});

test('no shader names a folder of the machine that built it', () => {
  const naming = corpusSamples().filter(({ words }) => Buffer.from(words.buffer).includes('corpus/s'));
  expect(naming.map(({ name }) => name)).toEqual([]);
});

// The binaries' bytes depend on the compilers' versions; their names and facts do not.
test('the sources build into the files that are committed', () => {
  const folder = mkdtempSync(join(tmpdir(), 'spvmorph-corpus-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  execFileSync(process.execPath, [packagePath('scripts', 'build-corpus.mjs'), folder]);
  const contents = (root) =>
    readdirSync(root).map((file) => (file.endsWith('.facts') ? [file, readFileSync(join(root, file), 'utf8')] : file));
  expect(contents(join(folder, 'shaders'))).toEqual(contents(builtInCorpusFolder()));
  expect(contents(join(folder, 'extras'))).toEqual(contents(extraSeedsFolder()));
});
