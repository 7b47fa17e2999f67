import { execFileSync, spawnSync } from 'node:child_process';
import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInCorpusFolder } from '../corpus/shader.ts';
import { binary, scratchFolder } from '../test-support/cli.ts';
import { writeAtomically } from './write.ts';

test('a link stays a link, and what it leads to is written', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'shared.json'), 'old');
  symlinkSync('shared.json', join(folder, 'known.json'));
  writeAtomically(join(folder, 'known.json'), 'new');
  expect(lstatSync(join(folder, 'known.json')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(folder, 'shared.json'), 'utf8')).toBe('new');
});

test('a pipe is written to, not replaced', () => {
  const pipe = join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  writeAtomically(pipe, 'through');
  expect([lstatSync(pipe).isFIFO(), readFileSync(reader, 'utf8')]).toEqual([true, 'through']);
  closeSync(reader);
});

test('a file keeps its mode', () => {
  const path = join(scratchFolder(), 'known.json');
  writeFileSync(path, 'old', { mode: 0o600 });
  writeAtomically(path, Uint32Array.of(0x77656e61));
  expect([lstatSync(path).mode & 0o777, readFileSync(path, 'utf8')]).toEqual([0o600, 'anew']);
});

test('a write that stops halfway leaves the old file and no draft', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'out.spv'), 'old');
  const words = ['fuzz', join(builtInCorpusFolder(), 'state-machine.spv'), '-o', 'out.spv', '--length', '0'];
  const limited = ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, binary, ...words];
  expect(spawnSync('sh', limited, { cwd: folder, encoding: 'utf8' }).stderr).toContain('cannot write: file too large');
  expect(readFileSync(join(folder, 'out.spv'), 'utf8')).toBe('old');
  expect(readdirSync(folder).filter((name) => /\.\d+$/.test(name))).toEqual([]);
});
