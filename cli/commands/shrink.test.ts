import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readSequence } from '../../case/sequence-files.ts';
import { findingsIn, PLANTED_TARGET, plantedFolder } from '../../test-support/campaigns.ts';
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
  writeFileSync(join(folder, 'try_0001.spv'), 'mine');
  const flags = ['--shrink=in.transformations', '--shrinker-step-limit=2', '--shrinker-temp-file-prefix=try_'];
  expect(spvmorph(folder, [seed, '-o', 'out.spv', ...flags, './my test']).stderr).toMatch(/step limit/);
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe(
    [0, 2, 3, 4, 5, 6].map((number) => `try_000${number}.spv\n`).join(''),
  );
  expect(readFileSync(join(folder, 'try_0001.spv'), 'utf8')).toBe('mine');
});

test("spirv-fuzz's form takes our flags with their values apart", () => {
  const { folder, entriesLeft } = setUp(IS_LARGE);
  const flags = ['--shrink=in.transformations', '-j', '2', '--temp-prefix', 'try_'];
  expect(spvmorph(folder, [seed, '-o', 'out.spv', ...flags, './my test']).status).toBe(0);
  expect(entriesLeft()).toBe(3);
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

const COUNT_CALL = 'echo >> calls; n=$(wc -l < calls)';

test.each(['shrink', 'reduce'])('%s ends with the bug although the test wrongly says yes now and then', (command) => {
  const { folder, args } = setUp(`${COUNT_CALL}; [ $((n % 5)) = 2 ] || ${IS_LARGE}`);
  const words =
    command === 'shrink' ? args() : ['reduce', 'in.spv', '-o', 'out.spv', '--step-limit', '40', '--', './my test'];
  expect(spvmorph(folder, words)).toMatchObject({ status: 0, stderr: expect.stringContaining('flaky') });
  expect(readFileSync(join(folder, 'out.spv')).length).toBeGreaterThanOrEqual(readFileSync(seed).length + 3 * 16);
});

test.each([
  ['exit 127', /has stopped working/],
  ['exit 1', /no longer interesting/],
])('a test that turns into `%s` midway is an error', (ending, complaint) => {
  const { run } = setUp(`${COUNT_CALL}; [ $n -gt 4 ] && ${ending}; ${IS_LARGE}`);
  expect(run()).toMatchObject({ status: 2, stderr: expect.stringMatching(complaint) });
});

test('shrinking again does not replace a finished result by a larger one', () => {
  const { run, entriesLeft } = setUp(IS_LARGE);
  run();
  expect(run('--step-limit', '1').stderr).toContain('earlier run is kept');
  expect(entriesLeft()).toBe(3);
});

test("with --target, the target's failure is the test, for a sequence, a module and a finding", () => {
  const folder = plantedFolder([['OpTypeMatrix', 'echo "fatal: matrix"; kill -ABRT $$']]);
  const run = (line: string) => spvmorph(folder, [...line.split(' '), '--target', PLANTED_TARGET]);
  const only = '--only add_type_matrix --length 3 --seed 1';
  spvmorph(folder, `fuzz seeds/tiny.spvasm -o big.spv ${only}`.split(' '));
  run(`campaign --corpus seeds --runs 1 --out out --shrink-calls 0 --reduce-calls 0 ${only}`);
  const finding = `out/findings/${findingsIn(join(folder, 'out'))[0].id}`;
  for (const input of ['seeds/tiny.spvasm big.transformations', finding])
    expect(JSON.parse(run(`shrink ${input} -o small.spv --json`).stdout)).toMatchObject({
      outcome: 'complete',
      entries: expect.toSatisfy((count) => count < 3),
    });
  for (const input of ['big.spv', finding]) {
    expect(JSON.parse(run(`reduce ${input} -o least.spvasm --json`).stdout).instructions).toBeLessThan(16);
    expect(readFileSync(join(folder, 'least.spvasm'), 'utf8')).toContain('OpTypeMatrix');
  }
  expect(spvmorph(folder, ['show', finding]).stdout).toMatch(/^\+.*OpTypeMatrix/m);
  expect(run('reduce seeds/tiny.spvasm -o none.spv')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not interesting'),
  });
});
