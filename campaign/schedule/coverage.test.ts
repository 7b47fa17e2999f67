import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../test-support/cli.ts';
import { CampaignFolder } from '../state/folder.ts';
import { KeptCases } from '../state/kept.ts';
import { emptyLedger } from '../state/ledger.ts';
import { Coverage } from './coverage.ts';

test("a kept case is tried anew only once its target has answered as another build, or is no longer the campaign's", () => {
  const folder = new CampaignFolder(scratchFolder());
  onTestFinished(() => folder.close());
  const kept = new KeptCases(folder);
  for (const target of ['quick', 'late', 'gone'])
    kept.write(undefined, { target, build: '1', features: [8], onNewEdges: [], rarity: 1, case: 'x' });
  const ledger = { ...emptyLedger(), targets: ['quick', 'late'].map((name) => ({ spec: { name } })) };
  const coverage = new Coverage(ledger, 1, kept);
  const answer = (target, build) => coverage.enter({ finds: [{ reaches: [{ target, build, features: [8] }] }] });
  const retried = () =>
    Array.from({ length: 50 }, (_, run) => coverage.pickParent(run, undefined))
      .filter((parent) => parent?.errand === 'retry')
      .map(({ target }) => target);

  answer('quick', '1');
  expect(retried()).toEqual(['gone']);
  answer('late', '2');
  expect(retried()).toEqual(['late']);
});
