// Sets a campaign that coverage steers beside a blind one, and beside AFL++ itself from the same seeds. Each has one core.
// Usage: npx tsx bench/coverage.ts INSTRUMENTED_SPIRV_OPT [--time 10m] [--seeds 1,2,3]
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Summary } from '../campaign/report/summary.ts';
import { builtInCorpusFolder, listShaders } from '../corpus/shader.ts';
import { parseDuration } from '../files/duration.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { type Row, spvmorph } from './setting.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { time: { type: 'string', default: '10m' }, seeds: { type: 'string', default: '1,2,3' } },
});
if (positionals.length !== 1) throw new Error('name a spirv-opt that was built with afl-clang-fast');
const program = resolve(positionals[0]);
const scratch = mkdtempSync(join(tmpdir(), 'spvmorph-coverage-'));

function campaign(seed: string, ...flags: string[]): Row {
  const out = join(scratch, `campaign-${seed}${flags.join('')}`);
  const words = ['campaign', '--target', `spirv-opt:${program}`, '--time', values.time, '--seed', seed, '--jobs', '1'];
  const { stdout, stderr, status } = spawnSync(
    spvmorph[0],
    [spvmorph[1], ...words, ...flags, '--out', out, '--exit-zero', '--json'],
    {
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    },
  );
  if (status !== 0) throw new Error(stderr);
  const { runs, targets, findings, keptCases }: Summary = JSON.parse(stdout);
  return { runs, edges: targets[0].edges, findings, kept: keptCases };
}

/** It changes bytes, so most of its modules are invalid, and its edges include those on which the validator refuses them. */
function afl(seed: string): Row {
  const [seeds, out] = ['seeds', 'afl'].map((name) => join(scratch, `${name}-${seed}`));
  mkdirSync(seeds);
  for (const path of listShaders(builtInCorpusFolder())) copyFileSync(path, join(seeds, basename(path)));
  const seconds = String(Math.round(parseDuration(values.time, '--time') / 1000));
  const quiet = ['AFL_NO_UI', 'AFL_SKIP_CPUFREQ', 'AFL_NO_AFFINITY', 'AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES'];
  const { stdout, status } = spawnSync(
    requireTool('afl-fuzz'),
    ['-i', seeds, '-o', out, '-s', seed, '-V', seconds, '--', program, '-O', '@@', '-o', '/dev/null'],
    {
      encoding: 'utf8',
      maxBuffer: 1 << 28,
      env: { ...process.env, ...Object.fromEntries(quiet.map((name) => [name, '1'])) },
    },
  );
  if (status !== 0) throw new Error(stdout.slice(-2000));
  const statistics = readFileSync(join(out, 'default', 'fuzzer_stats'), 'utf8');
  const figure = (name: string): number => Number(new RegExp(`^${name} *: (\\d+)`, 'm').exec(statistics)?.[1]);
  return {
    runs: figure('execs_done'),
    edges: figure('edges_found'),
    'saved crashes': figure('saved_crashes'),
    kept: figure('corpus_count'),
  };
}

try {
  console.table(
    values.seeds.split(',').flatMap((seed) => [
      { seed, search: 'blind', ...campaign(seed) },
      { seed, search: '--coverage', ...campaign(seed, '--coverage') },
      { seed, search: 'AFL++', ...afl(seed) },
    ]),
  );
} finally {
  rmSync(scratch, { recursive: true });
}
