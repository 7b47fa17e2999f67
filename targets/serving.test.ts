import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../test-support/cli.ts';
import { buildInstrumented } from '../test-support/instrumented.ts';
import { withServing } from './serving.ts';

test.each([
  ['leaves a file behind', (folder) => writeFileSync(join(folder, 'left'), '')],
  ['removes its folder', (folder) => rmSync(folder, { recursive: true })],
])('after a call that %s, the next has the same folder, empty', async (_, misdeed) => {
  const program = buildInstrumented(scratchFolder());
  const first = await withServing(program, async ({ folder }) => {
    misdeed(folder);
    return folder;
  });
  expect(await withServing(program, async ({ folder }) => [folder, readdirSync(folder)])).toEqual([first, []]);
});
