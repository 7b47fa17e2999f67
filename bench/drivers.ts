// Runs variants on a Vulkan driver against the interpreter, and saves the disagreements and crashes, shrunk.
// Usage: npx tsx bench/drivers.ts [DIR...] [--icd FILE] [--count N] [--from N] [--seed N] [--length N] [--only KINDS]
//   [--except KINDS] [--keep N] [--seconds N] [--out DIR]
// Without DIR it uses the corpus. --keep is how many cases of each signature are shrunk and saved; 2 by default.
import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Shader } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { generate } from '../fuzz/variants/generate.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import { factsToJson, sequenceToJson } from '../proto/json-codec.ts';
import type { Kind } from '../proto/schema.ts';
import type { Step } from '../proto/sequence.ts';
import { shrink } from '../replay/shrink.ts';
import { type Failure, isFailure } from '../targets/target.ts';
import { vulkanTarget } from '../targets/vulkan/target.ts';
import { differenceInMeaning } from '../test-support/meaning.ts';
import { corpusDonors, corpusSamples } from '../test-support/samples.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { validShadersIn } from './shaders.ts';

const text = { type: 'string' } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    icd: text,
    count: text,
    from: text,
    seed: text,
    length: text,
    only: text,
    except: text,
    keep: text,
    seconds: text,
    out: text,
  },
});
const out = flags.out ?? join(tmpdir(), `spvmorph-drivers-${process.pid}`);
const shaders = (positionals.length > 0 ? positionals.flatMap(validShadersIn) : corpusSamples()).map((shader) => {
  const oracle = prepareOracle(shader);
  return oracle.kind === 'ready' ? { ...shader, facts: oracle.facts } : shader;
});
const target = vulkanTarget({
  location: flags.icd,
  args: undefined,
  env: {},
  cwd: '.',
  timeMs: 30_000,
  memoryBytes: 2 ** 32,
});
const tally = new Map<string, number>();

function count(outcome: string): number {
  tally.set(outcome, (tally.get(outcome) ?? 0) + 1);
  return tally.get(outcome) as number;
}

async function save(folder: string, seed: Shader, steps: readonly Step[], { signature }: Failure): Promise<void> {
  const small = await shrink(seed, steps, async ({ words }) => {
    const outcome = await target.run({ words, seed }, [], { untraced: true });
    return isFailure(outcome) && outcome.signature === signature;
  });
  const subject = { words: small.words, seed };
  const failure = await target.run(subject, []);
  if (!isFailure(failure)) return console.log(`${folder}: does not repeat`);
  const files = {
    'seed.spv': seed.words,
    'seed.facts': factsToJson(seed.facts),
    'variant.spv': small.words,
    'steps.json': sequenceToJson({ entries: small.steps }),
    'log.txt': failure.log,
    ...failure.files?.(),
    ...target.reproduction(subject, [], 'variant.spv', failure.kind).files,
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  console.log(`${folder} [${small.steps.map(({ kind }) => kind)}]\n  ${failure.log.slice(0, 300)}`);
}

async function tryVariant(seed: Shader, index: number): Promise<unknown> {
  const { words, steps } = generate(seed, randomFor(Number(flags.seed ?? 1), index), {
    length: flags.length ? Number(flags.length) : undefined,
    only: flags.only?.split(',') as Kind[] | undefined,
    except: flags.except?.split(',') as Kind[] | undefined,
    donors: corpusDonors(),
  });
  if (validate(words, seed.validation) ?? differenceInMeaning(seed, words, steps)) return count('our own fault');
  const outcome = await target.run({ words, seed }, [], { untraced: true });
  if (outcome.kind === 'skip') return count(`skipped: ${outcome.reason}`);
  if (outcome.kind === 'pass') return count(prepareOracle(seed).kind === 'ready' ? 'agreed' : 'compiled only');
  console.log(`variant ${index} of ${seed.name}: ${outcome.signature}`);
  if (count(`${outcome.kind}: ${outcome.signature}`) <= Number(flags.keep ?? 2))
    await save(join(out, `${index}-${seed.name}`), seed, steps, outcome);
}

console.log(...(await target.versions()));
const hasTime = (): boolean => !flags.seconds || process.uptime() < Number(flags.seconds);
const first = Number(flags.from ?? 0);
for (let index = first; index < first + Number(flags.count ?? 200) && hasTime(); index++)
  await tryVariant(shaders[index % shaders.length], index);
await target.close?.();
for (const [outcome, hits] of tally) console.log(`${hits}\t${outcome}`);
