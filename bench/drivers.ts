// Judges variants on one driver outside a campaign, and counts how many agree with the interpreter.
// Usage: npx tsx bench/drivers.ts [SHADER|DIR...] [--icd FILE] [--count 200] [--from 0] [--seed 1] [--length N] [--out DIR]
import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { filesOfCase } from '../case/case-files.ts';
import { bareCaseOf } from '../case/reference.ts';
import { CaseArbitrary } from '../fuzz/arbitrary.ts';
import { sampleAt } from '../fuzz/random.ts';
import { onlySeed } from '../fuzz/sources.ts';
import { type Hit, Judge } from '../judge/judge.ts';
import { Minimiser } from '../judge/minimiser.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { parseTarget } from '../targets/spec.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { validShadersIn } from './shaders.ts';

/** How many cases of one signature are shrunk and saved. */
const KEPT = 2;

const text = { type: 'string' } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { icd: text, count: text, from: text, seed: text, length: text, out: text },
});
const out = flags.out ?? join(tmpdir(), `spvmorph-drivers-${process.pid}`);
const shaders = positionals.length > 0 ? positionals.flatMap(validShadersIn) : corpusSamples();
const starts = shaders.map((shader) => bareCaseOf(shader, { learn: true }));
const judge = new Judge(parseTarget(flags.icd ? `vulkan:${flags.icd}` : 'vulkan'), { validate, signatureRules: [] });
const options = { length: flags.length ? Number(flags.length) : undefined, donors: corpusDonors(), pinInputs: true };
const tally = new Map<string, number>();

function count(outcome: string): number {
  tally.set(outcome, (tally.get(outcome) ?? 0) + 1);
  return tally.get(outcome) as number;
}

async function save(folder: string, hit: Hit): Promise<void> {
  const minimiser = new Minimiser(judge, hit, new AbortController().signal);
  await minimiser.shrink();
  const { best } = minimiser;
  const { files, log } = minimiser.failureOf(best);
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries({ ...filesOfCase(best, moduleOf(best)), ...files?.(), 'log.txt': log }))
    writeFileSync(join(folder, name), content);
  console.log(`${folder} [${best.steps.map(({ kind }) => kind)}]\n  ${log.slice(0, 300)}`);
}

console.log(...(await judge.examiner.versions()));
const first = Number(flags.from ?? 0);
for (let index = first; index < first + Number(flags.count ?? 200); index++) {
  const start = starts[index % starts.length];
  const verdict = await judge.judge(
    sampleAt(new CaseArbitrary([onlySeed(start)], options), Number(flags.seed ?? 1), index),
    [],
  );
  if (verdict.kind === 'pass') count(verdict.compared ? 'agreed' : 'compiled only');
  else if (verdict.kind !== 'failed') count(Object.values(verdict).join(': '));
  else if (count(`${verdict.failure.kind}: ${verdict.failure.signature}`) <= KEPT)
    await save(join(out, `${index}-${start.seed.name}`), verdict);
}
await judge.close();
for (const [outcome, hits] of tally) console.log(`${hits}\t${outcome}`);
