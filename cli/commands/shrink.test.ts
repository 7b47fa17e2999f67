import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readSequence } from '../../case/sequence-files.ts';
import { binary, scratchFolder, spvmorph } from '../../test-support/cli.ts';
import { dataFolder } from '../../test-support/samples.ts';

const seed = join(dataFolder, 'replay-cases', 'seeds', 'branch-ladder.spv');
// Each split adds four words, so this takes three of them.
const IS_LARGE = `[ $(wc -c < "$1") -ge ${readFileSync(seed).length + 3 * 16} ]`;
const isAlive = (pid: string) =>
  /^\d+ \(.*\) [^Z]/.test(existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/stat`, 'utf8') : '');

function setUp(script: string) {
  const folder = scratchFolder();
  const env = { TMPDIR: join(folder, 'tmp') };
  mkdirSync(env.TMPDIR);
  spvmorph(folder, ['fuzz', seed, '-o', 'in.spv', '--seed', '1', '--length', '30', '--only', 'split_block']);
  writeFileSync(join(folder, 'my test'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const args = (...flags) => ['shrink', seed, 'in.transformations', '-o', 'out.spv', ...flags, '--', './my test'];
  const entriesLeft = () => readSequence(join(folder, 'out.transformations')).entries.length;
  return { folder, env, args, entriesLeft, run: (...flags) => spvmorph(folder, args(...flags), env) };
}

test('shrinks in a folder with an awkward name, and leaves no temporary file', () => {
  const { env, run, entriesLeft } = setUp(IS_LARGE);
  expect(JSON.parse(run('--json', '--jobs', '3').stdout)).toMatchObject({
    outcome: 'complete',
    before: 30,
    entries: 3,
  });
  expect(entriesLeft()).toBe(3);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test('many jobs bring no warning from Node', () => {
  const { run } = setUp(`sleep 0.3; ${IS_LARGE.replace(/\d+ ]/, `${readFileSync(seed).length + 20 * 16} ]`)}`);
  expect(run('--jobs', '16')).toMatchObject({ status: 0, stderr: expect.not.stringContaining('Warning') });
});

test("spirv-fuzz's form needs no --, and keeps to its step limit and prefix", () => {
  const { folder } = setUp(`echo "$1" >> calls; ${IS_LARGE}`);
  const flags = ['--shrink=in.transformations', '--shrinker-step-limit=2', '--shrinker-temp-file-prefix=try_'];
  expect(spvmorph(folder, [seed, '-o', 'out.spv', ...flags, './my test']).stderr).toMatch(/step limit/);
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe('try_0000.spv\ntry_0001.spv\ntry_0002.spv\n');
});

test.each([
  ['echo no bug here; exit 1', 2, /not interesting: the test exited with 1[\s\S]*no bug here/],
  ['exit 0', 0, /bare seed is already interesting/],
])('a test that does `%s` is called out', (script, status, stderr) => {
  expect(setUp(script).run()).toMatchObject({ status, stderr: expect.stringMatching(stderr) });
});

test('a test that cannot be started is called out', () => {
  const { folder, args } = setUp('');
  expect(spvmorph(folder, args().with(-1, './absent'))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/cannot be started/),
  });
  expect(existsSync(join(folder, 'out.spv'))).toBe(false);
});

test('a test that hangs is killed with its children', () => {
  const { folder, run, entriesLeft } = setUp(
    `${IS_LARGE} && exit 0; [ -e child ] && exit 1; sleep 600 & echo $! > child; wait`,
  );
  expect(run('--timeout', '2s').stderr).toMatch(/1 call timed out/);
  expect(entriesLeft()).toBe(3);
  expect(isAlive(readFileSync(join(folder, 'child'), 'utf8').trim())).toBe(false);
});

test('Ctrl-C keeps the best result so far', async () => {
  const { folder, env, args, entriesLeft } = setUp(
    `[ -e twice ] && { touch waiting; sleep 600; }; ${IS_LARGE} || exit 1; [ -e once ] && touch twice; touch once`,
  );
  const child = spawn(process.execPath, [binary, ...args()], { cwd: folder, env: { ...process.env, ...env } });
  await vi.waitUntil(() => existsSync(join(folder, 'waiting')), { timeout: 60_000 });
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect(entriesLeft()).toBeLessThan(30);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
