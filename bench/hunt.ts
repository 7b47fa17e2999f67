// Counts the distinct failure signatures that a generator reaches within a CPU budget for it and the compilers together.
// Usage: npx tsx bench/hunt.ts [--seconds 600] [--seed N] [--peer] [--explain] [--keep DIR] [-- FLAGS FOR fuzz]
// --peer runs $SPIRV_FUZZ in place of the built spvmorph. --explain shrinks each first hit, outside the budget.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ModuleOutput } from '../case/module-output.ts';
import { readSequence } from '../case/sequence-files.ts';
import type { Shader } from '../corpus/shader.ts';
import { packagePath } from '../files/package-root.ts';
import { randomFor } from '../fuzz/random.ts';
import { factsToJson } from '../proto/json-codec.ts';
import { shrink } from '../replay/shrink.ts';
import { wordsOf } from '../spirv/binary.ts';
import { dataFolder } from '../test-support/samples.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';
import { ENVIRONMENT, type Failure, failureOf, type Probe, probesFor, stageOf } from './compilers.ts';
import { cpuSeconds } from './cpu-time.ts';
import { validShadersIn } from './shaders.ts';

const text = { type: 'string' } as const;
const { values: flags, positionals: fuzzFlags } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: text,
    seed: text,
    keep: text,
    log: text,
    peer: { type: 'boolean' },
    explain: { type: 'boolean' },
  },
});
const [budget, seed] = [Number(flags.seconds ?? 600), Number(flags.seed ?? 1)];
const seedFolder = join(dataFolder, 'replay-cases', 'seeds');
const shaders = validShadersIn(seedFolder);
const scratch = mkdtempSync(join(tmpdir(), 'spvmorph-hunt-'));
const choose = new Chooser(randomFor(seed));
const BATCH = 8 * shaders.length;

/** The path of variant `index`, made now or with its batch; undefined if the generator failed. */
function variantAt(index: number): string | undefined {
  const shader = shaders[index % shaders.length];
  if (flags.peer) {
    const path = join(scratch, 'peer.spv');
    const words = [
      shader.path,
      '-o',
      path,
      `--donors=${join(scratch, 'donors')}`,
      `--seed=${seed * 1_000_000 + index}`,
    ];
    return spawnSync(requireTool('spirv-fuzz'), words, { timeout: 20_000, killSignal: 'SIGKILL' }).status === 0
      ? path
      : undefined;
  }
  const folder = join(scratch, 'variants');
  if (index % BATCH === 0) {
    const words = [
      '--count',
      BATCH,
      '--out',
      folder,
      '--overwrite',
      '--seed',
      seed * 1_000_000 + index,
      '--target-env',
      'vulkan1.1',
    ].map(String);
    execFileSync(process.execPath, [packagePath('dist', 'spvmorph.cjs'), 'fuzz', seedFolder, ...words, ...fuzzFlags], {
      stdio: 'pipe',
    });
  }
  return join(folder, `${shader.name}-${index % BATCH}.spv`);
}

/** Keeps the case, and with --explain answers the kinds that it needs. */
async function study(
  shader: Shader,
  path: string,
  probe: Probe,
  { signature, kind, log }: Failure,
  number: number,
): Promise<string> {
  const { entries } = readSequence(path.replace(/spv$/, 'transformations'));
  const candidate = join(scratch, 'candidate.spv');
  const stillFails = async ({ words }: { words: Uint32Array }): Promise<boolean> => {
    writeFileSync(candidate, words);
    return (
      !validate(words, ENVIRONMENT) &&
      failureOf(probe, candidate, stageOf(shader.words), scratch)?.signature === signature
    );
  };
  const small =
    flags.explain && kind !== 'hang' ? await shrink(shader, entries, stillFails, { maxCalls: 150 }) : undefined;
  if (flags.keep) {
    const folder = join(flags.keep, `${seed}-${number}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'seed.spv'), shader.words);
    writeFileSync(join(folder, 'seed.facts'), factsToJson(shader.facts));
    writeFileSync(join(folder, 'input.transformations'), readFileSync(path.replace(/spv$/, 'transformations')));
    writeFileSync(join(folder, 'probe.json'), JSON.stringify({ ...probe, signature, log }, null, 2));
    if (small)
      new ModuleOutput(join(folder, 'variant.spv')).write({ words: small.words, sequence: { entries: small.steps } });
  }
  return [...new Set(small?.steps.map((step) => step.kind).filter((name) => !/^add_(type|constant)_/.test(name)))].join(
    ' ',
  );
}

writeFileSync(join(scratch, 'donors'), shaders.map(({ path }) => `${path}\n`).join(''));
const found = new Map<string, { hits: number; first: number; needs: string }>();
let [variants, invalid] = [0, 0];
let start = cpuSeconds();
for (let index = 0; cpuSeconds() - start < budget; index++) {
  const shader = shaders[index % shaders.length];
  const stage = stageOf(shader.words);
  const path = variantAt(index);
  variants++;
  if (!path || validate(wordsOf(readFileSync(path)), ENVIRONMENT)) {
    invalid++;
    continue;
  }
  const signatures: string[] = [];
  const before = cpuSeconds();
  for (const probe of probesFor(choose)) {
    const failure = failureOf(probe, path, stage, scratch);
    if (!failure || failureOf(probe, shader.path, stage, scratch)) continue;
    signatures.push(failure.signature);
    const known = found.get(failure.signature);
    if (known) known.hits++;
    else {
      const paused = cpuSeconds();
      console.error(`${(paused - start).toFixed(0)} s, ${seed}-${found.size}: ${failure.signature}`);
      found.set(failure.signature, {
        hits: 1,
        first: paused - start,
        needs: await study(shader, path, probe, failure, found.size),
      });
      start += cpuSeconds() - paused;
    }
  }
  if (!flags.log) continue;
  const kinds = readSequence(path.replace(/spv$/, 'transformations')).entries.map(({ kind }) => kind);
  appendFileSync(
    flags.log,
    `${JSON.stringify({ shader: shader.name, seconds: cpuSeconds() - before, kinds, signatures })}\n`,
  );
}
rmSync(scratch, { recursive: true });

for (const [signature, { hits, first, needs }] of [...found].sort()) {
  console.log(
    `${String(hits).padStart(5)} hits, first at ${first.toFixed(0).padStart(3)} s  ${signature}${needs && `\n         needs: ${needs}`}`,
  );
}
const acrossVersions = new Set([...found.keys()].map((signature) => signature.replace(/^spirv-opt-\w+/, 'spirv-opt')));
console.log(
  `${variants} variants (${invalid} failed or invalid) in ${budget} CPU seconds: ${found.size} signatures, ${acrossVersions.size} with both versions of spirv-opt as one`,
);
