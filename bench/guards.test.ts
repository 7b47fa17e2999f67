import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';

function runGuards(...options) {
  const command = ['--import', 'tsx', 'bench/guards.ts', ...options];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: packagePath(), encoding: 'utf8' });
  return { status, stderr, lines: stdout.split('\n').filter((line) => /^transformations.*\]$|survive$/.test(line)) };
}

test('every refusal and hazard in the source has a test that expects its reason', { timeout: 600_000 }, () => {
  const { status, stderr, lines } = runGuards('--reasons');
  expect(lines, stderr).toEqual([expect.stringMatching(/^0 of [1-9]\d+ reasons survive$/)]);
  expect(status, stderr).toBe(0);
});

test('the reasons of a kind survive the tests of another', () => {
  const folder = 'transformations/kinds/control-flow';
  const tests = ['--tests', `${folder}/split-block.test.ts`];
  const { status, lines } = runGuards('--reasons', `${folder}/add-exit-phi.ts`, ...tests);
  expect(lines[0]).toMatch(/add-exit-phi.ts:\d+: 'id-in-use' {2}\[never fires\]$/);
  expect(status).toBe(1);
});
