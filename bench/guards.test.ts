import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';
import { findReasons } from './guards/find-guards.ts';
import { filesAt, isTestFile, readSource } from './guards/sources.ts';

function runGuards(...options) {
  const command = ['--import', 'tsx', 'bench/guards.ts', ...options];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: packagePath(), encoding: 'utf8' });
  return { status, stderr, lines: stdout.split('\n').filter((line) => /^transformations.*\]$|survive$/.test(line)) };
}

test('the reason of every refusal and hazard in the source is named in a test', () => {
  const files = filesAt(packagePath('transformations'));
  const tests = files
    .filter(isTestFile)
    .map((path) => readFileSync(path, 'utf8'))
    .join();
  const sources = files.filter((path) => !isTestFile(path)).map(readSource);
  const reasons = sources.flatMap((source) =>
    findReasons(source).map(({ start, end }) => source.text.slice(start, end)),
  );
  expect(reasons).toContain("'id-in-use'");
  expect(reasons.filter((reason) => !tests.includes(reason.slice(1, -1)))).toEqual([]);
});

test('the reasons of a kind survive the tests of another', () => {
  const folder = 'transformations/kinds/control-flow';
  const tests = ['--tests', `${folder}/split-block.test.ts`];
  const { status, lines } = runGuards('--reasons', `${folder}/add-exit-phi.ts`, ...tests);
  expect(lines[0]).toMatch(/add-exit-phi.ts:\d+: 'id-in-use' {2}\[never fires\]$/);
  expect(status).toBe(1);
});
