// Compares replays with spirv-fuzz ($SPIRV_FUZZ), byte for byte, in both directions.
// Usage: npx tsx bench/differential.ts [DIR...] [--theirs N] [--ours N] [--thinned N] [--seed N] [--max-words N] [--out DIR]
// --theirs: whole and thinned sequences that spirv-fuzz generates. --ours: our --portable sequences.
// --thinned: those with entries cut out, which are much quicker to come by than spirv-fuzz's own.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { hashOf } from '../case/digest.ts';
import { sequenceOf } from '../case/origin.ts';
import { readSequence } from '../case/sequence-files.ts';
import type { Shader } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { encodeSequence } from '../proto/binary-codec.ts';
import { factsToJson } from '../proto/json-codec.ts';
import type { Step } from '../proto/sequence.ts';
import { describeSteps } from '../replay/describe.ts';
import { type Remark, replay } from '../replay/replayer.ts';
import { wordsOf } from '../spirv/binary.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';
import { validShadersIn } from './shaders.ts';

const text = { type: 'string' } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { theirs: text, ours: text, thinned: text, seed: text, 'max-words': text, out: text },
});
const seed = Number(flags.seed ?? 1);
const choose = new Chooser(randomFor(seed));
const out = flags.out ?? join(tmpdir(), `spvmorph-differential-${process.pid}`);
const scratch = mkdtempSync(join(tmpdir(), 'spvmorph-peer-'));
const [sequencePath, modulePath] = [join(scratch, 'in.transformations'), join(scratch, 'out.spv')];
const NEWEST_FOR_PEER = 0x10300;
const MAX_WORDS = Number(flags['max-words'] ?? 4000);
const THINNINGS = 4;
/** Settings of glibc's allocator that change the order of heap addresses, and nothing else. */
const ALLOCATORS = [
  '',
  'glibc.malloc.tcache_count=0',
  'glibc.malloc.mxfast=0',
  'glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0',
  'glibc.malloc.tcache_count=1000',
  'glibc.malloc.tcache_count=0:glibc.malloc.mmap_threshold=0:glibc.malloc.top_pad=0',
];

const given = positionals.length > 0 ? positionals.flatMap(validShadersIn) : corpusSamples();
const shaders = choose.shuffled(
  given.filter(({ words, path }) => words[1] <= NEWEST_FOR_PEER && words.length < MAX_WORDS && path.endsWith('.spv')),
);
const tally = {
  same: 0,
  different: 0,
  'empty, where we keep the seed as it is': 0,
  'where spirv-fuzz crashes or hangs': 0,
  'where its module is invalid': 0,
  'where it is invalid after an entry that we skip': 0,
  'where its bytes change with its allocator': 0,
};
const culprits = new Map<string, number>();

function peer(shader: Shader, args: readonly string[], allocator = ''): Uint32Array | undefined {
  const { status } = spawnSync(requireTool('spirv-fuzz'), [shader.path, '-o', modulePath, ...args], {
    env: { ...process.env, GLIBC_TUNABLES: allocator },
    timeout: allocator ? 60_000 : 4000,
    killSignal: 'SIGKILL',
  });
  return status === 0 ? wordsOf(readFileSync(modulePath)) : undefined;
}

const peerReplay = (shader: Shader, range = 0, allocator = ''): Uint32Array | undefined =>
  peer(shader, [`--replay=${sequencePath}`, `--replay-range=${range}`], allocator);

/** Why spirv-fuzz's answer is none to match. A repeat that fails proves nothing. */
function flawOf(
  shader: Shader,
  theirs: Uint32Array | undefined,
  skipped: readonly Remark[],
): keyof typeof tally | undefined {
  if (!theirs) return 'where spirv-fuzz crashes or hangs';
  if (validate(theirs, {})) return 'where its module is invalid';
  if (skipped.some(({ index }) => validate(peerReplay(shader, index + 1) ?? theirs, {})))
    return 'where it is invalid after an entry that we skip';
  const varies = ALLOCATORS.some((allocator) => hashOf(peerReplay(shader, 0, allocator) ?? theirs) !== hashOf(theirs));
  return varies ? 'where its bytes change with its allocator' : undefined;
}

function firstDifference(shader: Shader, steps: readonly Step[]): number {
  let [same, different] = [0, steps.length];
  while (different - same > 1) {
    const range = (same + different) >> 1;
    const theirs = peerReplay(shader, range);
    if (theirs && hashOf(theirs) === hashOf(replay(shader, steps, { range }).words)) same = range;
    else different = range;
  }
  return different - 1;
}

function report(shader: Shader, steps: readonly Step[]): void {
  const at = firstDifference(shader, steps);
  const ours = replay(shader, steps, { range: at + 1 });
  const refusal = ours.skipped.find(({ index }) => index === at)?.reason;
  const theirs = peerReplay(shader, at + 1);
  const key = `${steps[at]?.kind}${refusal ? `, refused as ${refusal}` : ''}`;
  culprits.set(key, (culprits.get(key) ?? 0) + 1);
  if ((culprits.get(key) ?? 0) > 2) return;
  const folder = join(out, `${tally.different}-${steps[at]?.kind}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'seed.spv'), shader.words);
  writeFileSync(join(folder, 'seed.facts'), factsToJson(shader.facts));
  writeFileSync(join(folder, 'case.transformations'), readFileSync(sequencePath));
  writeFileSync(join(folder, 'ours.spv'), ours.words);
  writeFileSync(join(folder, 'theirs.spv'), theirs ?? '');
  console.log(
    `${folder} ${shader.name} entry ${at}: ${key}\n  ${describeSteps(steps.slice(at, at + 1)).slice(0, 300)}`,
  );
}

/** For our own sequences any failure of spirv-fuzz counts against us, as `--portable` promises otherwise. */
function compare(shader: Shader, steps: readonly Step[], isOurs: boolean): void {
  writeFileSync(
    sequencePath,
    encodeSequence(
      isOurs ? sequenceOf({ seed: { ...shader, source: 'corpus' }, inputSets: [], steps }) : { entries: steps },
    ),
  );
  const theirs = peerReplay(shader);
  const ours = replay(shader, steps);
  const applied = theirs && readFileSync(modulePath.replace(/spv$/, 'transformations'));
  const isSame =
    theirs && hashOf(theirs) === hashOf(ours.words) && applied?.equals(encodeSequence({ entries: ours.applied }));
  let outcome: keyof typeof tally = 'same';
  if (!isSame && steps.length === 0) outcome = 'empty, where we keep the seed as it is';
  else if (!isSame) outcome = (isOurs ? undefined : flawOf(shader, theirs, ours.skipped)) ?? 'different';
  tally[outcome]++;
  if (outcome === 'different') report(shader, steps);
}

function thinned(steps: readonly Step[]): Step[] {
  const kept = steps.slice();
  const longest = choose.oneOf([1, 4, 32]);
  for (let cuts = choose.between(1, 12); cuts > 0; cuts--)
    kept.splice(choose.below(kept.length), choose.between(1, longest));
  return kept;
}

const portableSteps = (shader: Shader, index: number): readonly Step[] =>
  generate(shader, randomFor(seed, index), { portable: true, donors: corpusDonors() }).steps;

const donors = join(scratch, 'donors');
const plainDonors = corpusSamples().filter(({ words }) => words[1] === 0x10000);
writeFileSync(donors, plainDonors.map(({ path }) => `${path}\n`).join(''));
for (let index = 0; tally.same + tally.different < Number(flags.theirs ?? 0); index++) {
  const shader = shaders[index % shaders.length];
  const passes = choose.oneOf([[], [], ['--enable-all-passes'], ['--repeated-pass-strategy=random']]);
  if (!peer(shader, [`--donors=${donors}`, `--seed=${seed * 1_000_000 + index}`, ...passes])) continue;
  const steps = readSequence(modulePath.replace(/spv$/, 'transformations')).entries as Step[];
  if (steps.length === 0) continue;
  compare(shader, steps, false);
  for (let count = 0; count < THINNINGS; count++) compare(shader, thinned(steps), false);
}
for (let index = 0; index < Number(flags.ours ?? 0); index++) {
  const shader = shaders[index % shaders.length];
  compare(shader, portableSteps(shader, index), true);
}
for (let index = 0; index < Number(flags.thinned ?? 0); index++) {
  const shader = shaders[index % shaders.length];
  compare(shader, thinned(portableSteps(shader, index)), false);
}
rmSync(scratch, { recursive: true });
for (const [key, count] of culprits) console.log(`${count}\t${key}`);
console.log(
  `${shaders.length} shaders: ${Object.entries(tally)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ')}`,
);
process.exitCode = tally.different > 0 ? 1 : 0;
