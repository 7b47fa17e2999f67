// Installs the committed project outside the checkout, from `npm pack` and from a git URL, and uses it as a user would.
// Usage: npx tsx bench/install.ts [NODE...]. Each NODE is another Node binary, which installs the tarball that this
// one built. It needs the npm registry and SPIRV-Tools.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../files/package-root.ts';
import { listSoftwareIcds } from '../targets/vulkan/icd.ts';

const SHADER = 'node_modules/spvmorph/corpus/shaders/state-machine.spv';
const RUNS = 5;
const QUIET = ['--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'];

const USER_PROGRAM = `
import * as fc from 'fast-check';
import { assertEquivalent, type Variant, variantsOf } from 'spvmorph';

const variants: fc.Arbitrary<Variant> = variantsOf('${SHADER}');
await fc.assert(fc.property(variants, (variant) => assertEquivalent(variant, variant.binary)), { numRuns: 3 });
let smallest = Infinity;
const isShort = async ({ kinds }: Variant, _: number): Promise<boolean> => {
  if (kinds.length >= 2) smallest = Math.min(smallest, kinds.length);
  return kinds.length < 2;
};
await fc.assert(fc.asyncProperty(variants, fc.nat(), isShort)).catch(() => {});
if (smallest !== 2) throw new Error('it does not shrink');
// @ts-expect-error This line is an error only if the types were found.
export const misuse = () => variantsOf(1);
`;

const run = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function tryInstall(folder: string, source: string, node = process.execPath): void {
  process.env.PATH = `${dirname(node)}${delimiter}${process.env.PATH}`;
  const version = run(root, node, '--version').trim();
  const fastCheck = version.startsWith('v20') ? 'fast-check@4' : 'fast-check@5';
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}');
  run(folder, 'npm', 'install', ...QUIET, source, fastCheck);

  const spvmorph = (...args: string[]): string =>
    run(folder, join(folder, 'node_modules', '.bin', 'spvmorph'), ...args);
  spvmorph(
    'campaign',
    '--target',
    'spirv-opt',
    '--runs',
    `${RUNS}`,
    '--length',
    '5',
    '--shrink-calls',
    '5',
    '--reduce-calls',
    '5',
    '--out',
    'out',
    '--exit-zero',
  );
  assert.equal(JSON.parse(readFileSync(join(folder, 'out', 'summary.json'), 'utf8')).runs, RUNS);
  for (const icd of listSoftwareIcds().slice(0, 1))
    spvmorph('run', SHADER, '--on', 'interpreter', '--on', `vulkan:${icd}`);

  writeFileSync(join(folder, 'user.ts'), USER_PROGRAM);
  const tsc = packagePath('node_modules', 'typescript', 'bin', 'tsc');
  process.stdout.write(
    run(folder, process.execPath, tsc, '--strict', '--module', 'nodenext', '--target', 'esnext', 'user.ts'),
  );
  run(folder, node, 'user.js');
  console.log(`${source} on Node ${version}: runs a campaign, and the library works with ${fastCheck}`);
}

const root = mkdtempSync(join(tmpdir(), 'spvmorph-install-'));
try {
  const clone = join(root, 'clone');
  run(root, 'git', 'clone', '--quiet', packagePath(), clone);
  run(clone, 'npm', 'ci', '--ignore-scripts', ...QUIET);
  run(clone, 'npm', 'pack', '--loglevel=error', '--pack-destination', root);
  const tarball = readdirSync(root).find((name) => name.endsWith('.tgz')) as string;
  tryInstall(join(root, 'from-tarball'), join(root, tarball));
  tryInstall(join(root, 'from-git'), `git+${pathToFileURL(clone)}`);
  for (const [at, node] of process.argv.slice(2).entries())
    tryInstall(join(root, `node-${at}`), join(root, tarball), node);
} finally {
  rmSync(root, { recursive: true, force: true });
}
