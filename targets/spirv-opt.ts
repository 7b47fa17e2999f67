import { minimiseArguments } from '../judge/argument-list.ts';
import { checkCommand, checkOutput, OUTPUT_MODULE } from '../judge/output-check.ts';
import { runProgram } from '../process/run-program.ts';
import { locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { validatorArguments } from '../spirv/environment.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import type { RandomSource } from '../transformations/engine/generation/chooser.ts';
import { type Compiled, compile, shellCommand } from './compiler.ts';
import type { Attempt, Configuration, Outcome, Subject, Target, TargetSettings } from './target.ts';

/** Passes that keep a module's meaning, interface and precision, in any order. */
const PASSES = `ccp cfg-cleanup code-sink combine-access-chains compact-ids convert-local-access-chains
  copy-propagate-arrays eliminate-dead-branches eliminate-dead-code-aggressive eliminate-dead-const
  eliminate-dead-functions eliminate-dead-inserts eliminate-dead-variables eliminate-local-single-block
  eliminate-local-single-store fix-func-call-param flatten-decorations fold-spec-const-op-composite if-conversion
  inline-entry-points-exhaustive local-redundancy-elimination loop-fission=4 loop-fusion=64 loop-invariant-code-motion
  loop-peeling loop-unroll loop-unroll-partial=2 loop-unswitch merge-blocks merge-return private-to-local
  reduce-load-size redundancy-elimination remove-duplicates remove-unused-interface-variables scalar-replacement
  simplify-instructions ssa-rewrite strength-reduction strip-debug unify-const vector-dce wrap-opkill`
  .split(/\s+/)
  .map((name) => `--${name}`);

/** Most passes have little to do until calls are inlined and variables are values, so half the lists start so. */
const OPENING = [
  '--wrap-opkill',
  '--eliminate-dead-branches',
  '--merge-return',
  '--inline-entry-points-exhaustive',
  '--ssa-rewrite',
];
const RANDOM_LISTS = 2;
const LONGEST_LIST = 24;

/** A pass that says which pass must come before it, or that the module ran out of ids, has no bug. */
const STATED_LIMIT = /Run .* before|ID overflow|Unknown flag/i;

function randomPasses(random: RandomSource): Configuration {
  const opening = random.nextInt(0, 1) === 0 ? [] : OPENING.filter(() => random.nextInt(0, 4) > 0);
  const length = random.nextInt(1, LONGEST_LIST);
  return [...opening, ...Array.from({ length }, () => PASSES[random.nextInt(0, PASSES.length - 1)])];
}

/** The passes that `-O` or `-Os` stands for, as the tool's help lists them. */
async function passesOf(program: string, recipe: string): Promise<Configuration> {
  const { output } = await runProgram([program, '--help'], { timeMs: 10_000 });
  const list = new RegExp(`^  ${recipe}\\n(?: {3}.*\\n)+((?:\\t\\t.+\\n)+)`, 'm').exec(output)?.[1];
  return list?.match(/\S+/g)?.map((name) => `--${name}`) ?? [recipe];
}

export function spirvOptTarget(settings: TargetSettings, validate: Validate): Target {
  const { location, cwd, args } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('spirv-opt', 'This target');

  const commandFor = ({ seed }: Subject, passes: Configuration, input: string, output: string): string[] => {
    const { targetEnv, ...relaxations } = seed.validation;
    const environment = targetEnv ? [`--target-env=${targetEnv}`] : [];
    return [program, ...environment, ...validatorArguments(relaxations), ...passes, input, '-o', output];
  };

  const optimise = (subject: Subject, passes: Configuration, attempt?: Attempt): Promise<Compiled | Outcome> => {
    const { words } = subject;
    const command = (input: string, output: string): string[] => commandFor(subject, passes, input, output);
    return compile({ command, input: ['variant.spv', words], outputName: OUTPUT_MODULE, words }, settings, attempt);
  };

  return {
    versions: async () => [`spirv-opt: ${versionOf(program)} (${program})`],

    configurations: (random) =>
      args ? [args] : [['-O'], ['-Os'], ...Array.from({ length: RANDOM_LISTS }, () => randomPasses(random))],

    async run(subject, passes, attempt) {
      const result = await optimise(subject, passes, attempt);
      if (result.kind === 'compiled') return checkOutput(validate, result, subject, attempt);
      if (result.kind !== 'error') return result;
      if (STATED_LIMIT.test(result.signature)) return { kind: 'skip', reason: result.signature };
      // It validates its input first, by the rules and the grammar of its own day.
      const refusesInput = passes.length === 0 || (await optimise(subject, [], attempt)).kind !== 'compiled';
      return refusesInput ? { kind: 'skip', reason: `it refuses the input: ${result.signature}` } : result;
    },

    async minimise(passes, stillFails) {
      const spelledOut = await Promise.all(
        passes.map((pass) => (/^-Os?$/.test(pass) ? passesOf(program, pass) : [pass])),
      );
      const longer = spelledOut.flat();
      return minimiseArguments(
        longer.length > passes.length && (await stillFails(longer)) ? longer : passes,
        stillFails,
      );
    },

    reproduction: (subject, passes, file, kind) => ({
      command: shellCommand(commandFor(subject, passes, file, OUTPUT_MODULE), settings) + checkCommand(subject, kind),
    }),
  };
}
