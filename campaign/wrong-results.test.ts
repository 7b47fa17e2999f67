import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn, summaryIn } from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { plantMiscompilations, TRIGGERED } from '../test-support/miscompilations.ts';

test('each planted miscompilation is found and shrunk', () => {
  const folder = scratchFolder();
  const targets = plantMiscompilations(folder, TRIGGERED);
  const config = {
    targets,
    corpus: 'seeds',
    out: 'out',
    seed: 1,
    only: ['add_dead_block'],
    length: 6,
    runs: 1,
    jobs: 1,
    reduceCalls: 0,
  };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  expect(spvmorph(folder, ['campaign', '--config', 'config.json']).status).toBe(1);
  const findings = findingsIn(join(folder, 'out'));
  expect(findings.map(({ target }) => target).sort()).toEqual(Object.keys(TRIGGERED).sort());
  for (const finding of findings) expect(finding).toMatchObject({ kind: 'wrong-result', shrunk: true, entries: 1 });

  const swapped = findings.find(({ target }) => target === 'swapped subtraction')?.folder ?? '';
  const [expected, actual] = ['expected.txt', 'actual.txt'].map((name) => readFileSync(join(swapped, name), 'utf8'));
  expect(actual).not.toBe(expected);
  expect(spvmorph(folder, ['repro', swapped, '--config', 'config.json']).status).toBe(1);
  expect(spvmorph(folder, ['repro', swapped, '--target', 'cmd:cp {in} {out}']).status).toBe(0);
});

test('a compiler that only copies gives no finding and no discarded run', () => {
  const folder = scratchFolder();
  const flags = ['--target', 'cmd:cp {in} {out}', '--runs', '40', '--seed', '1', '--jobs', '1', '--out', 'out'];
  expect(spvmorph(folder, ['campaign', ...flags]).status).toBe(0);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({
    discards: [],
    findings: 0,
    targets: [{ outcomes: { pass: 40 }, compared: expect.toSatisfy((count) => count > 30) }],
  });
});
