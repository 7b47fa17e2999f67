import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn, plantedFolder, summaryIn } from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { buildInstrumented } from '../test-support/instrumented.ts';
import { CampaignFolder } from './state/folder.ts';
import { KeptCases } from './state/kept.ts';

const CAMPAIGN = ['campaign', '--target', 'cmd:./cc {in}', '--corpus', 'seeds', '--length', '6', '--jobs', '1'];
const GUIDED_RUNS = 200;

function instrumentedFolder() {
  const folder = plantedFolder([]);
  buildInstrumented(folder);
  const run = (out, runs, ...flags) => spvmorph(folder, [...CAMPAIGN, '--out', out, '--runs', `${runs}`, ...flags]);
  return { folder, run, summary: (out) => summaryIn(join(folder, out)) };
}

const keptIn = (folder) => readdirSync(join(folder, 'state', 'kept'));

test('coverage leads to a bug behind nested conditions, which the blind search misses in ten times the runs', () => {
  const { folder, run, summary } = instrumentedFolder();
  expect(run('guided', GUIDED_RUNS, '--seed', '1', '--coverage', '--reduce-calls', '0').status).toBe(1);
  const [finding] = findingsIn(join(folder, 'guided'));
  expect(finding).toMatchObject({ signature: 'fatal: the innermost bug', source: 'kept', shrunk: true });
  const replayed = spvmorph(finding.folder, [
    'replay',
    'seed.spv',
    'variant.transformations',
    '--strict',
    '-o',
    '../again.spv',
  ]);
  expect(replayed.status).toBe(0);
  expect(readFileSync(join(finding.folder, '../again.spv'))).toEqual(readFileSync(join(finding.folder, 'variant.spv')));
  expect(summary('guided').discarded).toBe(0);
  expect(readFileSync(join(folder, 'guided', 'report.html'), 'utf8')).toContain('Edges reached');
  const kept = keptIn(join(folder, 'guided')).map((name) =>
    readFileSync(join(folder, 'guided/state/kept', name), 'utf8'),
  );
  expect(kept.join()).toContain('"isTrimmed":true');

  expect(run('blind', 10 * GUIDED_RUNS, '--seed', '1').status).toBe(0);
  expect(summary('blind')).toMatchObject({ runs: 10 * GUIDED_RUNS, findings: 0 });
}, 240_000);

test('kept cases resume, outlive damage to one of them, and carry over to another build', () => {
  const { folder, run, summary } = instrumentedFolder();
  const flags = ['--coverage', '--shrink-calls', '0', '--reduce-calls', '0'];
  run('monday', 40, '--seed', '1', ...flags);
  const before = keptIn(join(folder, 'monday'));
  const { edges } = summary('monday').targets[0];
  expect(summary('monday').keptCases).toBe(before.length);

  buildInstrumented(folder, '-DPERSISTENT');
  run('tuesday', 4 * before.length, '--seed', '2', '--previous', 'monday', '--only', 'add_type_int', ...flags);
  expect(summary('tuesday').targets[0].edges).toBeGreaterThanOrEqual(edges);
  expect(keptIn(join(folder, 'tuesday')).filter((name) => before.includes(name))).toEqual([]);
  expect(keptIn(join(folder, 'monday'))).toEqual(before);

  buildInstrumented(folder);
  const [damaged, ...others] = before;
  writeFileSync(join(folder, 'monday/state/kept', damaged), '');
  expect(run('monday', 44, '--seed', '1', ...flags).status).toBeLessThan(2);
  expect(keptIn(join(folder, 'monday'))).toEqual(expect.arrayContaining(others));
  expect(summary('monday')).toMatchObject({ runs: 44, discarded: 0 });
});

test('--coverage on a target that is not instrumented says how to build one', () => {
  const folder = plantedFolder([]);
  const { status, stderr } = spvmorph(folder, [
    ...CAMPAIGN.with(2, 'cmd:./cc {in} {out}'),
    '--coverage',
    '--out',
    'out',
  ]);
  expect(status).toBe(2);
  expect(stderr).toContain('CC=afl-clang-fast');
});

test('the store is bounded, and lets the large and common cases go first', () => {
  const folder = new CampaignFolder(scratchFolder());
  const kept = new KeptCases(folder, { cases: 3, bytes: 6000 });
  const keep = (edge, rarity, bytes) => {
    const features = [8 * edge];
    kept.write(undefined, {
      target: 'cc',
      build: '1',
      features,
      onNewEdges: features,
      rarity,
      case: 'x'.repeat(bytes),
    });
  };
  const edges = (store) => store.entries.map(({ features }) => features[0] / 8).sort();
  for (const [edge, rarity] of [50, 1, 50, 50].entries()) keep(edge, rarity, 100);
  expect(edges(kept)).toEqual([0, 2, 3]);
  keep(4, 100, 9000);
  expect(edges(new KeptCases(folder))).toEqual([0, 2, 3]);
  folder.close();
  rmSync(folder.path, { recursive: true });
});
