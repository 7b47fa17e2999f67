import { strict as assert } from 'node:assert';
import { join } from 'node:path';
import type { Summary } from '../campaign/report/summary.ts';
import { measure } from './cpu-time.ts';
import { type Bench, spvmorph } from './setting.ts';

const RUNS = 100;

/** The same runs against spirv-opt with one job and with two. Hits are filed unshrunk, so that the search is timed. */
export const campaigning: Bench = (scratch) => {
  const results = [1, 2].map((jobs) => {
    const flags = [
      '--target',
      'spirv-opt',
      '--runs',
      RUNS,
      '--jobs',
      jobs,
      '--seed',
      1,
      '--out',
      join(scratch, `${jobs}`),
    ];
    const unshrunk = ['--shrink-calls', '0', '--reduce-calls', '0'];
    const { status, stdout, peakMegabytes } = measure([
      ...spvmorph,
      'campaign',
      ...flags.map(String),
      ...unshrunk,
      '--no-guidance',
      '--exit-zero',
      '--json',
    ]);
    assert.equal(status, 0, 'the campaign failed');
    const summary: Summary = JSON.parse(stdout);
    assert.deepEqual([summary.runs, summary.discarded], [RUNS, 0]);
    return { jobs, summary, peakMegabytes };
  });
  const [alone, together] = results.map(({ summary }) =>
    summary.transformations.map(({ kind, steps }) => `${kind} ${steps}`).sort(),
  );
  assert.deepEqual(together, alone, 'the number of jobs changed the variants');
  return results.map(({ jobs, summary: { findings, runsPerSecond, cpu }, peakMegabytes }) => ({
    jobs,
    findings,
    'runs per second': runsPerSecond,
    'own CPU s': cpu.ownSeconds,
    "spirv-opt's CPU s": cpu.targetSeconds,
    'largest process MB': Math.round(peakMegabytes),
  }));
};
