// An outage or a flaky compiler is no bug, and costs the night as little as it can.
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  findingsIn,
  PLANTED_CAMPAIGN,
  type PlantedBug,
  plantedFolder,
  savedRuns,
  startSpvmorph,
  summaryIn,
  until,
} from '../test-support/campaigns.ts';
import { spvmorph } from '../test-support/cli.ts';
import { parseSize } from './config.ts';

const CAMPAIGN = [
  ...PLANTED_CAMPAIGN,
  ...'--out out --jobs 1 --only add_type_matrix --length 1 --reduce-calls 0'.split(' '),
];

/** Fails one call in `period`, at places that look random and are the same on every run. */
const nowAndThen = (period: number): string =>
  `echo >> calls; [ $(( $(wc -l < calls | cksum | cut -d' ' -f1) % ${period} )) = 0 ] && { echo "fatal: lost the device"; kill -ABRT $$; }`;

function campaignOn(bug: PlantedBug, flags: string) {
  const folder = plantedFolder([bug]);
  const { status } = spvmorph(folder, [...CAMPAIGN, ...flags.split(' ')]);
  return { status, folder, summary: summaryIn(join(folder, 'out')), findings: findingsIn(join(folder, 'out')) };
}

test.each([
  ['one call in ten', nowAndThen(10)],
  ['every second call', 'if [ -e once ]; then rm once; else : > once; exit 1; fi'],
])('a compiler that fails %s is flaky, and has no bug', (_, effect) => {
  const { status, summary } = campaignOn(['OpReturn', effect], '--runs 80');
  expect(summary).toMatchObject({ newFindings: 0, warnings: [expect.stringContaining('is flaky')] });
  expect(status).toBe(summary.untested.length > 0 ? 2 : 0);
});

test('a bug of the module that strikes now and then is filed with its rate', () => {
  const { status, findings } = campaignOn(['OpTypeMatrix', nowAndThen(3)], '--runs 12');
  expect([status, findings]).toMatchObject([
    1,
    [{ entries: 1, rate: expect.toSatisfy((rate) => rate > 0.15 && rate < 0.6) }],
  ]);
  expect(readFileSync(join(findings[0].folder, 'README.md'), 'utf8')).toMatch(/about \d+% of calls/);
});

test('an outage is waited out, and every run is made', async () => {
  const folder = plantedFolder([['OpReturn', '[ -e down ] && { echo "error: no licence server"; exit 1; }']]);
  const { ended, output } = startSpvmorph(folder, [...CAMPAIGN, '--runs', '150']);
  await until(() => savedRuns(join(folder, 'out')) > 0);
  writeFileSync(join(folder, 'down'), '');
  await until(() => output().includes('is out of order'));
  rmSync(join(folder, 'down'));
  expect(await ended).toBe(0);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({ findings: 0, targets: [{ outcomes: { pass: 150 } }] });
});

test('only a new hang gets the full time limit', () => {
  const { summary, folder } = campaignOn(
    ['OpTypeMatrix', 'sleep 3; echo >> waited; sleep 600'],
    '--runs 6 --timeout 2s',
  );
  expect(summary.bugs).toMatchObject([{ kind: 'hang', hits: 6 }]);
  expect(readFileSync(join(folder, 'waited'), 'utf8').length).toBeLessThanOrEqual(3);
});

test('a call that is only slow is no hang', () => {
  expect(campaignOn(['OpTypeMatrix', 'sleep 1.5'], '--runs 2').summary).toMatchObject({
    findings: 0,
    targets: [{ outcomes: { pass: 2 } }],
  });
});

test("a log's NUL and escape bytes stay out of the Markdown", () => {
  const { findings, folder } = campaignOn(
    ['OpTypeMatrix', String.raw`printf 'error: \033[31mred\000 \007ink\n'; exit 1`],
    '--runs 1',
  );
  for (const path of [join(findings[0].folder, 'README.md'), join(folder, 'out', 'summary.md')])
    expect(readFileSync(path, 'utf8')).toMatch(/^[\P{Cc}\n]*red[\P{Cc}\n]*$/u);
});

test('a memory limit that looks like bytes is questioned', () => {
  expect(() => parseSize('2147483648', '--memory')).toThrow(/looks like bytes/);
  expect(parseSize('2048', '--memory')).toBe(2 ** 31);
});

test('a campaign that is suspended keeps its folder', async () => {
  const folder = plantedFolder([]);
  const first = startSpvmorph(folder, CAMPAIGN);
  await until(() => savedRuns(join(folder, 'out')) > 0);
  first.child.kill('SIGSTOP');
  // However old the lock looks.
  for (const name of readdirSync(join(folder, 'out', 'state'))) utimesSync(join(folder, 'out', 'state', name), 0, 0);
  expect(spvmorph(folder, [...CAMPAIGN, '--runs', '1']).stderr).toContain(
    `in use by another campaign (process ${first.child.pid}`,
  );
});

test("resuming keeps a user's notes and edits in a finding that is shrunk further", async () => {
  // The calls that confirm the bug are quick, and those that shrink it are too slow to end before the interruption.
  const slowDown = 'echo >> calls; [ -e quick ] || [ $(wc -l < calls) -le 12 ] || sleep 2';
  const folder = plantedFolder([['OpTypeMatrix', `${slowDown}; echo "fatal: matrix"; kill -ABRT $$`]]);
  const [out, words] = [join(folder, 'out'), [...CAMPAIGN, '--length', '30', '--runs', '1', '--reduce-calls', '600']];
  const first = startSpvmorph(folder, words);
  await until(() => savedRuns(out) > 0);
  first.child.kill('SIGINT');
  await first.ended;
  const [{ folder: path, shrunk }] = findingsIn(out);
  expect(shrunk).toBe(false);
  writeFileSync(join(path, 'notes.txt'), 'mine');
  appendFileSync(join(path, 'README.md'), 'My edit.');
  writeFileSync(join(folder, 'quick'), '');
  spvmorph(folder, words);
  expect(findingsIn(out)).toMatchObject([{ folder: path, shrunk: true }]);
  expect(readFileSync(join(path, 'README.md'), 'utf8')).toMatch(/My edit\.$/);
  expect(['notes.txt', 'new-README.md', 'reduced.spv'].map((name) => existsSync(join(path, name)))).toEqual([
    true,
    true,
    true,
  ]);
});
