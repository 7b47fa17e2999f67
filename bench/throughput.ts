import { strict as assert } from 'node:assert';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSequence } from '../case/sequence-files.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { wordsOf } from '../spirv/binary.ts';
import { corpusDonors, corpusSamples, dataFolder } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { type Cost, measure } from './cpu-time.ts';
import { type Bench, peer, type Row, spvmorph } from './setting.ts';
import { validShadersIn } from './shaders.ts';

interface Case {
  readonly seed: string;
  readonly case: string;
  readonly entries: number;
  readonly sha256: string;
}

const casesFolder = join(dataFolder, 'replay-cases');
const seedFolder = join(casesFolder, 'seeds');
const VARIANTS = 2000;
const PEER_VARIANTS = 200;
const sha256Of = (path: string): string => createHash('sha256').update(readFileSync(path)).digest('hex');
const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

function longCases(): Case[] {
  const manifest: Case[] = JSON.parse(readFileSync(join(casesFolder, 'manifest.json'), 'utf8'));
  const long = manifest.filter((row) => !row.case.startsWith('single/'));
  return long.map((row) => ({ ...row, seed: join(casesFolder, row.seed), case: join(casesFolder, row.case) }));
}

function rowOf(job: string, entries: number, costs: readonly Cost[]): Row {
  const seconds = costs.reduce((sum, cost) => sum + cost.seconds, 0);
  const peak = Math.max(...costs.map((cost) => cost.peakMegabytes));
  return {
    job,
    entries,
    'CPU s': seconds,
    'entries per CPU s': Math.round(entries / seconds),
    'peak MB': Math.round(peak),
  };
}

export const replaying: Bench = (scratch) => {
  const cases = longCases();
  const entries = cases.reduce((sum, row) => sum + row.entries, 0);
  writeFileSync(join(scratch, 'list.json'), JSON.stringify(cases));
  // One short run is at the mercy of the machine's other users, so the median of five counts.
  const [, , ours] = Array.from({ length: 5 }, (_, run) =>
    measure([...spvmorph, 'replay', '--batch', 'list.json', '--out', `run-${run}`], { cwd: scratch }),
  ).sort((a, b) => a.seconds - b.seconds);
  for (const [index, row] of cases.entries())
    assert.equal(sha256Of(join(scratch, 'run-0', `${index}.spv`)), row.sha256, row.case);
  const rows = [rowOf('spvmorph replay --batch', entries, [ours])];
  if (!peer) return rows;
  const theirs = cases.map((row) => {
    const cost = measure([peer as string, row.seed, `--replay=${row.case}`, '-o', 'peer.spv'], { cwd: scratch });
    assert.equal(sha256Of(join(scratch, 'peer.spv')), row.sha256, row.case);
    return cost;
  });
  return [...rows, rowOf('spirv-fuzz, a process a case', entries, theirs)];
};

export const generating: Bench = (scratch) => {
  const shaders = validShadersIn(seedFolder);
  const rows = [['--portable'], []].map((flags) => {
    const cost = measure([
      ...spvmorph,
      'fuzz',
      seedFolder,
      '--count',
      `${VARIANTS}`,
      '--length',
      '400',
      '--seed',
      '1',
      '--out',
      scratch,
      ...flags,
    ]);
    let entries = 0;
    for (let index = 0; index < VARIANTS; index++) {
      const { name, validation } = shaders[index % shaders.length];
      const stem = join(scratch, `${name}-${index}`);
      assert.equal(validate(wordsOf(readFileSync(`${stem}.spv`)), validation), undefined, stem);
      entries += readSequence(`${stem}.transformations`).entries.length;
    }
    return rowOf(`spvmorph fuzz ${flags[0] ?? '(all kinds)'}`, entries, [cost]);
  });
  if (!peer) return rows;
  writeFileSync(join(scratch, 'donors'), shaders.map(({ path }) => `${path}\n`).join(''));
  const runs = Array.from({ length: PEER_VARIANTS }, (_, index) => {
    const command = [
      peer as string,
      shaders[index % shaders.length].path,
      '-o',
      'peer.spv',
      '--donors=donors',
      `--seed=${index}`,
    ];
    const cost = measure(command, { cwd: scratch, limitSeconds: 10 });
    return cost.status === 0
      ? [{ ...cost, entries: readSequence(join(scratch, 'peer.transformations')).entries.length }]
      : [];
  }).flat();
  const kept = runs.sort((a, b) => a.seconds - b.seconds).slice(0, Math.floor(0.98 * runs.length));
  return [
    ...rows,
    rowOf(
      'spirv-fuzz, less crashes, hangs and slowest 2%',
      kept.reduce((sum, run) => sum + run.entries, 0),
      kept,
    ),
  ];
};

export const latency: Bench = (scratch) => {
  const [near] = longCases()
    .filter((row) => row.entries >= 1000)
    .sort((a, b) => a.entries - b.entries);
  const milliseconds = (command: readonly string[]): number =>
    1000 * median(Array.from({ length: 9 }, () => measure(command, { cwd: scratch }).seconds));
  const args = [near.seed, `--replay=${near.case}`, '-o', 'out.spv'];
  const ours = milliseconds([...spvmorph, ...args]);
  assert.equal(sha256Of(join(scratch, 'out.spv')), near.sha256);
  const [samples, donors] = [corpusSamples(), corpusDonors()];
  let slowest = 0;
  for (let index = 0; index < VARIANTS; index++) {
    const before = process.cpuUsage();
    generate(samples[index % samples.length], randomFor(1, index), { donors });
    const { user, system } = process.cpuUsage(before);
    slowest = Math.max(slowest, (user + system) / 1000);
  }
  return [
    { job: 'node -e 0', 'CPU ms': milliseconds([process.execPath, '-e', '0']) },
    { job: `one cold replay of ${near.entries} entries`, 'CPU ms': ours },
    ...(peer ? [{ job: 'the same in spirv-fuzz', 'CPU ms': milliseconds([peer, ...args]) }] : []),
    { job: `the slowest of ${VARIANTS} default variants of the corpus`, 'CPU ms': slowest },
  ];
};
