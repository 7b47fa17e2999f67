import { randomInt } from 'node:crypto';
import { readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';
import { inBackground, isAnyRunning, until } from '../test-support/campaigns.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { runProgram } from './run-program.ts';

/** A sleep that can be told from all others. */
const uniqueSleep = () => `sleep 900.${randomInt(1e8, 1e9)}`;

// A program is started in one way by its path, and in another by its name.
test.each(['/bin/sh', 'sh'])('arguments reach %s as they are', async (shell) => {
  const result = await runProgram([shell, '-c', 'echo "$1 $COLOUR" >&2; exit 3', 'sh', `a b'"$HOME;*`], {
    env: { COLOUR: 'red' },
  });
  expect(result).toEqual({ status: 3, signal: null, exceeded: undefined, output: `a b'"$HOME;* red\n` });
});

test.each(['/bin/sh', 'sh'])('%s runs in its folder, reads nothing, and can die of SIGPIPE', async (shell) => {
  const cwd = realpathSync(scratchFolder());
  const result = await runProgram([shell, '-c', 'pwd; cat; kill -s PIPE $$; echo survived'], { cwd });
  expect(result).toMatchObject({ status: null, signal: 'SIGPIPE', output: `${cwd}\n` });
});

test('programs that run at once each get their own ending, also after closing their output', async () => {
  const statuses = [0, 1, 2, 3, 4, 5, 6, 7];
  const runs = statuses.map((status) => runProgram(['/bin/sh', '-c', `exec >&- 2>&-; sleep 0.05; exit ${status}`]));
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual(statuses);
});

test('a script that names no interpreter is run by the shell', async () => {
  const script = join(scratchFolder(), 'script');
  writeFileSync(script, 'exit 7\n', { mode: 0o755 });
  expect((await runProgram([script])).status).toBe(7);
});

test('a program that cannot be started is bad input', () =>
  expect(runProgram(['/no/such/compiler'])).rejects.toThrow('/no/such/compiler: cannot run it: no such file'));

test('a hang is killed with its children, even those that left its group', async () => {
  const sleep = uniqueSleep();
  const { exceeded } = await runProgram(['/bin/sh', '-c', `${sleep} & setsid ${sleep} & ${sleep}`], { timeMs: 300 });
  expect(exceeded).toBe('time');
  await until(() => !isAnyRunning(sleep));
});

test('children that hold the pipes neither delay nor outlive a program that ends', async () => {
  const sleep = uniqueSleep();
  expect(await runProgram(['/bin/sh', '-c', `${sleep} & setsid ${sleep} & sleep 0.1`])).toMatchObject({ status: 0 });
  await until(() => !isAnyRunning(sleep));
});

test('of a flood, only the start and the end are kept', async () => {
  const { exceeded, output } = await runProgram(['/bin/sh', '-c', 'echo first; yes'], { outputBytes: 2 ** 20 });
  expect(exceeded).toBe('output');
  expect(output).toMatch(/^first\n[y\n]+\[\d+ bytes left out\]\n[y\n]+$/);
  expect(output.length).toBeLessThan(70_000);
});

test("a child's memory counts", async () => {
  const hog = `"${process.execPath}" -e "b = Buffer.alloc(2e8, 1); setInterval(() => b, 1000)"; true`;
  expect((await runProgram(['/bin/sh', '-c', hog], { memoryBytes: 1.5e8 })).exceeded).toBe('memory');
});

test('aborting kills the program', async () => {
  const sleep = uniqueSleep();
  await expect(runProgram(sleep.split(' '), { signal: AbortSignal.timeout(100) })).rejects.toThrow();
  expect(isAnyRunning(sleep)).toBe(false);
});

test('kill -9 of the caller leaves no process and no scratch folder', async () => {
  const [sleep, temporary] = [uniqueSleep(), scratchFolder()];
  const script = `
    const { runProgram } = await import('./process/run-program.ts');
    const { withScratchFolder } = await import('./process/guardian.ts');
    await withScratchFolder(() => runProgram(['/bin/sh', '-c', 'setsid $SLEEP & $SLEEP']));`;
  const node = [process.execPath, '--import', 'tsx', '--input-type=module', '-e', script];
  const { child } = inBackground(packagePath(), node, { TMPDIR: temporary, SLEEP: sleep });
  const scratch = () => readdirSync(temporary).filter((name) => name.startsWith('spvmorph'));
  await until(() => isAnyRunning(sleep));
  expect(scratch()).toHaveLength(1);
  child.kill('SIGKILL');
  await until(() => !isAnyRunning(sleep) && scratch().length === 0);
});
