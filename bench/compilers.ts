// The compilers of the bug-hunting experiment, run the same way for every generator.
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { wordsOf } from '../spirv/binary.ts';
import { requireTool, validate } from '../test-support/spirv-tools.ts';
import type { Chooser } from '../transformations/engine/generation/chooser.ts';

export const ENVIRONMENT = { targetEnv: 'vulkan1.1' };
/** Debian's builds, unless the environment names others. The newer tools are those on PATH. */
export const OLD_SPIRV_OPT = process.env.OLD_SPIRV_OPT ?? '/usr/bin/spirv-opt';
export const OLD_GLSLANG = process.env.OLD_GLSLANG ?? '/usr/bin/glslangValidator';

/** One way of running one compiler. */
export interface Probe {
  readonly name: string;
  readonly program: string;
  readonly args: readonly string[];
  readonly output: 'spirv' | 'glsl' | 'other';
}

export interface Failure {
  readonly kind: 'crash' | 'hang' | 'error' | 'invalid-output';
  readonly log: string;
  /** The tool, the kind and the message without ids, names and numbers. */
  readonly signature: string;
}

const PASSES =
  `ccp cfg-cleanup combine-access-chains convert-local-access-chains copy-propagate-arrays eliminate-dead-branches
  eliminate-dead-code-aggressive eliminate-dead-const eliminate-dead-functions eliminate-dead-inserts eliminate-dead-members
  eliminate-dead-variables eliminate-local-multi-store eliminate-local-single-block eliminate-local-single-store
  fold-spec-const-op-composite freeze-spec-const if-conversion inline-entry-points-exhaustive local-redundancy-elimination
  loop-invariant-code-motion loop-peeling loop-unroll loop-unswitch merge-blocks merge-return private-to-local reduce-load-size
  redundancy-elimination scalar-replacement simplify-instructions ssa-rewrite strength-reduction unify-const vector-dce`.split(
    /\s+/,
  );

const NOT_A_BUG =
  /not supported|unsupported|does not support|do not support|not implemented|unimplemented|not yet|requires? (MSL|SM|shader model|at least|extension|one of)|only support|does not formally|Cannot trivially|Invalid (capability|opcode)|must be run|Please run|required extension|Run dead branch|Cannot use 64-bit|Invalid group operation/i;
const TIME_LIMIT_MS = 10_000;

export function probesFor(choose: Chooser): Probe[] {
  const optimisers = {
    'spirv-opt-old': OLD_SPIRV_OPT,
    'spirv-opt-new': requireTool('spirv-opt'),
  };
  const passes = Array.from({ length: choose.between(5, 30) }, () => `--${choose.oneOf(PASSES)}`);
  const cross = (output: Probe['output'], ...args: string[]): Probe => ({
    name: 'spirv-cross',
    program: requireTool('spirv-cross'),
    args,
    output,
  });
  return [
    ...Object.entries(optimisers).flatMap(([name, program]) =>
      [['-O'], passes].map((args): Probe => ({ name, program, args, output: 'spirv' })),
    ),
    cross('glsl', '--vulkan-semantics', '--version', '460', '--no-es'),
    cross('other', '--hlsl', '--shader-model', '60'),
    cross('other', '--msl', '--msl-version', '20100'),
  ];
}

function normalise(log: string): string {
  const lines = log.split('\n').filter((line) => line.trim() !== '');
  const line =
    lines.find((each) => /assert|what\(\)|^error|exception/i.test(each)) ??
    lines.find((each) => !each.startsWith('/')) ??
    '';
  if (/Assertion/.test(line)) return line.replace(/.*Assertion/, 'Assertion').slice(0, 160);
  return line
    .replace(/^(error|ERROR): (line \d+: |\S+:\d+: )?/, '')
    .replace(/(return a value|redefinition|already has a body).*/, '$1')
    .replace(/cannot convert from.*|wrong operand types.*/, (text) => text.split(' ').slice(0, 3).join(' '))
    .replace(/(?<!\w)'[^']*'|"[^"]*"|\[%[^\]]*\]|%\w+|\b\d+\b/g, '_')
    .slice(0, 160);
}

/** How the compiler fails on the module in `path`, if it does. `stage` is the file extension for its GLSL. */
export function failureOf(
  { name, program, args, output }: Probe,
  path: string,
  stage: string,
  scratch: string,
): Failure | undefined {
  const failure = (kind: Failure['kind'], log: string): Failure | undefined =>
    kind !== 'crash' && NOT_A_BUG.test(log.slice(0, 400))
      ? undefined
      : { kind, log, signature: `${name} ${kind}: ${normalise(log)}` };
  const result = join(scratch, `out.${output === 'glsl' ? stage : output}`);
  rmSync(result, { force: true });
  const run = (command: string, words: string[]) =>
    spawnSync(command, words, { encoding: 'utf8', timeout: TIME_LIMIT_MS, killSignal: 'SIGKILL' });
  const words =
    output === 'spirv'
      ? [path, '-o', result, '--skip-validation', '--target-env=vulkan1.1', ...args]
      : [path, '--output', result, ...args];
  const { status, signal, stderr, error } = run(program, words);
  if (error) return failure('hang', '');
  if (signal) return failure('crash', /assert|what\(\)/i.test(stderr) ? stderr : signal);
  if (status !== 0) return failure('error', stderr);
  if (output === 'spirv') {
    const complaint = validate(wordsOf(readFileSync(result)), ENVIRONMENT);
    return complaint === undefined ? undefined : failure('invalid-output', complaint);
  }
  if (output !== 'glsl') return undefined;
  const glslang = run(OLD_GLSLANG, ['-V', '--target-env', 'vulkan1.1', result, '-o', join(scratch, 'again.spv')]);
  return glslang.status === 0 || glslang.signal ? undefined : failure('invalid-output', glslang.stdout);
}

export function stageOf(words: Uint32Array): string {
  for (let at = 5; at < words.length; at += words[at] >>> 16) {
    if ((words[at] & 0xffff) === 15) return ['vert', 'tesc', 'tese', 'geom', 'frag', 'comp'][words[at + 1]];
  }
  throw new Error('the module has no entry point');
}
