// Has Amber run the scripts that findings get: for each seed, some of its variants, and generated programs.
// Usage: VK_ICD_FILENAMES=ICD.json npx tsx bench/amber-exports.ts [FOLDER] [--variants N] [--programs N]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as fc from 'fast-check';
import type { Case } from '../case/case.ts';
import { bareCaseOf, referencesOf } from '../case/reference.ts';
import { builtInCorpusFolder } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { caseOf } from '../fuzz/variant.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { programs } from '../index.ts';
import { locateTool } from '../process/tools.ts';
import { closestTrial } from '../targets/vulkan/amber/closest.ts';
import { amberTest } from '../targets/vulkan/amber/script.ts';
import { validShadersIn } from './shaders.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { variants: { type: 'string', default: '1' }, programs: { type: 'string', default: '30' } },
});
const amber = locateTool('amber', 'This benchmark');
const folder = mkdtempSync(join(tmpdir(), 'spvmorph-amber-'));
const tallies = new Map<string, number>();

function runAmber(script: string, args: readonly string[]): string | undefined {
  writeFileSync(join(folder, 'test.amber'), script);
  const { status, stderr } = spawnSync(amber, [...args, 'test.amber'], { cwd: folder, encoding: 'utf8' });
  return status === 0 ? undefined : stderr.trim().slice(0, 300);
}

/** A script that passes must fail once it expects something else. */
function verdictOf(given: Case, words: Uint32Array): [verdict: string, detail?: string] {
  const trial = closestTrial(words, referencesOf(given).at(0), false);
  if (typeof trial === 'string') return [`are refused, as ${trial}`];
  const { plan, expectations, isIdle, caveat } = trial;
  const { script = '', flags: args = [] } = amberTest(plan, expectations, { isIdle }) ?? {};
  const complaint = runAmber(script, args);
  if (complaint !== undefined) return ['FAIL', complaint];
  if (isIdle || !plan.job.work) return ['pass, and only create the pipeline'];
  const passes = caveat ? "pass on Amber's mip levels" : 'pass';
  if (words !== given.seed.words || expectations.length === 0) return [passes];
  const wrong = expectations.map((one) => ({ ...one, value: Number(one.value) >= 2 ? 1 : 3, tolerance: 0 }));
  const isSeen = runAmber(amberTest(plan, wrong)?.script ?? '', args)?.includes('Verifier failed');
  return [isSeen ? `${passes}, and fail with other expectations` : 'PASS WITH OTHER EXPECTATIONS'];
}

function measure(what: string, given: Case, words: Uint32Array): void {
  const [verdict, detail] = verdictOf(given, words);
  tallies.set(`${what} ${verdict}`, (tallies.get(`${what} ${verdict}`) ?? 0) + 1);
  if (!verdict.startsWith('pass')) console.log(`${given.seed.name}: ${what} ${verdict} ${detail ?? ''}`);
}

try {
  for (const [at, shader] of validShadersIn(positionals[0] ?? builtInCorpusFolder()).entries()) {
    const given = bareCaseOf(shader);
    measure('seeds', given, given.seed.words);
    for (let index = 0; index < Number(flags.variants); index++)
      measure('variants', given, generate(given.seed, randomFor(at, index), { length: 60 }).words);
  }
  for (const given of fc.sample(programs(), { seed: 1, numRuns: Number(flags.programs) }).map(caseOf))
    measure('programs', given, given.seed.words);
} finally {
  rmSync(folder, { recursive: true });
}
for (const [what, count] of [...tallies].sort()) console.log(`${count} ${what}`);
