import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readSequence } from '../src/replay/sequence-files.ts';
import { measure } from './cpu-time.ts';
import { type Bench, peer, spvmorph } from './setting.ts';
import { foundCases, sharedCases, testScriptFor } from './shrink-cases.ts';

const FOUND_CASES = 24;

interface Shrunk {
  readonly calls: number;
  readonly entries: number;
  readonly seconds: number;
}

/** Both tools take spirv-fuzz's command line. Undefined if the tool fails, or its result lacks the bug. */
function shrinkWith(tool: readonly string[], folder: string, scratch: string): Shrunk | undefined {
  const [script, calls] = [join(scratch, 'test.sh'), join(scratch, 'calls')];
  writeFileSync(script, testScriptFor(folder, calls), { mode: 0o755 });
  writeFileSync(calls, '');
  const args = [
    join(folder, 'seed.spv'),
    `--shrink=${join(folder, 'input.transformations')}`,
    '-o',
    'out.spv',
    '--shrinker-step-limit=1000',
  ];
  const { status, seconds } = measure([...tool, ...args, '--', script], { cwd: scratch, limitSeconds: 600 });
  const count = readFileSync(calls).length;
  if (status !== 0 || measure([script, 'out.spv'], { cwd: scratch }).status !== 0) return undefined;
  return { calls: count, entries: readSequence(join(scratch, 'out.transformations')).entries.length, seconds };
}

/** Test calls and entries left, with one job. SHRINK_CASES names a folder that keeps the found cases between runs. */
export const shrinking: Bench = (scratch) => {
  const found = peer ? foundCases(process.env.SHRINK_CASES ?? join(scratch, 'cases'), FOUND_CASES) : [];
  const work = join(scratch, 'work');
  mkdirSync(work);
  const rows = [...sharedCases(), ...found].flatMap((folder) => {
    const theirs = peer && shrinkWith([peer], folder, work);
    if (peer && !theirs) return [];
    const ours = shrinkWith(spvmorph, folder, work);
    if (!ours) throw new Error(`shrinking ${folder} failed`);
    const cells = { calls: ours.calls, entries: ours.entries, 'CPU s': ours.seconds };
    const theirCells = theirs
      ? { 'spirv-fuzz calls': theirs.calls, 'its entries': theirs.entries, 'its CPU s': theirs.seconds }
      : {};
    return { case: basename(folder), ...cells, ...theirCells };
  });
  const sums = Object.keys(rows[0])
    .slice(1)
    .map((column) => [column, rows.reduce((sum, row) => sum + Reflect.get(row, column), 0)]);
  return [...rows, { case: `all ${rows.length}`, ...Object.fromEntries(sums) }];
};
