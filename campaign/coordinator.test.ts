import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digestOf } from '../case/packing.ts';
import { findingsIn } from '../test-support/campaigns.ts';
import { scratchFolder } from '../test-support/cli.ts';
import { type Script, scriptedCampaign } from '../test-support/scripted-campaign.ts';
import { addKnown, readKnown } from './findings/known.ts';
import { writeReport } from './report/merge.ts';

test('guidance depends on neither the number of workers nor restarts', async () => {
  const symptom: Script['symptom'] = (index, guidance) =>
    index % 7 === 0 ? { kind: 'crash', signature: `under ${digestOf(guidance)}`, generic: false } : undefined;
  const { bugs } = await scriptedCampaign(scratchFolder(), 1500, { symptom });
  // The first two of six windows share the initial guidance.
  expect(bugs).toHaveLength(5);
  expect((await scriptedCampaign(scratchFolder(), 1500, { symptom, slots: 400 })).bugs).toEqual(bugs);
  const out = scratchFolder();
  for (const runs of [100, 512, 900]) await scriptedCampaign(out, runs, { symptom, slots: 5 });
  expect((await scriptedCampaign(out, 1500, { symptom })).bugs).toEqual(bugs);
});

const wrongResults: Script = {
  symptom: (index) =>
    index % 10 === 0 ? { kind: 'wrong-result', signature: 'wrong result', generic: true } : undefined,
  analysis: ({ run }) => {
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
  const shards = [scratchFolder(), scratchFolder(), scratchFolder()];
  for (const [index, out] of shards.entries())
    await scriptedCampaign(out, 3000, wrongResults, { guidance: false, shard: { index, count: 3 } });
  expect(writeReport(shards, scratchFolder(), undefined)).toMatchObject({ runs: 3000, bugs, warnings: [] });
  expect(writeReport(shards.slice(1), scratchFolder(), undefined).warnings).toEqual([
    'only 2 of 3 shards are in this report',
  ]);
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
    analysis: (hit) => wrongResults.analysis?.({ ...hit, run: hit.run + 10 }) ?? {},
  } satisfies Script;
  expect((await scriptedCampaign(scratchFolder(), 30, later, { known: readKnown(file) })).bugs).toMatchObject([
    { signature: 'wrong result in --loop-unroll, with add_dead_block', known: undefined },
    { signature: 'wrong result in --ccp, with add_dead_block, store', known: { note: 'seen' } },
  ]);
});

test('a damaged or newer state is refused, and left as it is', async () => {
  const out = scratchFolder();
  const path = join(out, 'state', 'campaign.json');
  await scriptedCampaign(out, 5, wrongResults);
  const text = readFileSync(path, 'utf8');
  for (const [changed, cause] of [
    [text.slice(0, 100), 'broken JSON'],
    [text.replace('"runs":5', '"runs":4'), 'damaged'],
    [text.replace('"formatVersion":1', '"formatVersion":2'), 'needs a newer spvmorph'],
  ]) {
    writeFileSync(path, changed);
    await expect(scriptedCampaign(out, 10, wrongResults)).rejects.toThrow(cause);
    expect(readFileSync(path, 'utf8')).toBe(changed);
  }
});
