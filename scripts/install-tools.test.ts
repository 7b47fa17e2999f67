import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../files/package-root.ts';
import { scratchFolder } from '../test-support/cli.ts';

/** Sets up one imaginary tool with only the given installers on PATH, as shell scripts that note their arguments. */
function setUp(installers, user = 0) {
  const folder = scratchFolder();
  const script = (name, body) => writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  script('env', 'shift; exec "$@"');
  writeFileSync(join(folder, 'calls'), '');
  for (const [name, works] of Object.entries(installers))
    script(
      name,
      `echo "${name} $*" >> "$PATH/calls"; ${works ? 'case "$*" in *widget*) : > "$PATH/done";; esac' : 'exit 1'}`,
    );
  const program = `
    import { existsSync } from 'node:fs';
    import { installTools } from './scripts/install-tools.ts';
    process.getuid = () => ${user};
    const tool = { name: 'Widget', isPresent: () => existsSync(process.env.PATH + '/done'), conda: 'widget', apt: 'widget-bin' };
    process.exitCode = installTools([tool]) && installTools([tool]) ? 0 : 2;`;
  const options = { cwd: packagePath(), env: { PATH: folder }, encoding: 'utf8' };
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', 'tsx', '--input-type=module', '-e', program],
    options,
  );
  return { status, stderr, calls: readFileSync(join(folder, 'calls'), 'utf8').split('\n').slice(0, -1) };
}

test('conda-forge comes first, and a tool that is there is not installed again', () => {
  const { status, stderr, calls } = setUp({ mamba: true, 'apt-get': true });
  expect(calls).toEqual([expect.stringMatching(/^mamba .*\.tools .*conda-forge widget$/)]);
  expect(stderr).toContain('Installed Widget');
  expect(status).toBe(0);
});

test('apt takes over where conda fails', () => {
  const { status, calls } = setUp({ conda: false, 'apt-get': true });
  expect(calls.at(-1)).toMatch(/^apt-get .*install .*widget-bin$/);
  expect(status).toBe(0);
});

test.each([
  ['with no installer', {}, 0],
  ['for a user who is not root', { 'apt-get': true, sudo: true }, 1000],
])('%s, it runs nothing and prints the command', (_, installers, user) => {
  const { status, stderr, calls } = setUp(installers, user);
  expect(calls).toEqual([]);
  expect(stderr).toContain('sudo apt-get install widget-bin');
  expect(status).toBe(2);
});
