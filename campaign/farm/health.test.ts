import { expect, test } from 'vitest';
import { Health } from './health.ts';

const beside = (...others) => new Health({ enter: async () => {}, read: async () => others }, () => {});
const hit = { target: 'b', kind: 'failed' };
const outage = { target: 'b', kind: 'out-of-order', cause: 'gone' };
const searched = { runs: [{ index: 7, trials: [hit, outage], isUnfinished: true }] };
const trialsAfter = async (health) => (await health.screen('job', { type: 'search' }, searched)).runs[0].trials;

test.each([
  [[], [hit]],
  [['a'], [hit]],
  [['b'], [hit, outage]],
  [['c'], [hit, outage]],
  [
    ['a', 'b'],
    [hit, outage],
  ],
])('beside a machine that lacks %j, an outage is passed on only if this one is no worse', async (other, trials) => {
  expect(await trialsAfter(beside(other))).toEqual(trials);
});

test('a run that breaks a machine twice is reported', async () => {
  const health = beside([]);
  expect([await trialsAfter(health), await trialsAfter(health)]).toEqual([[hit], [hit, outage]]);
});

test('a control task is left to a machine in order', async () => {
  const screen = (health) => health.screen('job', { type: 'control', target: 'b' }, { outage: 'gone' });
  expect([await screen(beside([])), await screen(beside(['b']))]).toEqual([undefined, { outage: 'gone' }]);
});
