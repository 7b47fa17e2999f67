import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readShader } from '../src/corpus/shader.ts';
import { measure as sizeOf } from '../src/replay/reduce/size.ts';
import { replay } from '../src/replay/replayer.ts';
import { readSequence } from '../src/replay/sequence-files.ts';
import { wordsOf } from '../src/spirv/binary.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import { measure } from './cpu-time.ts';
import { type Bench, peer, type Row, spvmorph } from './setting.ts';
import { foundCases, sharedCases, testScriptFor } from './shrink-cases.ts';

const FOUND_CASES = Number(process.env.REDUCE_CASES ?? 8);

/** Both tools take the same command line. Undefined if the tool fails, or its result is invalid or lacks the bug. */
function reduceWith(tool: readonly string[], folder: string, scratch: string): number[] | undefined {
  const [script, calls] = [join(scratch, 'test.sh'), join(scratch, 'calls')];
  writeFileSync(script, testScriptFor(folder, calls), { mode: 0o755 });
  writeFileSync(calls, '');
  const { status, seconds } = measure([...tool, 'in.spv', '-o', 'out.spv', '--', script], {
    cwd: scratch,
    limitSeconds: 900,
  });
  const count = readFileSync(calls).length;
  if (status !== 0 || measure([script, 'out.spv'], { cwd: scratch }).status !== 0) return undefined;
  const words = wordsOf(readFileSync(join(scratch, 'out.spv')));
  return validate(words, {}) ? undefined : [count, sizeOf(words).instructions, seconds];
}

/**
 * Test calls and instructions left, with one job, beside spirv-reduce. Each input is a failing variant before any
 * shrinking. With SPIRV_FUZZ set, REDUCE_CASES more bugs are found on the spot, and kept in the folder SHRINK_CASES.
 */
export const reducing: Bench = (scratch) => {
  const found = peer ? foundCases(process.env.SHRINK_CASES ?? join(scratch, 'cases'), FOUND_CASES) : [];
  const work = join(scratch, 'work');
  mkdirSync(work);
  const columns = ['before', 'calls', 'instructions', 'CPU s', 'spirv-reduce calls', 'its instructions', 'its CPU s'];
  const rowOf = (name: string, cells: readonly number[]): Row => ({
    case: name,
    ...Object.fromEntries(cells.map((cell, at) => [columns[at], cell])),
  });
  const results = [...sharedCases(), ...found.slice(0, FOUND_CASES)].map((folder) => {
    const { entries } = readSequence(join(folder, 'input.transformations'));
    const { words } = replay(readShader(join(folder, 'seed.spv')), entries);
    writeFileSync(join(work, 'in.spv'), words);
    const ours = reduceWith([...spvmorph, 'reduce'], folder, work);
    if (!ours) throw new Error(`reducing ${folder} failed`);
    const theirs = reduceWith([requireTool('spirv-reduce')], folder, work) ?? [];
    return { name: basename(folder), cells: [sizeOf(words).instructions, ...ours, ...theirs] };
  });
  const compared = results.filter(({ cells }) => cells.length === columns.length);
  const sums = columns.map((_, at) => compared.reduce((sum, { cells }) => sum + cells[at], 0));
  return [
    ...results.map(({ name, cells }) => rowOf(name, cells)),
    rowOf(`all ${compared.length} that both reduce`, sums),
  ];
};
