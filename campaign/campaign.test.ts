import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSequence } from '../case/sequence-files.ts';
import { readShader } from '../corpus/shader.ts';
import { replay } from '../replay/replayer.ts';
import { disassemble } from '../spirv/text/disassemble.ts';
import {
  findingsIn,
  isAnyRunning,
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
import { binary, scratchFolder, spvmorph } from '../test-support/cli.ts';
import { requireTool } from '../test-support/spirv-tools.ts';

const CRASH: PlantedBug = ['OpTypeMatrix', 'echo "fatal: matrix %$size"; kill -ABRT $$'];
const INVALID: PlantedBug = [
  'OpBranchConditional',
  `echo "$text" | grep -v OpSelectionMerge | '${requireTool('spirv-as')}' --target-env spv1.0 - -o "$2"; exit`,
];
const CAMPAIGN = [...PLANTED_CAMPAIGN, '--out', 'out', '--jobs', '1'];
const KINDS = ['--only', 'add_dead_block,split_block,add_synonym,add_local_variable,store,load'];
const MATRICES = ['--only', 'add_type_matrix', '--length', '1', '--reduce-calls', '0'];

/** A script for `--require` that runs `code` on each `message` to a worker, once that listens itself. */
const onEachTask = (code: string) => `if (process.send) process.on('newListener', function hook(event) {
  if (event === 'disconnect') process.off('newListener', hook).on('message', (message) => { ${code} });
});`;

test('a planted crash and a planted invalid output are each filed once, shrunk, and reproduce', () => {
  const bugs: PlantedBug[] = [['OpCopyObject', CRASH[1]], INVALID];
  const folder = plantedFolder(bugs);
  const { status, stdout } = spvmorph(folder, [
    ...CAMPAIGN,
    ...KINDS,
    '--length',
    '8',
    '--runs',
    '24',
    '--reduce-calls',
    '30',
  ]);
  const findings = findingsIn(join(folder, 'out')).sort((a, b) => a.kind.localeCompare(b.kind));
  expect(findings.map(({ kind }) => kind)).toEqual(['crash', 'invalid-output']);
  expect(findings[0].hits + findings[1].hits).toBeGreaterThan(2);
  expect([status, stdout]).toEqual([1, expect.stringContaining('2 new bugs: 24 runs')]);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({ runs: 24, discarded: 0, findings: 2, complete: true });

  for (const [at, { folder: path, command }] of findings.entries()) {
    const [trigger] = bugs[at];
    const seed = readShader(join(path, 'seed.spv'));
    const { entries } = readSequence(join(path, 'variant.transformations'));

    expect(entries.length).toBeLessThan(readSequence(join(path, 'original.transformations')).entries.length);
    expect(replay(seed, entries).words).toEqual(readShader(join(path, 'variant.spv')).words);
    for (const index of entries.keys())
      expect(disassemble(replay(seed, entries.toSpliced(index, 1)).words)).not.toContain(trigger);
    const readme = readFileSync(join(path, 'README.md'), 'utf8');
    expect(readme).toMatch(new RegExp(`^\\+.*${trigger}`, 'm'));
    const alone = spawnSync('sh', ['-c', command], { cwd: path, encoding: 'utf8' });
    expect(alone.stdout + alone.stderr).toMatch([/fatal: matrix/, /Selection must be structured/][at]);
  }

  const [reduced, variant] = ['reduced.spv', 'variant.spv'].map(
    (name) => readShader(join(findings[0].folder, name)).words,
  );
  expect(reduced.length).toBeLessThan(variant.length);
  expect(disassemble(reduced)).toContain('OpCopyObject');

  expect(disassemble(readShader(join(findings[1].folder, 'reduced.spv')).words)).toContain('OpBranchConditional');

  expect(spvmorph(folder, ['repro', findings[0].folder, '--target', PLANTED_TARGET]).status).toBe(1);
  writeCompiler(folder, [INVALID], 'newer');
  const newer = ['--target', 'cmd:./newer {in} {out}'];
  expect(spvmorph(folder, ['repro', findings[0].folder, ...newer]).status).toBe(0);
  const suite = spvmorph(folder, ['repro', 'out', '--json', ...newer]);
  expect([suite.status, JSON.parse(suite.stdout)]).toMatchObject([1, [{ status: 'fixed' }, { status: 'still-there' }]]);
});

test('only a bug that is not known gives exit 1', () => {
  const folder = plantedFolder([CRASH]);
  const campaign = (...flags: string[]) => spvmorph(folder, [...CAMPAIGN, ...MATRICES, ...flags]);
  expect(campaign('--runs', '1', '--exit-zero').status).toBe(0);
  expect(campaign('--runs', '2').status).toBe(1);
  expect(spvmorph(folder, ['known', 'out', '--known', 'known.json', '--note', 'reported']).status).toBe(0);
  const { status, stdout } = campaign('--runs', '3', '--known', 'known.json', '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    { runs: 3, findings: 1, newFindings: 0, knownEntries: [{ bugs: 1, hits: 3 }] },
  ]);
  expect(findingsIn(join(folder, 'out'))).toMatchObject([{ known: { note: 'reported' } }]);
});

test('a pattern overrides signatures', () => {
  const folder = plantedFolder([['OpTypeMatrix', 'echo "error: $(echo $$ | tr 0-9 g-p) is odd"; exit 1']]);
  spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--runs', '4', '--signature', 'is odd']);
  expect(findingsIn(join(folder, 'out'))).toMatchObject([{ signature: 'is odd', hits: 4, shrunk: true }]);
});

test('a variant that spirv-val rejects is discarded and saved, and no target is blamed', () => {
  const folder = plantedFolder([CRASH]);
  const strict = `#!/bin/sh\nif '${requireTool('spirv-dis')}' - | grep -q OpTypeMatrix; then echo 'no matrices' >&2; exit 1; fi\n`;
  writeFileSync(join(folder, 'strict-val'), strict, { mode: 0o755 });
  const { status } = spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--runs', '2'], {
    SPIRV_VAL: join(folder, 'strict-val'),
  });
  expect([status, summaryIn(join(folder, 'out'))]).toMatchObject([2, { runs: 2, discarded: 2, findings: 0 }]);
  expect(readFileSync(join(folder, 'out/discarded/seed-1-run-0/reason.txt'), 'utf8')).toContain('invalid: no matrices');
});

test('a hang that forks is filed, and leaves no process and no temporary file', async () => {
  const sleep = `sleep 900.${process.pid}`;
  const folder = plantedFolder([['OpTypeMatrix', `${sleep} & ${sleep}`]]);
  const temporary = scratchFolder();
  spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--runs', '1', '--timeout', '1s'], { TMPDIR: temporary });
  expect(findingsIn(join(folder, 'out'))).toMatchObject([{ kind: 'hang', shrunk: true }]);
  await until(() => !isAnyRunning(sleep) && readdirSync(temporary).length === 0);
});

test('a worker that dies is replaced, and no run is lost', () => {
  const folder = plantedFolder([['OpTypeMatrix', '[ -e once ] || { : > once; kill -KILL $PPID; }']]);
  spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--runs', '3']);
  expect(existsSync(join(folder, 'once'))).toBe(true);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({ runs: 3, discarded: 0, targets: [{ outcomes: { pass: 3 } }] });
});

test('a hit that kills every worker that files it stops nothing, and is filed on resuming', () => {
  const folder = plantedFolder([CRASH]);
  const [out, words] = [join(folder, 'out'), [...CAMPAIGN, ...MATRICES, '--runs', '3']];
  writeFileSync(join(folder, 'fault.cjs'), onEachTask("if (message.type === 'shrink') throw new Error('planted')"));
  expect(spvmorph(folder, words, { NODE_OPTIONS: '--require ./fault.cjs' }).status).toBe(1);
  expect(summaryIn(out)).toMatchObject({ runs: 3, newFindings: 1, unfiled: [{ hits: 3 }] });
  const [saved] = readdirSync(join(out, 'discarded'));
  expect(readFileSync(join(out, 'discarded', saved, 'reason.txt'), 'utf8')).toContain('Error: planted');
  spvmorph(folder, words);
  expect(summaryIn(out)).toMatchObject({ bugs: [{ hits: 3, shrunk: true }], unfiled: [] });
});

test('a worker that has grown large is replaced', () => {
  const folder = plantedFolder([['OpStore', 'echo $PPID >> workers']]);
  writeFileSync(join(folder, 'leak.cjs'), `const kept = []; ${onEachTask('kept.push(Buffer.alloc(4e7, 1))')}`);
  spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--runs', '6'], { NODE_OPTIONS: '--require ./leak.cjs' });
  const workers = new Set(readFileSync(join(folder, 'workers'), 'utf8').trim().split('\n'));
  expect(workers.size).toBeGreaterThan(1);
  expect(workers.size).toBeLessThan(6);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({ runs: 6, discarded: 0, targets: [{ outcomes: { pass: 6 } }] });
});

test('a config file drives a campaign, and a broken seed is reported and skipped', () => {
  const folder = plantedFolder([['OpTypeMatrix', 'echo "error: $MODE $3"; exit 1']]);
  const targets = [
    { name: 'mine', target: PLANTED_TARGET, args: ['quickly'], env: { MODE: 'strict' }, publicEnv: ['MODE'] },
  ];
  writeFileSync(join(folder, 'seeds', 'cut.spv'), 'abc');
  copyFileSync(join(folder, 'seeds', 'tiny.spvasm'), join(folder, 'seeds', 'misfit.spvasm'));
  writeFileSync(join(folder, 'seeds', 'misfit.inputs.json'), '{"version": 1, "entryPoint": "other"}');
  writeFileSync(join(folder, 'nightly.json'), JSON.stringify({ targets, corpus: 'seeds', out: 'out', time: '8h' }));
  const { stderr } = spvmorph(join(folder, 'seeds'), [
    'campaign',
    '--config',
    '../nightly.json',
    ...MATRICES,
    '--runs',
    '2',
  ]);
  expect(stderr).toMatch(/skipped .*cut\.spv: /);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({
    runs: 2,
    bugs: [{ target: 'mine', signature: 'error: strict quickly' }],
    skippedFiles: [expect.stringContaining('cut.spv'), expect.stringContaining('misfit.spvasm')],
  });
});

test('a folder takes one campaign at a time, survives Ctrl-C, and resumes only as it was begun', async () => {
  const folder = plantedFolder([CRASH]);
  const out = join(folder, 'out');
  const first = startSpvmorph(folder, [...CAMPAIGN, ...MATRICES]);
  await until(() => savedRuns(out) > 0);
  const second = spvmorph(folder, [...CAMPAIGN, ...MATRICES]);
  expect([second.status, second.stderr]).toEqual([2, expect.stringContaining('in use by another campaign')]);
  first.child.kill('SIGINT');
  expect(await first.ended).toBe(1);
  const { runs, complete } = summaryIn(out);
  expect(complete).toBe(false);
  expect(spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--seed', '2']).stderr).toContain(
    'differs in its seed (1, not 2)',
  );
  spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--runs', `${runs + 2}`]);
  expect(summaryIn(out)).toMatchObject({ runs: runs + 2, complete: true, bugs: [{ hits: runs + 2, shrunk: true }] });
});

test('a campaign whose folder lies in its corpus resumes', () => {
  const folder = plantedFolder([CRASH]);
  const campaign = (runs: string) => spvmorph(folder, [...CAMPAIGN, ...MATRICES, '--out', 'seeds/out', '--runs', runs]);
  expect([campaign('1').status, campaign('2').status]).toEqual([1, 1]);
  expect(summaryIn(join(folder, 'seeds', 'out'))).toMatchObject({ runs: 2, findings: 1 });
});

test('a write that fails stops the campaign, which then resumes with nothing lost', () => {
  const folder = plantedFolder([['OpTypeMatrix', 'seq 9000; echo "error: matrix"; exit 1']]);
  const words = [...CAMPAIGN, ...MATRICES, '--runs', '3'];
  // The reports fit in this many blocks, and the compiler's long log does not.
  const limited = ['-c', 'ulimit -f 40; exec "$@"', 'sh', process.execPath, binary, ...words];
  const { status, stderr } = spawnSync('sh', limited, { cwd: folder, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/samples.*cannot write: file too large\n$/)]);
  expect(readdirSync(join(folder, 'out', 'findings'))).toEqual([]);
  spvmorph(folder, words);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({ runs: 3, bugs: [{ hits: 3, shrunk: true }] });
});

test('--time ends a campaign on the built-in corpus and a real compiler', () => {
  const folder = plantedFolder([]);
  const config = {
    targets: [{ target: 'spirv-opt', args: ['--strip-debug'] }],
    jobs: 1,
    time: '5s',
    length: 20,
    seed: 1,
  };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  const { stdout } = spvmorph(folder, ['campaign', '--config', 'config.json', '--out', 'out']);
  expect(stdout).toMatch(/spirv-opt: \d+ pass/);
  expect(summaryIn(join(folder, 'out'))).toMatchObject({ complete: true, discarded: 0 });
});
