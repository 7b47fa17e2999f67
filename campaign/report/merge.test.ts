import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn } from '../../test-support/campaigns.ts';
import { scratchFolder } from '../../test-support/cli.ts';
import { type Script, scriptedCampaign } from '../../test-support/scripted-campaign.ts';
import { writeReport } from './merge.ts';

/** Campaigns with one random seed and one target, as any two of `check` are, whose run 0 has a cause of its own. */
async function campaignFinding(cause: string, length: number): Promise<string> {
  const out = scratchFolder();
  const script: Script = {
    symptom: () => ({ kind: 'wrong-result', signature: 'wrong result', generic: true }),
    cause: () => cause,
    files: () => ({ 'target.log': cause }),
  };
  await scriptedCampaign(out, 1, script, { generation: { length } });
  return out;
}

const logsIn = (out: string): Record<string, string> =>
  Object.fromEntries(
    findingsIn(out).map(({ signature, folder }) => [signature, readFileSync(join(folder, 'target.log'), 'utf8')]),
  );

test('findings from the same run of different campaigns each keep their own files', async () => {
  const [both, all] = [scratchFolder(), scratchFolder()];
  writeReport([await campaignFinding('a', 1), await campaignFinding('b', 2)], both);
  expect(logsIn(both)).toEqual({ a: 'a', b: 'b' });
  writeReport([await campaignFinding('c', 3), both], all);
  expect(logsIn(all)).toEqual({ a: 'a', b: 'b', c: 'c' });
});

test('a report is not lost to another campaign that has the same random seed and symptom', async () => {
  const [out, other] = [scratchFolder(), await campaignFinding('b', 2)];
  writeReport([await campaignFinding('a', 1)], out);
  expect(() => writeReport([other], out)).toThrow('it holds the findings of other campaigns');
  expect(logsIn(out)).toEqual({ a: 'a' });
});

test('a case that could not be checked is still a gap in a merged report', async () => {
  const out = scratchFolder();
  await scriptedCampaign(out, 1, { symptom: () => undefined }, { unread: ['b.spv: it is cut short'] });
  expect(writeReport([out], scratchFolder()).gaps).toEqual(['a case was not checked: b.spv: it is cut short']);
});
