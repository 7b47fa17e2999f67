// Real compiler bugs to shrink: the six that come with the tests, and more that are found on the spot.

import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { quote } from 'shlex';
import { readSequence } from '../case/sequence-files.ts';
import { readShader } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { factsToJson } from '../proto/json-codec.ts';
import { replay } from '../replay/replayer.ts';
import { wordsOf } from '../spirv/binary.ts';
import { dataFolder } from '../test-support/samples.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';
import { ENVIRONMENT, failureOf, OLD_GLSLANG, OLD_SPIRV_OPT, probesFor, stageOf } from './compilers.ts';
import { measure } from './cpu-time.ts';
import { peer, type Row } from './setting.ts';
import { validShadersIn } from './shaders.ts';

/** The content of a `case.json`. */
interface Bug {
  readonly target: string;
  readonly args: readonly string[];
  readonly kind: string;
  /** Text in the failing tool's output. */
  readonly match: string;
}

const CASES_PER_SIGNATURE = 3;
/** A hundred calls of a slower failure would use up a tool's time limit. */
const SLOWEST_FAILURE_MS = 1000;
const foldersIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => existsSync(join(folder, name, 'case.json')))
    .map((name) => join(folder, name));

/** A shell script that exits 0 if the module in its argument shows the case's bug, and logs each call to `calls`. */
function testScriptFor(folder: string, calls: string): string {
  const { target, args, kind, match }: Bug = JSON.parse(readFileSync(join(folder, 'case.json'), 'utf8'));
  const isCross = target === 'spirv-cross';
  const out = quote(`${calls}.${isCross ? stageOf(wordsOf(readFileSync(join(folder, 'seed.spv')))) : 'spv'}`);
  const program = isCross ? requireTool(target) : target === 'spirv-opt-new' ? requireTool('spirv-opt') : OLD_SPIRV_OPT;
  const compile = `timeout 10 ${quote(program)} "$1" ${isCross ? '--output' : '-o'} ${out} ${args.map(quote).join(' ')}`;
  const check = isCross
    ? `${quote(OLD_GLSLANG)} -V --target-env vulkan1.1 ${out} -o /dev/null`
    : `${quote(requireTool('spirv-val'))} ${out}`;
  const failing =
    kind === 'invalid-output' ? `${compile} >/dev/null 2>&1 || exit 1; log=$(${check} 2>&1)` : `log=$(${compile} 2>&1)`;
  return `#!/bin/sh\necho >> ${quote(calls)}\n${failing}\n[ $? -gt ${kind === 'crash' ? 128 : 0} ] || exit 1\ncase $log in *${quote(match)}*) exit 0;; esac\nexit 1\n`;
}

/** Fills `folder` with cases from spirv-fuzz's own variants. */
function findCases(spirvFuzz: string, folder: string, count: number): void {
  const shaders = validShadersIn(join(dataFolder, 'replay-cases', 'seeds'));
  const [variant, donors] = [join(folder, 'variant.spv'), join(folder, 'donors')];
  writeFileSync(donors, shaders.map(({ path }) => `${path}\n`).join(''));
  const hits = new Map<string, number>();
  for (let index = 0; foldersIn(folder).length < count; index++) {
    const shader = shaders[index % shaders.length];
    const stage = stageOf(shader.words);
    const { status } = spawnSync(spirvFuzz, [shader.path, '-o', variant, `--donors=${donors}`, `--seed=${index}`], {
      timeout: 2000,
    });
    if (status !== 0 || validate(wordsOf(readFileSync(variant)), ENVIRONMENT)) continue;
    for (const probe of probesFor(new Chooser(randomFor(index)))) {
      const started = performance.now();
      const failure = failureOf(probe, variant, stage, folder);
      const isSlow = performance.now() - started > SLOWEST_FAILURE_MS;
      if (!failure || isSlow || failureOf(probe, shader.path, stage, folder)) continue;
      hits.set(failure.signature, (hits.get(failure.signature) ?? 0) + 1);
      if ((hits.get(failure.signature) ?? 0) > CASES_PER_SIGNATURE) continue;
      const phrases = failure.signature
        .replace(/^.*?: /, '')
        .split('_')
        .filter((phrase) => failure.log.includes(phrase) && !/^SIG/.test(phrase));
      const bug: Bug = {
        target: probe.name,
        args: probe.args,
        kind: failure.kind,
        match: phrases.sort((a, b) => b.length - a.length)[0] ?? '',
      };
      const own = join(folder, `${shader.name}-${index}`);
      mkdirSync(own, { recursive: true });
      writeFileSync(join(own, 'seed.spv'), shader.words);
      writeFileSync(join(own, 'seed.facts'), factsToJson(shader.facts));
      copyFileSync(join(folder, 'variant.transformations'), join(own, 'input.transformations'));
      writeFileSync(join(own, 'case.json'), JSON.stringify(bug, null, 2));
      break;
    }
  }
}

export function variantOf(folder: string): Uint32Array {
  const { entries } = readSequence(join(folder, 'input.transformations'));
  return replay(readShader(join(folder, 'seed.spv')), entries).words;
}

/** Writes the case's test, and answers its path and that of its log of calls. */
function prepareTest(folder: string, scratch: string): [script: string, log: string] {
  const [script, log] = [join(scratch, 'test.sh'), join(scratch, 'calls')];
  writeFileSync(script, testScriptFor(folder, log), { mode: 0o755 });
  writeFileSync(log, '');
  return [script, log];
}

/** The six cases and up to `count` more, which spirv-fuzz finds and the folder SHRINK_CASES keeps between runs. */
export function casesToMinimise(scratch: string, count: number): string[] {
  const kept = resolve(process.env.SHRINK_CASES || join(scratch, 'cases'));
  mkdirSync(kept, { recursive: true });
  if (peer && foldersIn(kept).length < count) findCases(peer, kept, count);
  return [...foldersIn(join(dataFolder, 'shrink-cases')), ...foldersIn(kept).slice(0, count)].filter((folder) => {
    writeFileSync(join(scratch, 'in.spv'), variantOf(folder));
    const shows = spawnSync(prepareTest(folder, scratch)[0], ['in.spv'], { cwd: scratch }).status === 0;
    if (!shows) console.error(`left out ${basename(folder)}: the compilers here do not have its bug`);
    return shows;
  });
}

/** Runs a command that takes a test after `--` and writes `out.spv`. Undefined if it fails, or its result lacks the bug. */
export function minimiseWith(
  command: readonly string[],
  folder: string,
  scratch: string,
): { calls: number; seconds: number } | undefined {
  const [script, log] = prepareTest(folder, scratch);
  rmSync(join(scratch, 'out.spv'), { force: true });
  const { status, seconds } = measure([...command, '-o', 'out.spv', '--', script], { cwd: scratch, limitSeconds: 600 });
  const calls = readFileSync(log).length;
  return status === 0 && spawnSync(script, ['out.spv'], { cwd: scratch }).status === 0 ? { calls, seconds } : undefined;
}

/** The rows, and the sums of those in which every tool has a result. */
export function withTotal(rows: readonly Row[]): Row[] {
  const columns = [...new Set(rows.flatMap(Object.keys))].slice(1);
  const full = rows.filter((row) => columns.every((column) => row[column] !== undefined));
  const sums = columns.map((column) => [column, full.reduce((sum, row) => sum + Number(row[column]), 0)]);
  return [...rows, { case: `the ${full.length} with every result`, ...Object.fromEntries(sums) }];
}
