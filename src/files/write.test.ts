import { execFileSync } from 'node:child_process';
import {
  closeSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test-support/cli.ts';
import { writeAllAtomically, writeAtomically } from './write.ts';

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

test('where one file of a group cannot be written, none is replaced', () => {
  const folder = scratchFolder();
  const [first, second] = [join(folder, 'a'), join(folder, 'b')];
  writeFileSync(first, 'old');
  mkdirSync(second);
  expect(() =>
    writeAllAtomically([
      [first, 'new'],
      [second, 'new'],
    ]),
  ).toThrow(`${second}: cannot write`);
  expect([readFileSync(first, 'utf8'), readdirSync(folder)]).toEqual(['old', ['a', 'b']]);
});
