// What users stored with a release opens whole in every later one.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn, summaryIn } from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { dataFolder } from '../test-support/samples.ts';

const released = join(dataFolder, 'released', '1');
const WRONG_RESULT = 'cmd-wrong-result-d416638a';

function setUp() {
  const folder = scratchFolder();
  cpSync(released, folder, { recursive: true });
  return {
    folder,
    run: (line: string) => spvmorph(folder, line.split(' ')),
    read: (name: string) => readFileSync(join(folder, name)),
  };
}

test.each(['variant.transformations', 'variant.transformations_json', 'pinned.transformations'])(
  '%s replays to the same bytes',
  (name) => {
    const { run, read } = setUp();
    expect(run(`replay seeds/sum.spvasm ${name} -o again.spv --strict`).status).toBe(0);
    expect(read('again.spv')).toEqual(read(name.replace(/\..*/, '.spv')));
  },
);

test.each(['seeds/sum.spvasm', 'pinned.spv'])('the facts and inputs of %s give the same outputs', (name) => {
  const { run, read } = setUp();
  expect(run(`run ${name}`)).toMatchObject({ status: 0, stdout: `${read('sum.outputs.txt')}` });
});

test('the config and the known bugs drive a new campaign', () => {
  const { folder, run } = setUp();
  expect(run('campaign --config nightly.json --known known.json --runs 60 --out new').status).toBe(1);
  const findings = findingsIn(join(folder, 'new'));
  expect(findings.find(({ kind }) => kind === 'crash')).toMatchObject({ known: { note: 'fixed in main' } });
  expect(findings.filter(({ known }) => !known).map(({ kind }) => kind)).toEqual(['error']);
});

test('a finished campaign is reported, merged and run again', () => {
  const { folder, run } = setUp();
  const { runs, bugs, targets } = summaryIn(join(released, 'finished'));
  const kept = { runs, bugs: bugs.map(({ signature: _, ...rest }) => rest), targets };
  for (const out of ['merged', 'finished']) {
    expect(run(`report finished --out ${out} --fail-on-new`).status).toBe(1);
    expect(summaryIn(join(folder, out))).toMatchObject(kept);
    for (const { id } of bugs) {
      const [then, now] = [join(released, 'finished'), join(folder, out)].map((at) => join(at, 'findings', id));
      expect(readdirSync(now)).toEqual(expect.arrayContaining(readdirSync(then)));
      expect(readFileSync(join(now, 'variant.spv'))).toEqual(readFileSync(join(then, 'variant.spv')));
    }
  }
});

test('a finding reproduces, and is added to the known bugs', () => {
  const { folder, run, read } = setUp();
  const repro = (target: string) =>
    spvmorph(folder, ['repro', `finished/findings/${WRONG_RESULT}`, '--target', target]);
  expect([repro('cmd:./cc {in} {out}').status, repro('cmd:cp {in} {out}').status]).toEqual([1, 0]);
  expect(run('known finished --known known.json').stdout.match(/^already known/gm)).toHaveLength(2);
  expect(JSON.parse(`${read('known.json')}`).bugs).toHaveLength(3);
});

test('an interrupted campaign resumes, with its finding kept and its waiting hit put down to it', () => {
  const { folder, run, read } = setUp();
  const variant = `interrupted/findings/${WRONG_RESULT}/variant.spv`;
  const before = read(variant);
  expect(run('campaign --config nightly.json --out interrupted --runs 7').status).toBe(1);
  const expected = {
    runs: 7,
    discarded: 0,
    complete: true,
    unattributed: 0,
    unfiled: [],
    bugs: [{ id: WRONG_RESULT, hits: 2 }],
  };
  expect(summaryIn(join(folder, 'interrupted'))).toMatchObject(expected);
  expect(run('campaign --config nightly.json --out interrupted --runs 60').status).toBe(1);
  expect(summaryIn(join(folder, 'interrupted'))).toMatchObject({ runs: 60, findings: 3 });
  expect(read(variant)).toEqual(before);
});
