// Checks generated programs: valid, well defined, compared, quick to make, and what they never hold.
// Usage: npx tsx bench/programs.ts [--count 1000] [--from 0] [--seed 1] [--stage S] [--target-env ENV] [--out DIR]
//   --avoid NAMES  keeps these opcodes, GLSL.std.450 instructions and capabilities out, comma-separated
//   --legal        also has the legal compiler rewrite each, which must never be blamed
//   --icd FILE     also runs each on that driver
//   --target PATH  also compiles each with that spirv-opt -O
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Case } from '../case/case.ts';
import { initialGuidance } from '../fuzz/guidance.ts';
import { OPERATIONS } from '../fuzz/programs/operations/table.ts';
import type { ProgramStage } from '../fuzz/programs/policy.ts';
import { programSource } from '../fuzz/programs/source.ts';
import { randomFor } from '../fuzz/random.ts';
import { compile } from '../interpreter/execute.ts';
import { overridesFromJson } from '../interpreter/inputs-json.ts';
import { type Oracle, oracleOn } from '../interpreter/oracle.ts';
import { bytesOf } from '../spirv/binary.ts';
import { Glsl, Op } from '../spirv/enums.generated.ts';
import { opcodeName } from '../spirv/grammar.ts';
import { readModule } from '../spirv/read-module.ts';
import { Driver } from '../targets/vulkan/driver.ts';
import { planJob } from '../targets/vulkan/plan.ts';
import { compileLegally } from '../test-support/compilers/legal.ts';
import { validate } from '../test-support/spirv-tools.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';

const LIMITS = { timeMs: 10_000, memoryBytes: 2 ** 31 };

const text = { type: 'string' } as const;
const { values: flags } = parseArgs({
  options: {
    count: text,
    from: text,
    seed: text,
    stage: text,
    'target-env': text,
    out: text,
    avoid: text,
    icd: text,
    target: text,
    legal: { type: 'boolean' },
  },
});
const [count, first, seed] = [flags.count ?? 1000, flags.from ?? 0, flags.seed ?? 1].map(Number);
const source = programSource({ stage: flags.stage as ProgramStage | undefined, targetEnv: flags['target-env'] });
const avoided = flags.avoid?.split(',') ?? [];
const guidance = { ...initialGuidance, programBias: Object.fromEntries(avoided.map((name) => [name, 0])) };
const driver = flags.icd ? new Driver(flags.icd) : undefined;

const problems = new Map<string, number[]>();
const seen = new Set<string>();
const sizes: number[] = [];
const totals = { generating: 0, interpreting: 0, written: 0, stable: 0 };

function report(index: number, { seed: { words }, inputSets }: Case, kind: string, detail = '', set = 0): void {
  problems.set(kind, [...(problems.get(kind) ?? []), index]);
  console.log(`${index}: ${kind}: ${detail.slice(0, 300)}`);
  if (!flags.out) return;
  mkdirSync(flags.out, { recursive: true });
  writeFileSync(join(flags.out, `${index}.spv`), words);
  writeFileSync(join(flags.out, `${index}.inputs.json`), inputSets[set]);
}

function timed<T>(total: 'generating' | 'interpreting', work: () => T): T {
  const start = performance.now();
  const result = work();
  totals[total] += performance.now() - start;
  return result;
}

function judge(index: number, drawn: Case, oracles: readonly Oracle[], compiler: string, words: Uint32Array): void {
  const complaint = validate(words, drawn.seed.validation);
  if (complaint) return void report(index, drawn, `${compiler}: invalid output`, complaint);
  const shader = compile(words);
  for (const [set, oracle] of oracles.entries()) {
    const comparison = oracle.compare(shader, 'compiled');
    if (comparison.kind !== 'same')
      return void report(index, drawn, `${compiler}: ${comparison.kind}`, comparison.message, set);
  }
}

async function runOnDriver(on: Driver, index: number, drawn: Case, oracles: readonly Oracle[]): Promise<void> {
  for (const [set, oracle] of oracles.entries()) {
    const plan = planJob(drawn.seed.words, oracle.inputs);
    const result = 'kind' in plan ? plan : await on.run(plan, { ...LIMITS, signal: new AbortController().signal });
    if (result.kind === 'driver-failed')
      return report(index, drawn, 'driver: failed', `${result.ending} ${result.printed}`, set);
    if (result.kind !== 'done') return report(index, drawn, 'driver: skipped', JSON.stringify(result), set);
    const comparison = oracle.compareOutputs(result.outputs, undefined, on.definesRemainders);
    if (comparison.kind !== 'same') return report(index, drawn, 'driver: differs', comparison.message, set);
  }
}

async function check(index: number): Promise<void> {
  const random = randomFor(seed, index);
  const drawn = timed('generating', () => source.draw(new Chooser(random), guidance));
  const { words, validation } = drawn.seed;
  const complaint = validate(words, validation);
  if (complaint) return report(index, drawn, 'invalid', complaint);
  let size = 0;
  readModule(words).forEachInstruction(({ opcode, operands }) => {
    seen.add(opcode === Op.ExtInst ? Glsl[operands[1]] : opcodeName(opcode));
    size++;
  });
  sizes.push(size);
  const oracles: Oracle[] = [];
  const shader = timed('interpreting', () => compile(words));
  for (const [set, inputSet] of drawn.inputSets.entries()) {
    const oracle = timed('interpreting', () => oracleOn(shader, overridesFromJson(inputSet)));
    if (oracle.kind !== 'ready') return report(index, drawn, 'not well defined', oracle.message, set);
    const { written, stable } = oracle.coverage;
    totals.written += written;
    totals.stable += stable;
    oracles.push(oracle);
  }
  if (flags.legal) judge(index, drawn, oracles, 'legal', compileLegally(words, random));
  if (driver) await runOnDriver(driver, index, drawn, oracles);
  if (!flags.target) return;
  const { status, signal, stdout, stderr } = spawnSync(flags.target, ['-O', '-', '-o', '-'], {
    input: bytesOf(words),
    timeout: LIMITS.timeMs,
  });
  if (status === 0) judge(index, drawn, oracles, 'spirv-opt', new Uint32Array(new Uint8Array(stdout).buffer));
  else report(index, drawn, `spirv-opt: ${signal ?? 'error'}`, String(stderr));
}

for (let index = first; index < first + count; index++) await check(index);
driver?.close();

const glslNames = Object.keys(Glsl).filter((name) => Number.isNaN(Number(name)));
const unseen = [...new Set([...OPERATIONS.map(({ name }) => name), ...glslNames])].filter((name) => !seen.has(name));
sizes.sort((a, b) => a - b);
const [low, median, high] = [0.05, 0.5, 0.95].map((share) => sizes[Math.floor(share * sizes.length)]);
console.log(`${count} programs of ${low}, ${median} and ${high} instructions at the 5th, 50th and 95th percentile`);
console.log(
  `${(totals.generating / count).toFixed(2)} ms to generate one, ${(totals.interpreting / count).toFixed(2)} ms to interpret it on all its inputs`,
);
console.log(
  `${((100 * totals.stable) / totals.written).toFixed(2)}% of ${totals.written} written numbers are compared`,
);
console.log(`${seen.size} kinds of instruction; never seen: ${unseen.join(' ') || 'none'}`);
for (const [kind, indices] of problems) console.log(`${indices.length}\t${kind}`);
const isOurFault = (kind: string): boolean => !/^(driver|spirv-opt):/.test(kind);
process.exitCode = Number([...problems.keys()].some(isOurFault));
