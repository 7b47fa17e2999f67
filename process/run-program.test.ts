import { randomInt } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';
import { inBackground, isAnyRunning, until } from '../test-support/campaigns.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { runProgram } from './run-program.ts';

/** A sleep that can be told from all others. */
const uniqueSleep = () => `sleep 900.${randomInt(1e8, 1e9)}`;

test('arguments reach the program as they are', async () => {
  const result = await runProgram(['sh', '-c', 'echo "$1 $COLOUR" >&2; exit 3', 'sh', `a b'"$HOME;*`], {
    env: { COLOUR: 'red' },
  });
  expect(result).toEqual({ status: 3, signal: null, exceeded: undefined, output: `a b'"$HOME;* red\n` });
});

test('a program that cannot be started is bad input', () =>
  expect(runProgram(['/no/such/compiler'])).rejects.toThrow('/no/such/compiler: cannot run it: no such file'));

test('a hang is killed with its children, even those that left its group', async () => {
  const sleep = uniqueSleep();
  const { exceeded } = await runProgram(['sh', '-c', `${sleep} & setsid ${sleep} & ${sleep}`], { timeMs: 300 });
  expect(exceeded).toBe('time');
  await until(() => !isAnyRunning(sleep));
});

test('children that hold the pipes neither delay nor outlive a program that ends', async () => {
  const sleep = uniqueSleep();
  expect(await runProgram(['sh', '-c', `${sleep} & setsid ${sleep} & sleep 0.1`])).toMatchObject({ status: 0 });
  await until(() => !isAnyRunning(sleep));
});

test('of a flood, only the start and the end are kept', async () => {
  const { exceeded, output } = await runProgram(['sh', '-c', 'echo first; yes'], { outputBytes: 2 ** 20 });
  expect(exceeded).toBe('output');
  expect(output).toMatch(/^first\n[y\n]+\[\d+ bytes left out\]\n[y\n]+$/);
  expect(output.length).toBeLessThan(70_000);
});

test("a child's memory counts", async () => {
  const hog = `"${process.execPath}" -e "b = Buffer.alloc(2e8, 1); setInterval(() => b, 1000)"; true`;
  expect((await runProgram(['sh', '-c', hog], { memoryBytes: 1.5e8 })).exceeded).toBe('memory');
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
    await withScratchFolder(() => runProgram(['sh', '-c', 'setsid $SLEEP & $SLEEP']));`;
  const node = [process.execPath, '--import', 'tsx', '--input-type=module', '-e', script];
  const { child } = inBackground(packagePath(), node, { TMPDIR: temporary, SLEEP: sleep });
  const scratch = () => readdirSync(temporary).filter((name) => name.startsWith('spvmorph'));
  await until(() => isAnyRunning(sleep));
  expect(scratch()).toHaveLength(1);
  child.kill('SIGKILL');
  await until(() => !isAnyRunning(sleep) && scratch().length === 0);
});
