// What people publish holds no secret of theirs, and what they are sent runs no command of a stranger's.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtInCorpusFolder } from '../corpus/shader.ts';
import { everythingIn, findingsIn, PLANTED_TARGET, plantedFolder, writeCompiler } from '../test-support/campaigns.ts';
import { binary, scratchFolder, spvmorph } from '../test-support/cli.ts';
import { dataFolder } from '../test-support/samples.ts';
import { requireTool } from '../test-support/spirv-tools.ts';

const MATRICES = '--corpus seeds --only add_type_matrix --length 1 --runs 2 --jobs 1 --out out'.split(' ');

test('made-up secrets are in no file of a campaign or a report, and the finding reproduces with --config', () => {
  const echo = 'echo "fatal: $LICENCE $MODE $3 $4 $CI_JOB_TOKEN"; [ "$LICENCE" = pear-licence ] && kill -ABRT $$';
  const folder = plantedFolder([
    ['OpTypeArray', 'echo "built by $LICENCE" > "$2"; exit'],
    ['OpTypeMatrix', echo],
  ]);
  const target = {
    target: 'cmd:./cc {in} {out} --token=quince-token',
    args: ['https://me:damson%2Fpassword@example.org'],
    env: { LICENCE: 'pear-licence', MODE: 'public-mode' },
    publicEnv: ['MODE'],
  };
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ targets: [target] }));
  const words = [
    'campaign',
    '--config',
    'config.json',
    ...MATRICES,
    '--only',
    'add_type_array',
    '--runs',
    '40',
    '--seed',
    '1',
  ];
  const { stdout, stderr } = spvmorph(folder, words, { CI_JOB_TOKEN: 'medlar-inherited' });
  spvmorph(folder, ['report', 'out', '--out', 'merged']);
  const published = [stdout, stderr, everythingIn(join(folder, 'out')), everythingIn(join(folder, 'merged'))].join();
  expect(published).not.toMatch(/pear|quince|damson|medlar/);
  const findings = findingsIn(join(folder, 'merged')).sort((a, b) => a.kind.localeCompare(b.kind));
  expect(findings).toMatchObject([
    { command: expect.stringMatching(/^LICENCE="\$LICENCE" MODE=public-mode /) },
    { kind: 'invalid-output' },
  ]);
  const again = ['repro', findings[0].folder, '--config', 'config.json'];
  expect(spvmorph(folder, again, { CI_JOB_TOKEN: 'another-nights-token' }).status).toBe(1);
});

test('a released campaign loses its secrets when it is opened, and keeps a note in its README', () => {
  const folder = scratchFolder();
  cpSync(join(dataFolder, 'released', '1'), folder, { recursive: true });
  const readme = join(folder, 'finished', 'findings', 'cmd-error-fb1f74cf', 'README.md');
  writeFileSync(readme, 'My note.', { flag: 'a' });
  expect(everythingIn(join(folder, 'finished'))).toContain('made-up-licence');
  spvmorph(folder, 'campaign --config nightly.json --out finished --runs 50'.split(' '));
  expect(everythingIn(join(folder, 'finished'))).not.toContain('made-up-licence');
  expect(findingsIn(join(folder, 'finished')).filter(({ kind }) => kind === 'error')).toMatchObject([
    { id: 'cmd-error-fb1f74cf' },
  ]);
  expect(readFileSync(readme, 'utf8')).toMatch(/My note\.$/);
});

test("the user's shaders are donors only when asked, and a finding then names them", () => {
  const folder = plantedFolder([['OpFunctionParameter', 'echo "error: parameter"; exit 1']]);
  const source = join(builtInCorpusFolder(), 'many-parameters.spv');
  const text = execFileSync(requireTool('spirv-dis'), ['--raw-id', source], { encoding: 'utf8' });
  mkdirSync(join(folder, 'private'));
  writeFileSync(join(folder, 'private', 'trade-secret.spvasm'), text);
  const donorsIn = (out: string, ...flags: string[]) => {
    const words =
      '--corpus seeds --only add_function --length 30 --runs 3 --seed 1 --shrink-calls 0 --reduce-calls 0'.split(' ');
    spvmorph(folder, ['campaign', '--target', PLANTED_TARGET, ...words, '--out', out, ...flags]);
    const [{ donors, folder: path }] = findingsIn(join(folder, out));
    return [donors, readFileSync(join(path, 'README.md'), 'utf8').includes('trade-secret')];
  };
  expect(donorsIn('asked', '--donors', 'private')).toEqual([['trade-secret'], true]);
  // The tiny seed has nothing to give, so a function can only have come from the built-in corpus.
  expect(donorsIn('default')).toEqual([[], false]);
});

function sentFinding(change: (record) => void) {
  const folder = plantedFolder([['OpTypeMatrix', 'echo "fatal: matrix"; kill -ABRT $$']]);
  spvmorph(folder, ['campaign', '--target', PLANTED_TARGET, ...MATRICES, '--reduce-calls', '0']);
  const [{ folder: path, ...record }] = findingsIn(join(folder, 'out'));
  change(record);
  writeFileSync(join(path, 'finding.json'), JSON.stringify(record));
  return { folder, path, repro: (...flags: string[]) => spvmorph(folder, ['repro', path, ...flags]) };
}

test("a finding's command is shown and not run, and its environment is not applied", () => {
  const { folder, repro } = sentFinding(({ targetSpec }) =>
    Object.assign(targetSpec, { location: 'touch ran {in}', env: { PLANTED: 'yes' } }),
  );
  expect(repro()).toMatchObject({ status: 128, stderr: expect.stringContaining('cmd:touch ran {in}') });
  expect(repro('--target', `cmd:sh -c '[ -z "$PLANTED" ] || touch ran' {in}`).status).toBe(0);
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test('a built-in target takes neither its program nor unknown options from a finding', () => {
  const { folder, repro } = sentFinding((record) => {
    Object.assign(record.targetSpec, { type: 'spirv-opt', location: './stranger', args: ['-Oconfig=flags'] });
    record.configuration = ['--ccp', '-Oconfig=flags'];
  });
  writeFileSync(join(folder, 'stranger'), '#!/bin/sh\ntouch ran\n', { mode: 0o755 });
  expect(repro()).toMatchObject({ status: 125, stdout: expect.stringContaining('without -Oconfig=flags') });
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test('git bisect finds the commit with the bug, past commits that cannot be tested', () => {
  const { folder, path, repro } = sentFinding(() => {});
  const git = (...args: string[]) =>
    execFileSync(requireTool('git'), ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], {
      cwd: folder,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const builds = {
    good: () => writeCompiler(folder, []),
    library: () =>
      writeFileSync(
        join(folder, 'cc'),
        '#!/bin/sh\necho "error while loading shared libraries: libx.so" >&2; exit 127\n',
      ),
    start: () => writeFileSync(join(folder, 'cc'), '#!/no/such/shell\n'),
    bad: () => writeCompiler(folder, [['OpTypeMatrix', 'echo "fatal: matrix"; kill -ABRT $$']]),
  };
  git('init', '-q');
  for (const [at, build] of 'good start start good bad library library library library library library bad'
    .split(' ')
    .entries()) {
    builds[build]();
    git('add', 'cc');
    git('commit', '-q', '--allow-empty', '-m', `commit ${at}`);
  }
  git('bisect', 'start', 'HEAD', 'HEAD~11');
  expect(git('bisect', 'run', process.execPath, binary, 'repro', path, '--target', PLANTED_TARGET)).toMatch(
    /is the first bad commit[\s\S]*commit 4\n/,
  );
  expect(
    [repro('--target', 'cmd:./mistyped {in}'), repro('--no-such-flag'), spvmorph(folder, ['repro', 'nowhere'])].map(
      ({ status }) => status,
    ),
  ).toEqual([125, 128, 128]);
});
