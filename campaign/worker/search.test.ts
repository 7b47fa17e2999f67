import { expect, test, vi } from 'vitest';
import { bareCaseOf } from '../../case/reference.ts';
import { fixture } from '../../test-support/fixture.ts';
import { Reaches } from './reaches.ts';
import { search } from './search.ts';

vi.mock('./hits.ts', () => ({ packHit: async () => ({ kind: 'crash' }) }));

const given = bareCaseOf({ ...fixture({}).before, name: 'idle' });
const RECIPES = { '-O': [['-O']], '-Os': [['-Os']] };

function benchOf(name: string, judge: (configuration: string[]) => object) {
  const target = { recipes: RECIPES, configurations: () => [['-O'], ['-Os'], ['--ccp']] };
  const examiner = { target, mask: (word) => word };
  return { name, judge: { examiner, control: { prepare() {} }, judge: async (_, list) => judge(list) } };
}

function searcherOf(benches, plan = {}) {
  const drawn = { case: { ...given, seed: { ...given.seed, source: 'generated' } }, donors: [] };
  const drawing = { draw: () => drawn, bareSeedFor() {} };
  const { signal } = new AbortController();
  const searcher = { plan: { randomSeed: 1, ...plan }, drawing, benches, reaches: new Reaches(), signal };
  return () => search(searcher, 0, { absent: [], filed: [] });
}

test('a hit outlasts a fault of ours later in its run', async () => {
  const crashing = benchOf('first', ([word]) => (word === '-O' ? { kind: 'failed', case: given } : { kind: 'pass' }));
  const { trials, discard } = await searcherOf([crashing, benchOf('second', () => null.kind)])();
  expect(discard.reason).toContain('TypeError');
  expect(trials).toMatchObject([{ target: 'first', kind: 'failed' }]);
});

test.each([
  [true, ['-O', '-Os', '--ccp', '-O', '--ccp']],
  [false, ['-O', '-Os', '--ccp', '-O', '-Os', '--ccp']],
])('with coverage %s, a case that takes the same edges twice gets the lists %j', async (coverage, expected) => {
  const lists = [];
  const edges = { build: 'one', counts: Uint8Array.of(0, 1) };
  const run = searcherOf([benchOf('opt', (list) => lists.push(...list) && { kind: 'pass', edges })], { coverage });
  await run();
  await run();
  expect(lists).toEqual(expected);
});
