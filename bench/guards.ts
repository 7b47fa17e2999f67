// Deletes the guards of the transformations one at a time, and lists those that no test notices. A guard is a
// condition that leads to a refusal or a hazard, or one alternative of such a condition, in a check or its helpers.
//
//   node --import tsx bench/guards.ts [PATH...] [--tests PATH]... [--sample N] [--seed S] [--reasons] [--list]
//
// PATH      source files or folders under transformations/; all of it by default
// --tests   the test files or folders to run; by default those of each PATH's theme,
//           or all under transformations/ for a PATH in no theme
// --sample  deletes only N guards, drawn at random by --seed
// --reasons changes each reason in place of deleting each guard, to find those that no test expects
// --list    prints the guards and runs nothing
//
// Laws and other sweeps do not count. No file is changed.
// The exit status is 1 if a guard survives or a test fails with every guard in place.
import { delimiter, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { startVitest } from 'vitest/node';
import { packagePath } from '../files/package-root.ts';
import { findGuards, findReasons, type Guard } from './guards/find-guards.ts';
import { filesAt, isTestFile, readSource, wrapSites } from './guards/sources.ts';

const ROOT = packagePath('transformations');
/** It would be read only once, on import, unless it became a getter. */
const REASON_IN_TABLE = /\b(refusal|hazard): (globalThis\.guard\([^()]*'\))/g;
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tests: { type: 'string', multiple: true },
    sample: { type: 'string' },
    seed: { type: 'string', default: '1' },
    reasons: { type: 'boolean' },
    list: { type: 'boolean' },
  },
});
const paths = positionals.length > 0 ? positionals.map((path) => resolve(path)) : [ROOT];

function chooseGuards(): Guard[] {
  const files = new Set(paths.flatMap(filesAt));
  const sources = filesAt(ROOT).flatMap((path) => (isTestFile(path) ? [] : readSource(path)));
  const all = (options.reasons ? sources.flatMap(findReasons) : findGuards(sources)).filter(({ path }) =>
    files.has(path),
  );
  if (options.sample === undefined) return all;
  const size = Math.min(Number(options.sample), all.length);
  return fc.sample(fc.subarray(all, { minLength: size, maxLength: size }), {
    seed: Number(options.seed),
    numRuns: 1,
  })[0];
}

async function printSurvivors(guards: readonly Guard[]): Promise<void> {
  const places = options.tests ?? paths.map((path) => /^.*\/transformations\/kinds\/[^/]+/.exec(path)?.[0] ?? ROOT);
  const testFiles = [...new Set(places.flatMap((path) => filesAt(resolve(path))))].filter(isTestFile);
  const opening = (guard: Guard) =>
    `globalThis.guard(${guards.indexOf(guard)}, ${guard.firesOn}, ${JSON.stringify(guard.standIn)}, `;
  const transform = (text: string, file: string) =>
    wrapSites(
      text,
      guards.filter(({ path }) => path === file),
      opening,
    ).replace(REASON_IN_TABLE, 'get $1() { return $2; }');
  process.env.PATH += delimiter + packagePath('.tools', 'bin');
  const vitest = await startVitest(
    'test',
    [],
    {
      config: false,
      root: packagePath(),
      watch: false,
      include: ['bench/guards/trial.ts'],
      testNamePattern: /^(?!.*\blaws?\b)/,
      testTimeout: 120_000,
      reporters: ['minimal'],
      provide: { testFiles, guardCount: guards.length },
    },
    { plugins: [{ name: 'guards', enforce: 'pre', transform }] },
  );
  const fates = [...vitest.state.getTestModules()[0].children.allTests()].at(-1)?.meta().fates;
  if (fates?.length !== guards.length) throw new Error('the tests did not run to their end');
  const survivors = guards.flatMap(({ label }, at) => (fates[at] === 'noticed' ? [] : `${label}  [${fates[at]}]`));
  console.log(
    [...survivors, `${survivors.length} of ${guards.length} ${options.reasons ? 'reasons' : 'guards'} survive`].join(
      '\n',
    ),
  );
  if (survivors.length > 0) process.exitCode = 1;
}

const guards = chooseGuards();
if (options.list) console.log(guards.map(({ label }) => label).join('\n'));
else await printSurvivors(guards);
