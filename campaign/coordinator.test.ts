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
  cause: (run) => `wrong result: ${run === 2500 ? 'rare' : run === 10 ? 'early' : 'common'}`,
};

test('a rare cause is filed however common another is, in shards as on one machine', async () => {
  const { bugs, unattributed } = await scriptedCampaign(scratchFolder(), 3000, wrongResults, { guidance: false });
  expect(bugs.map(({ signature, hits }) => [signature, hits]).sort()).toEqual([
    ['wrong result: common', 298],
    ['wrong result: early', 1],
    ['wrong result: rare', 1],
  ]);
  expect(unattributed).toBe(0);
  expect((await scriptedCampaign(scratchFolder(), 3000, { ...wrongResults, slots: 400 })).bugs).toEqual(bugs);
  const shards = [scratchFolder(), scratchFolder(), scratchFolder()];
  for (const [index, out] of shards.entries())
    await scriptedCampaign(out, 3000, wrongResults, { guidance: false, shard: { index, count: 3 } });
  expect(writeReport(shards, scratchFolder())).toMatchObject({ runs: 3000, bugs, warnings: [] });
  expect(writeReport(shards.slice(1), scratchFolder()).warnings).toEqual(['only 2 of 3 shards are in this report']);
});

test('a known wrong result covers its cause, whatever steps lead there, and no other', async () => {
  const [out, file] = [scratchFolder(), join(scratchFolder(), 'known.json')];
  await scriptedCampaign(out, 1, wrongResults);
  expect([addKnown(file, findingsIn(out), {}), addKnown(file, findingsIn(out), { note: 'seen' })]).toEqual([
    [true],
    [false],
  ]);
  const later = {
    ...wrongResults,
    cause: (run) => wrongResults.cause(run + 10),
    analysis: () => ({ kinds: ['store'] }),
  } satisfies Script;
  expect((await scriptedCampaign(scratchFolder(), 30, later, { known: readKnown(file) })).bugs).toMatchObject([
    { signature: 'wrong result: early', known: undefined },
    { signature: 'wrong result: common', known: { note: 'seen' } },
  ]);
});

test('a known bug that is named by its family still matches', async () => {
  const family = { signature: 'wrong result', pass: '--ccp', kinds: ['add_dead_block', 'store'] };
  const known = [{ signature: 'wrong result in --ccp, with add_dead_block, store', family }];
  const script: Script = { ...wrongResults, analysis: (run) => (run === 10 ? { kinds: ['inline_function'] } : {}) };
  const { bugs } = await scriptedCampaign(scratchFolder(), 30, script, { known });
  expect(bugs.map((bug) => [bug.signature, !!bug.known])).toEqual([
    ['wrong result: early', false],
    ['wrong result: common', true],
  ]);
});

test('a hit that no known cause explains keeps the night red, although it was never examined', async () => {
  const stop = new AbortController();
  const script: Script = {
    ...wrongResults,
    symptom(index, guidance) {
      if (index === 10) stop.abort();
      return wrongResults.symptom(index, guidance);
    },
    signal: stop.signal,
  };
  const known = [{ signature: 'wrong result: common', cause: 'wrong result: common' }];
  expect(await scriptedCampaign(scratchFolder(), 30, script, { known })).toMatchObject({
    findings: 1,
    newFindings: 1,
    unfiled: [{ signature: 'wrong result', hits: 1, known: false }],
  });
});

test('a hang that ends when it is shrunk is dropped beside another, and is filed if it is the only one', async () => {
  const hangsAfter = async (runs: number, firstToEnd: number) => {
    const script: Script = {
      symptom: () => ({ kind: 'hang', signature: 'hang', generic: true }),
      cause: (run) => `hang ${run}`,
      analysis: (run) => (run >= firstToEnd ? { outcome: 'not-interesting' } : {}),
    };
    const { bugs, unfiled } = await scriptedCampaign(scratchFolder(), runs, script);
    return { filed: bugs.map(({ signature }) => signature), unfiled };
  };
  expect(await hangsAfter(2, 1)).toEqual({ filed: ['hang 0'], unfiled: [] });
  expect(await hangsAfter(1, 0)).toEqual({ filed: ['hang 0'], unfiled: [] });
});

test('wrong results, and then what the usual flags reach, come first', async () => {
  const script: Script = {
    symptom: (run) =>
      run === 3
        ? wrongResults.symptom(0, undefined)
        : { kind: 'crash', signature: `bug ${Math.min(run, 1)}`, generic: false },
    analysis: (run) => ({ reachedBy: run === 0 ? ['-O'] : [], versions: ['spirv-opt: SPIRV-Tools v2019.1'] }),
  };
  const { bugs, warnings } = await scriptedCampaign(scratchFolder(), 4, script);
  expect(bugs.map(({ signature }) => signature)).toEqual(['wrong result', 'bug 0', 'bug 1']);
  expect(warnings).toEqual([expect.stringContaining('spirv-opt is an old release, from 2019')]);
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
