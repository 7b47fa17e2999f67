import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeTarget, parseTarget } from '../../targets/spec.ts';
import { findingsIn, PLANTED_TARGET, plantedFolder } from '../../test-support/campaigns.ts';
import { spvmorph } from '../../test-support/cli.ts';
import { scriptedCampaign } from '../../test-support/scripted-campaign.ts';
import { earlierPath, readEarlier } from '../findings/earlier.ts';

test('a night that is stopped before it has tried the earlier findings still passes them on', async () => {
  const folder = plantedFolder([['OpFAdd', 'echo "fatal: sum" >&2; kill -ABRT $$']]);
  const [monday, tuesday, wednesday] = ['monday', 'tuesday', 'wednesday'].map((name) => join(folder, name));
  const check = ['check', 'seeds', '--target', PLANTED_TARGET, '--jobs', '1', '--reduce-calls', '0'];
  spvmorph(folder, [...check, '--out', monday]);

  const targets = [parseTarget(PLANTED_TARGET)];
  const earlier = readEarlier(monday, tuesday, targets.map(describeTarget));
  await scriptedCampaign(tuesday, 1, { symptom: () => undefined, signal: AbortSignal.abort() }, { targets, earlier });

  spvmorph(folder, [...check, '--previous', tuesday, '--out', wednesday]);
  expect(findingsIn(wednesday)).toMatchObject([{ id: findingsIn(monday)[0].id, status: 'still-there' }]);
  expect(readdirSync(earlierPath(wednesday))).toEqual([]);
});
