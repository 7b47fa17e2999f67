// `npx tsx bench/translators.ts [TARGET...]`: how much of a default campaign each target really tests.
// By default the targets are spirv-cross, spirv-link and naga. Hits are filed unshrunk.
import { strict as assert } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Summary } from '../campaign/report/summary.ts';
import { spvmorph } from './setting.ts';

const RUNS = 200;
const LEAST_TESTED = 0.8;
const FLAGS = `--runs ${RUNS} --seed 1 --jobs 1 --shrink-calls 0 --reduce-calls 0 --exit-zero --json`.split(' ');

const targets = process.argv.length > 2 ? process.argv.slice(2) : ['spirv-cross', 'spirv-link', 'naga'];
for (const target of targets) {
  const out = mkdtempSync(join(tmpdir(), 'spvmorph-bench-'));
  try {
    const [program, ...args] = [...spvmorph, 'campaign', '--target', target, '--out', out, ...FLAGS];
    const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8' });
    assert.equal(status, 0, stderr);
    const summary: Summary = JSON.parse(stdout);
    const [{ compared, crashOnly }] = summary.targets;
    console.log(
      `${target}: of ${RUNS} cases, ${compared} were compared and ${crashOnly} tested for other failures only`,
    );
    assert.equal(summary.discarded, 0, 'runs were discarded');
    assert.ok(compared + crashOnly >= LEAST_TESTED * RUNS, 'too few cases were tested');
  } finally {
    rmSync(out, { recursive: true });
  }
}
