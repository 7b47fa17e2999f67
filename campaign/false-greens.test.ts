// A night that saw a bug, or tested nothing, is never green.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readSequence } from '../case/sequence-files.ts';
import {
  findingsIn,
  PLANTED_CAMPAIGN,
  PLANTED_TARGET,
  type PlantedBug,
  plantedFolder,
  savedRuns,
  startSpvmorph,
  summaryIn,
  until,
  writeCompiler,
} from '../test-support/campaigns.ts';
import { scratchFolder, spvmorph } from '../test-support/cli.ts';
import { plantMiscompilations, TRIGGERED } from '../test-support/miscompilations.ts';
import { dataFolder } from '../test-support/samples.ts';
import { requireTool } from '../test-support/spirv-tools.ts';

const CRASH: PlantedBug = ['OpTypeMatrix', 'echo "fatal: matrix"; kill -ABRT $$'];
const CAMPAIGN = [
  ...PLANTED_CAMPAIGN,
  ...'--out out --jobs 1 --only add_type_matrix --length 1 --reduce-calls 0'.split(' '),
];

function setUp(bugs: readonly PlantedBug[]) {
  const folder = plantedFolder(bugs);
  const out = join(folder, 'out');
  return {
    folder,
    out,
    campaign: (flags: string) => spvmorph(folder, [...CAMPAIGN, ...flags.split(' ')]),
    run: (line: string) => spvmorph(folder, line.split(' ')),
  };
}

describe('a seed that fails by itself', () => {
  test('is a finding with no steps, although every variant hides it, and variants show other bugs', () => {
    const { out, campaign } = setUp([CRASH, ['OpFAdd', 'echo "error: sum"; exit 1']]);
    expect(campaign('--runs 3 --reduce-calls 40').status).toBe(1);
    const [variant, seed] = findingsIn(out);
    expect([variant, seed]).toMatchObject([
      { signature: 'fatal: matrix' },
      { signature: 'error: sum', entries: 0, source: 'corpus' },
    ]);
    expect(readSequence(join(seed.folder, 'variant.transformations')).entries).toEqual([]);
    expect(readFileSync(join(seed.folder, 'reduced.spvasm'), 'utf8')).not.toContain('OpStore');
  });

  test('leaves the target untested once it is known, if nothing else is tried', () => {
    const { campaign, run } = setUp([['OpFAdd', 'echo "error: sum"; exit 1']]);
    expect(campaign('--runs 2').status).toBe(1);
    run('known out --known known.json');
    expect(campaign('--runs 2 --out next --known known.json')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('the seeds themselves fail'),
    });
  });

  test('is reduced also where it is miscompiled', () => {
    const folder = scratchFolder();
    const targets = plantMiscompilations(folder, { mine: TRIGGERED['swapped subtraction'] });
    writeFileSync(join(folder, 'cc'), readFileSync(join(folder, 'cc'), 'utf8').replace('*OpCopyObject*', '*OpISub*'));
    writeFileSync(
      join(folder, 'config.json'),
      JSON.stringify({ targets, corpus: 'seeds', only: ['split_block'], length: 1, runs: 2, seed: 1 }),
    );
    expect(spvmorph(folder, ['campaign', '--config', 'config.json', '--out', 'out']).status).toBe(1);
    const findings = findingsIn(join(folder, 'out'));
    expect(findings).toMatchObject([
      { kind: 'wrong-result', entries: 0, hits: 2, signature: expect.stringContaining('OpISub') },
    ]);
    expect(readFileSync(join(findings[0].folder, 'reduced.spvasm'), 'utf8').split('\n').length).toBeLessThan(80);
    expect(spvmorph(findings[0].folder, ['run', 'reduced.spv']).status).toBe(0);
  });

  test("is filed where it fails only when the user's list runs with no target environment", () => {
    const folder = plantedFolder([]);
    const script = `#!/bin/sh
case "$*" in *--target-env*) ;; *-O*) '${requireTool('spirv-dis')}' "$2" | grep -q OpFAdd && kill -SEGV $$ ;; esac
exec '${requireTool('spirv-opt')}' "$@"`;
    writeFileSync(join(folder, 'opt'), script, { mode: 0o755 });
    writeFileSync(
      join(folder, 'config.json'),
      JSON.stringify({ targets: [{ target: 'spirv-opt:./opt', args: ['-O'] }] }),
    );
    const flags =
      '--config config.json --corpus seeds --runs 1 --only split_block --length 1 --reduce-calls 0 --out out';
    expect(spvmorph(folder, ['campaign', ...flags.split(' ')]).status).toBe(1);
    expect(findingsIn(join(folder, 'out'))).toMatchObject([{ kind: 'crash', entries: 0 }]);
  });

  test('is filed against the real spirv-opt -O', () => {
    const folder = scratchFolder();
    const name = 'merge-return-after-dead-branches.vulkan1.1.spvasm';
    copyFileSync(join(dataFolder, 'failing-seeds', name), join(folder, name));
    writeFileSync(join(folder, 'config.json'), JSON.stringify({ targets: [{ target: 'spirv-opt', args: ['-O'] }] }));
    const flags = `--config config.json --corpus ${name} --runs 1 --only split_block --length 1 --seed 1 --out out`;
    expect(spvmorph(folder, ['campaign', ...flags.split(' ')]).status).toBe(1);
    expect(findingsIn(join(folder, 'out'))).toMatchObject([
      { kind: 'error', entries: 0, configuration: ['--eliminate-dead-branches', '--merge-return'] },
    ]);
  });
});

describe('a target that was not tested gives exit 2, and heads every report', () => {
  test.each<[string, PlantedBug, string, RegExp]>([
    [
      'skips every case',
      ['OpStore', 'echo "error: stores are not supported"; exit 1'],
      '--runs 3',
      /only 0 of 3 cases.*stores are not supported/,
    ],
    ['fails on anything', ['OpReturn', 'echo "error: no licence"; exit 1'], '--time 2s', /out of order.*no licence/],
  ])('one that %s', (_, bug, budget, cause) => {
    const { out, campaign, run } = setUp([bug]);
    expect(campaign(`${budget} --exit-zero`)).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
    expect(summaryIn(out)).toMatchObject({ findings: 0, untested: [{ target: PLANTED_TARGET }] });
    const read = (name) => readFileSync(join(out, name), 'utf8');
    expect([read('summary.md').split('\n')[0], /<h1.*/.exec(read('report.html'))[0]]).toEqual(
      Array(2).fill(expect.stringContaining('not tested')),
    );
    expect(read('junit.xml')).toMatch(/<testsuites [^>]*errors="1"[\s\S]*<error type="untested"/);
    expect(run('report out --fail-on-new').status).toBe(2);
  });

  test('one that is deleted in mid-run, whose earlier finding is kept', async () => {
    const { folder, out } = setUp([CRASH]);
    const { ended } = startSpvmorph(folder, [...CAMPAIGN, '--time', '8s']);
    await until(() => savedRuns(out) > 0 && findingsIn(out).length > 0);
    rmSync(join(folder, 'cc'));
    expect(await ended).toBe(2);
    expect(summaryIn(out)).toMatchObject({
      bugs: [{ signature: 'fatal: matrix' }],
      untested: [{ cause: expect.stringContaining('out of order') }],
    });
  });
});

test('a crash is filed although another call of its run hangs past --time', () => {
  const { folder, out, campaign } = setUp([CRASH]);
  writeCompiler(folder, [['OpTypeMatrix', 'exec sleep 600']], 'stuck');
  spvmorph(folder, [...CAMPAIGN, '--target', 'cmd:./stuck {in} {out}', '--time', '3s', '--timeout', '10m']);
  expect(summaryIn(out)).toMatchObject({ runs: 0, bugs: [{ signature: 'fatal: matrix', hits: 1 }] });
  expect(campaign('--runs 1').stderr).toContain('differs in its targets');
});

test('crashes are told apart whatever the compiler prints first', () => {
  const chatter = 'echo "parse: 0 errors"; echo "cannot open the cache"';
  const crash = (trigger: string, words: string): PlantedBug => [
    trigger,
    `${chatter}; echo "checking $size types failed"; echo "${words}"; kill -SEGV $$`,
  ];
  const { out, campaign } = setUp([
    crash('OpTypeMatrix', 'fatal: bad matrix'),
    crash('OpTypeArray', 'fatal: bad array'),
    ['OpTypeStruct', `${chatter}; echo "error: bad struct"; exit 1`],
    ['OpReturn', chatter],
  ]);
  campaign('--only add_type_array,add_type_struct --runs 25');
  expect(
    findingsIn(out)
      .map(({ signature }) => signature)
      .sort(),
  ).toEqual(['error: bad struct', 'fatal: bad array', 'fatal: bad matrix']);
});

describe('stale or partial results', () => {
  test('repeating a finished campaign is an error', () => {
    const { campaign } = setUp([]);
    expect([campaign('--runs 2'), campaign('--runs 2')]).toMatchObject([
      { status: 0 },
      { status: 2, stderr: expect.stringContaining('nothing was tested') },
    ]);
  });

  test('--fail-on-new does not pass on some of the shards, and a report replaces only its own', () => {
    const { campaign, run } = setUp([]);
    for (const shard of [1, 2]) campaign(`--runs 4 --shard ${shard}/2 --out s${shard}`);
    const statuses = ['s1', 's1 --out all', 's1 s2 --out all'].map(
      (words) => run(`report ${words} --fail-on-new`).status,
    );
    expect(statuses).toEqual([2, 2, 0]);
  });

  test("a second report keeps the first one's findings, and --known does not stick", () => {
    const { folder, campaign, run } = setUp([CRASH]);
    campaign('--runs 1');
    writeCompiler(folder, []);
    campaign('--runs 1 --out clean --seed 2');
    run('report out --out merged');
    expect(run('report clean --out merged').status).toBe(2);
    expect(findingsIn(join(folder, 'merged'))).toHaveLength(1);
    run('known out --known known.json');
    expect([run('report out --known known.json --fail-on-new').status, run('report out --fail-on-new').status]).toEqual(
      [0, 1],
    );
  });

  test("a named target's command may not change on resuming", () => {
    const { folder, run } = setUp([CRASH]);
    const campaign = (target: string, runs: number) => {
      writeFileSync(
        join(folder, 'config.json'),
        JSON.stringify({ targets: [{ name: 'mine', target }], corpus: 'seeds', length: 0 }),
      );
      return run(`campaign --config config.json --out out --runs ${runs}`);
    };
    campaign(PLANTED_TARGET, 1);
    expect(campaign('cmd:cp {in} {out}', 2)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('differs in its command for mine'),
    });
  });
});

test('a short campaign draws from the whole corpus, and tells apart shaders of one name', () => {
  const { folder, out, campaign } = setUp([
    ['OpTypeMatrix', 'echo "error: $(echo "$text" | grep -o "in [a-z]*")"; exit 1'],
  ]);
  const tiny = readFileSync(join(folder, 'seeds', 'tiny.spvasm'), 'utf8');
  rmSync(join(folder, 'seeds', 'tiny.spvasm'));
  for (const name of ['first', 'last']) {
    mkdirSync(join(folder, 'seeds', name));
    const text = tiny.replace('OpDecorate', `OpSourceExtension "in ${name}"\nOpDecorate`);
    for (let at = 0; at < 10; at++) writeFileSync(join(folder, 'seeds', name, `${at}.spvasm`), text);
  }
  campaign('--runs 8');
  expect(
    findingsIn(out)
      .map(({ shader }) => shader.replace(/\d$/, ''))
      .sort(),
  ).toEqual(['first/', 'last/']);
});
