import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLANTED_CAMPAIGN, PLANTED_TARGET, plantedFolder, summaryIn } from '../../test-support/campaigns.ts';
import { spvmorph } from '../../test-support/cli.ts';

test('each target and seed has its cases counted by how far they were checked, with reasons in words', () => {
  const folder = plantedFolder([]);
  const tiny = readFileSync(join(folder, 'seeds', 'tiny.spvasm'), 'utf8');
  const ending = '%never = OpLabel\nOpUnreachable\nOpFunctionEnd';
  writeFileSync(
    join(folder, 'seeds', '<b>.spvasm'),
    tiny.replace('OpReturn\nOpFunctionEnd', `OpBranch %never\n${ending}`),
  );
  for (const shard of [1, 2]) {
    const flags = [
      '--target',
      'cmd:true {in}',
      '--runs',
      '12',
      '--length',
      '2',
      '--jobs',
      '1',
      '--shard',
      `${shard}/2`,
    ];
    expect(spvmorph(folder, [...PLANTED_CAMPAIGN, ...flags, '--out', `part${shard}`]).status).toBe(0);
  }
  expect(spvmorph(folder, ['report', 'part1', 'part2', '--out', 'out']).status).toBe(0);
  const [copying, silent] = summaryIn(join(folder, 'out')).targets;
  const { compared, crashOnly } = copying;
  const reasons = [
    {
      reason: expect.stringMatching(/^the interpreter cannot run the seed: [^%\d]*OpUnreachable[^%\d]*$/),
      count: crashOnly,
    },
  ];
  expect(copying).toMatchObject({
    name: PLANTED_TARGET,
    crashOnlyReasons: reasons,
    seeds: [
      { seed: '<b>', compared: 0, crashOnly, crashOnlyReasons: reasons },
      { seed: 'tiny', compared, crashOnly: 0, crashOnlyReasons: [] },
    ],
  });
  expect(compared + crashOnly).toBe(12);
  expect(silent.crashOnlyReasons).toEqual([{ reason: 'the target gives no results to compare', count: 12 }]);
  const html = readFileSync(join(folder, 'out', 'report.html'), 'utf8');
  expect(html).toContain('the interpreter cannot run the seed');
  expect(html).not.toContain('<b>');
  expect(readFileSync(join(folder, 'out', 'summary.md'), 'utf8')).toContain(`${crashOnly} tested for crashes only`);
});
