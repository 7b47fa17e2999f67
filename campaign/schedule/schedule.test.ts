import { expect, test } from 'vitest';
import { Outages } from './outages.ts';
import { RunQueue } from './runs.ts';
import { TimeBudget } from './time-budget.ts';

test("a shard's open runs go first when it resumes", () => {
  const progress = { issued: 0, open: [] };
  const shard = { index: 1, count: 3 };
  const first = new RunQueue(progress, shard, 12);
  expect(first.take(3)).toEqual([1, 4, 7]);
  first.finish(4);
  const resumed = new RunQueue(progress, shard, 12);
  expect([resumed.take(9), resumed.isEmpty]).toEqual([[1, 7, 10], true]);
});

test('without --time, the search waits a minute for a target and then goes on without it, or gives up', () => {
  const outages = new Outages(['a', 'b'], false);
  outages.note('a', false, 0);
  expect([outages.takeDue(500), outages.takeDue(1500), outages.takeDue(1600)]).toEqual([undefined, 'a', undefined]);
  expect([outages.holdsUpSearch(59_000), outages.holdsUpSearch(61_000)]).toEqual([true, false]);
  outages.note('b', false, 70_000);
  expect([outages.isHopeless(100_000), outages.isHopeless(131_000)]).toEqual([false, true]);
});

test('with --time, the others go on at once, and it never gives up', () => {
  const outages = new Outages(['a', 'b'], true);
  outages.note('a', false, 0);
  expect(outages.holdsUpSearch(1)).toBe(false);
  outages.note('b', false, 0);
  expect([outages.holdsUpSearch(1), outages.isHopeless(1e9)]).toEqual([true, false]);
});

test('after --time, first the runs and then the shrinking are ended', () => {
  const time = new TimeBudget(60_000, 20_000);
  expect([41_000, 46_000, 71_000].map((now) => time.hasteAt(now))).toEqual([undefined, 'end-search', 'end-all']);
});

test('the search keeps half the workers while the backlog can still be shrunk in the time that follows it', () => {
  const time = new TimeBudget(60_000, 0);
  expect([8, 16].map((backlog) => time.shrinkSlots(2, backlog, 50_000))).toEqual([1, 2]);
});
