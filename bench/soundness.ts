// Generates whole variants and checks that each is valid, replays exactly and computes what its seed computes.
// Usage: npx tsx bench/soundness.ts [DIR...] [--count N] [--seed N] [--length N] [--only KINDS] [--portable] [--quick] [--pinned] [--out DIR]
// Without DIR it uses the corpus and the tricky inputs. Each fault is shrunk and saved, once a kind and message.
// --quick checks validity alone, on three times as many variants a second.
// Rounds take turns with free inputs, one pinned set and a campaign's several. --pinned runs only the last sort.
import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Case } from '../case/case.ts';
import { hashOf } from '../case/digest.ts';
import { pinnedSeedOf } from '../case/reference.ts';
import type { Shader } from '../corpus/shader.ts';
import { messageOf } from '../files/input-error.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { factsToJson, sequenceToJson } from '../proto/json-codec.ts';
import type { Kind } from '../proto/schema.ts';
import type { Step } from '../proto/sequence.ts';
import { replay } from '../replay/replayer.ts';
import { shrink } from '../replay/shrink.ts';
import { differenceInMeaning } from '../test-support/meaning.ts';
import { campaignCaseOf, pinInputs } from '../test-support/pinning.ts';
import { allSamples, corpusDonors } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { transformations } from '../transformations/registry.ts';
import { validShadersIn } from './shaders.ts';

const text = { type: 'string' } as const;
const toggle = { type: 'boolean' } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: text,
    seed: text,
    length: text,
    only: text,
    out: text,
    portable: toggle,
    quick: toggle,
    pinned: toggle,
  },
});
const count = Number(flags.count ?? 500);
const out = flags.out ?? join(tmpdir(), `spvmorph-soundness-${process.pid}`);
const shaders = positionals.length > 0 ? positionals.flatMap(validShadersIn) : allSamples();
const uses = new Map<Kind, number>();
const faults = new Map<string, number>();

function faultOf(shader: Shader, words: Uint32Array, steps: readonly Step[]): string | undefined {
  return validate(words, shader.validation) ?? (flags.quick ? undefined : differenceInMeaning(shader, words, steps));
}

function firstBadStep(shader: Shader, steps: readonly Step[]): number {
  let [good, bad] = [0, steps.length];
  while (bad - good > 1) {
    const range = (good + bad) >> 1;
    if (faultOf(shader, replay(shader, steps, { range }).words, steps)) bad = range;
    else good = range;
  }
  return bad - 1;
}

/** Counts the fault, and answers a folder for it the first time. */
function folderIfNew(kind: string, fault: string): string | undefined {
  const key = `${kind}: ${fault
    .split('\n')[0]
    .replace(/'[^']*'|\d+/g, '_')
    .slice(0, 110)}`;
  faults.set(key, (faults.get(key) ?? 0) + 1);
  return faults.get(key) === 1 ? join(out, `${faults.size}-${kind}`) : undefined;
}

function save(folder: string, shader: Shader, steps: readonly Step[], fault: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'seed.spv'), shader.words);
  writeFileSync(join(folder, 'seed.facts'), factsToJson(shader.facts));
  writeFileSync(join(folder, 'steps.json'), sequenceToJson({ entries: steps }));
  const kinds = steps.slice(-8).map(({ kind }) => kind);
  console.log(`${folder} ${shader.name} ${shader.validation.targetEnv} [${kinds}]\n  ${fault.slice(0, 400)}`);
}

function checkReplay(shader: Shader, words: Uint32Array, steps: readonly Step[]): void {
  const again = replay(shader, steps);
  const [remark] = [...again.skipped, ...again.hazards];
  if (remark || hashOf(again.words) !== hashOf(words)) throw new Error(`replay differs: ${JSON.stringify(remark)}`);
}

async function checkVariant(shader: Shader, index: number): Promise<void> {
  const taken: Step[] = [];
  try {
    const { words, steps } = generate(shader, randomFor(Number(flags.seed ?? 1), index), {
      length: flags.length ? Number(flags.length) : undefined,
      only: flags.only?.split(',') as Kind[] | undefined,
      portable: flags.portable,
      donors: corpusDonors(),
      observe: (step, obstacle) => obstacle === undefined && taken.push(step),
    });
    for (const { kind } of steps) uses.set(kind, (uses.get(kind) ?? 0) + 1);
    if (!flags.quick) checkReplay(shader, words, steps);
    const fault = faultOf(shader, words, steps);
    if (fault === undefined) return;
    const prefix = steps.slice(0, firstBadStep(shader, steps) + 1);
    const folder = folderIfNew(prefix.at(-1)?.kind ?? 'seed', fault);
    if (!folder) return;
    const small = await shrink(shader, prefix, async (next) => faultOf(shader, next.words, next.steps) !== undefined);
    save(folder, shader, small.steps, faultOf(shader, small.words, small.steps) ?? fault);
    writeFileSync(join(folder, 'variant.spv'), small.words);
  } catch (error) {
    const folder = folderIfNew('exception', messageOf(error));
    if (folder) save(folder, shader, taken, (error as Error).stack ?? messageOf(error));
  }
}

/** As campaigns have it: pinned to several input sets, on each of which a variant is compared. */
function pinnedToAll(shader: Shader): Shader & Pick<Case, 'inputSets'> {
  const start = campaignCaseOf(shader);
  return { ...shader, ...pinnedSeedOf(start), inputSets: start.inputSets };
}

const rounds = flags.pinned
  ? shaders.map(pinnedToAll)
  : [...shaders, ...(count > shaders.length ? [...shaders.map(pinInputs), ...shaders.map(pinnedToAll)] : [])];
for (let index = 0; index < count; index++) await checkVariant(rounds[index % rounds.length], index);
for (const [key, hits] of faults) console.log(`${hits}\t${key}`);
const unused = transformations.filter(({ kind }) => !uses.has(kind)).map(({ kind }) => kind);
const total = (counts: Iterable<number>): number => [...counts].reduce((sum, each) => sum + each, 0);
console.log(
  `${count} variants of ${shaders.length} shaders, ${total(uses.values())} steps: ${total(faults.values())} faults`,
);
if (!flags.only) console.log(`kinds that never occurred: ${unused.join(' ') || 'none'}`);
process.exitCode = faults.size > 0 ? 1 : 0;
