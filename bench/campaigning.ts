import { strict as assert } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { measure } from './cpu-time.ts';
import { type Bench, spvmorph } from './setting.ts';

const RUNS = 300;

/** The same runs against spirv-opt with one job and with two. Shrinking what they find is part of the time. */
export const campaigning: Bench = (scratch) =>
  [1, 2].map((jobs) => {
    const out = join(scratch, `jobs-${jobs}`);
    const flags = ['--target', 'spirv-opt', '--runs', RUNS, '--jobs', jobs, '--seed', 1, '--out', out, '--exit-zero'];
    const start = performance.now();
    const cost = measure([...spvmorph, 'campaign', ...flags.map(String)]);
    const seconds = (performance.now() - start) / 1000;
    const { runs, discarded, findings } = JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'));
    assert.deepEqual({ status: cost.status, runs, discarded }, { status: 0, runs: RUNS, discarded: 0 });
    return {
      jobs,
      findings,
      'runs per second': RUNS / seconds,
      'CPU s': cost.seconds,
      'largest process MB': Math.round(cost.peakMegabytes),
    };
  });
