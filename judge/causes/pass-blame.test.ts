import { expect, test } from 'vitest';
import { bareCaseOf } from '../../case/reference.ts';
import { times } from '../../spirv/lists.ts';
import { fixture } from '../../test-support/fixture.ts';
import { blamePass } from './pass-blame.ts';
import { Suspects } from './suspects.ts';

const passes = times(40, (at) => `--pass-${at % 15}`);
const failure = { kind: 'error', signature: 'it broke', generic: false, log: '' };
const hit = { case: bareCaseOf({ ...fixture({}).before, name: 'idle' }), configuration: passes, failure, rate: 1 };

/** How many passes are blamed on a compiler that fails from the `first`, and how many calls that took. */
async function blame(first: number, suspects?: Suspects): Promise<[length: number, calls: number]> {
  let calls = 0;
  const examiner = {
    target: { passesIn: async () => ({ options: [], passes }) },
    async examine(_, list) {
      calls++;
      return list.length >= first ? failure : { kind: 'pass' };
    },
  };
  return [(await blamePass(examiner, hit, {}, suspects)).configuration.length, calls];
}

test('a pass that has been blamed before is found in two calls', async () => {
  const suspects = new Suspects();
  expect((await blame(23, suspects))[1]).toBeGreaterThan(4);
  expect(await blame(23, suspects)).toEqual([23, 2]);
});

test('suspects do not get the blame for another pass', async () => {
  const suspects = new Suspects();
  for (const first of [...times(40, (at) => ((7 * at) % 40) + 1), 40, 1]) {
    const [length, calls] = await blame(first, suspects);
    expect(length).toBe(first);
    expect(calls).toBeLessThanOrEqual(11);
  }
});
