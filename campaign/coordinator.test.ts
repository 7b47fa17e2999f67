import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { findingsIn } from '../test-support/campaigns.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { type Script, scriptedCampaign } from '../test-support/scripted-campaign.ts';
import { addKnown, readKnown } from './findings/known.ts';
import { writeReport } from './report/merge.ts';

test('while one run hangs, the other worker finishes 5,000 runs under ever newer guidance, which is logged', async () => {
  const out = scratchFolder();
  let release = () => {};
  const hang = new Promise<void>((resolve) => {
    release = resolve;
  });
  const snapshots = new Set<string>();
  const symptom: Script['symptom'] = (index, guidance) => {
    snapshots.add(JSON.stringify(guidance.bias));
    if (index === 5000) release();
    return index % 3 === 0 && index > 0 ? { kind: 'crash', signature: 'split', generic: false } : undefined;
  };
  const wait = (task) => (task.indexes?.includes(0) ? hang : undefined);
  expect(await scriptedCampaign(out, 5001, { symptom, wait, slots: 2 })).toMatchObject({ runs: 5001, findings: 1 });
  expect(snapshots.size).toBeGreaterThan(2);
  const logged = readdirSync(join(out, 'state', 'guidance')).map((name) =>
    JSON.parse(readFileSync(join(out, 'state', 'guidance', name), 'utf8')),
  );
  expect(new Set(logged.map(({ bias }) => JSON.stringify(bias)))).toEqual(snapshots);
  expect(existsSync(join(out, 'state', 'guidance', `${findingsIn(out)[0].guidance}.json`))).toBe(true);
});

test('when signatures explode, the later ones are filed without shrinking', async () => {
  const symptom = (index) => ({ kind: 'crash', signature: `bug ${index}`, generic: false }) as const;
  const wait = (task) => (task.type === 'shrink' && !task.asItStands ? sleep(100) : undefined);
  const { bugs } = await scriptedCampaign(scratchFolder(), 70, { symptom, wait });
  expect(bugs).toHaveLength(70);
  expect(bugs.filter(({ shrunk }) => shrunk).length).toBeLessThan(60);
});

const wrongResults: Script = {
  symptom: (index) =>
    index % 10 === 0 ? { kind: 'wrong-result', signature: 'wrong result', generic: true } : undefined,
  analysis: (run) => {
    if (run >= 2048) return { configuration: ['--ccp'], kinds: ['split_block', 'inline_function'] };
    if (run === 10) return { configuration: ['--ccp', '--loop-unroll'] };
    return {
      configuration: ['--ssa-rewrite', '--ccp'],
      kinds: run === 0 ? ['add_dead_block'] : ['add_dead_block', 'store'],
    };
  },
};

test('a few wrong results are shrunk and told apart, in shards as on one machine', async () => {
  const { bugs } = await scriptedCampaign(scratchFolder(), 3000, wrongResults, { guidance: false });
  expect(bugs.map(({ signature, hits }) => [signature, hits])).toEqual([
    ['wrong result in --ccp, with add_dead_block', 296],
    ['wrong result in --ccp, with inline_function', 3],
    ['wrong result in --loop-unroll, with add_dead_block', 1],
  ]);
  expect((await scriptedCampaign(scratchFolder(), 3000, { ...wrongResults, slots: 400 })).bugs).toEqual(bugs);
  const shards = [scratchFolder(), scratchFolder(), scratchFolder()];
  for (const [index, out] of shards.entries())
    await scriptedCampaign(out, 3000, wrongResults, { guidance: false, shard: { index, count: 3 } });
  expect(writeReport(shards, scratchFolder())).toMatchObject({ runs: 3000, bugs, warnings: [] });
  expect(writeReport(shards.slice(1), scratchFolder()).warnings).toEqual(['only 2 of 3 shards are in this report']);
});

test('a known wrong result covers those like it, and no others', async () => {
  const [out, file] = [scratchFolder(), join(scratchFolder(), 'known.json')];
  await scriptedCampaign(out, 1, wrongResults);
  expect([addKnown(file, findingsIn(out), {}), addKnown(file, findingsIn(out), { note: 'seen' })]).toEqual([
    [true],
    [false],
  ]);
  const later = {
    ...wrongResults,
    analysis: (run) => wrongResults.analysis?.(run + 10) ?? {},
  } satisfies Script;
  expect((await scriptedCampaign(scratchFolder(), 30, later, { known: readKnown(file) })).bugs).toMatchObject([
    { signature: 'wrong result in --loop-unroll, with add_dead_block', known: undefined },
    { signature: 'wrong result in --ccp, with add_dead_block, store', known: { note: 'seen' } },
  ]);
});

describe('damaged state', () => {
  const script = { ...wrongResults, files: () => ({ 'target.log': 'the log' }) };
  const damage = (out, name, change) => {
    const path = join(out, 'state', name);
    writeFileSync(path, change(readFileSync(path, 'utf8')));
  };

  test.each([() => '', (text) => text.slice(0, 100), (text) => text.replace('"runs":15', '"runs":4')])(
    'gives way to its copy',
    async (change) => {
      const out = scratchFolder();
      await scriptedCampaign(out, 15, script);
      damage(out, 'campaign.json', change);
      expect(await scriptedCampaign(out, 20, script)).toMatchObject({
        runs: 20,
        findings: 2,
        warnings: [expect.stringContaining('its copy is used')],
      });
      expect(existsSync(join(out, 'state', 'campaign.json.damaged'))).toBe(true);
    },
  );

  test('is rebuilt from the findings when nothing else is left', async () => {
    const out = scratchFolder();
    const { bugs } = await scriptedCampaign(out, 15, script);
    const samples = readdirSync(join(out, 'state', 'samples')).map((name) => join('samples', name));
    for (const name of ['campaign.json', 'campaign.copy.json', ...samples]) damage(out, name, () => '');
    for (const into of [scratchFolder(), out]) {
      const report = writeReport([out], into);
      expect(report.bugs).toEqual(bugs);
      expect(report.warnings.join()).toContain('rebuilt from the findings');
      expect(readFileSync(join(into, 'findings', bugs[0].id, 'target.log'), 'utf8')).toBe('the log');
    }
    expect((await scriptedCampaign(out, 5, script)).bugs.map(({ id }) => id).sort()).toEqual(
      bugs.map(({ id }) => id).sort(),
    );
  });

  test('is not what a newer version wrote, which is refused and left as it is', async () => {
    const out = scratchFolder();
    await scriptedCampaign(out, 5, script);
    damage(out, 'campaign.json', (text) => text.replace('"formatVersion":2', '"formatVersion":3'));
    await expect(scriptedCampaign(out, 10, script)).rejects.toThrow('needs a newer spvmorph');
    expect(readFileSync(join(out, 'state', 'campaign.json'), 'utf8')).toContain('"formatVersion":3');
  });
});
