import { runProgram } from '../process/run-program.ts';
import { locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { validatorArguments } from '../spirv/environment.ts';
import { minimiseArguments } from './argument-list.ts';
import { compile, INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { outputCommand, toolCommand } from './shell-command.ts';
import { exhaustiveLists, PASSES, randomPasses } from './spirv-opt-passes.ts';
import type { Configuration, Job, Target, TargetSettings } from './target.ts';

const RANDOM_LISTS = 2;
/** What spirv-opt assumes when it is told nothing, as it is by most people who run it. The flag itself is left out. */
const NO_ENVIRONMENT = '--target-env=spv1.6';
const VARIANTS_PER_PLAIN_CALL = 8;
const RECIPE = /^-Os?$/;
/** Words that set something for the whole call, wherever they stand. */
const OPTION =
  /^--(?:target-env|preserve-|max-id-bound|skip-|relax-(?!float)|before-hlsl|[\w-]+-layout$|validate-after-all|print-all|time-report|loop-peeling-threshold)/;

export function spirvOptTarget(settings: TargetSettings): Target {
  const { location, cwd, args } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('spirv-opt', 'This target');
  let helpText = '';
  const help = async (): Promise<string> => {
    helpText ||= (await runProgram([program, '--help'], { timeMs: 10_000 })).output;
    return helpText;
  };

  /** The passes that `-O` or `-Os` stands for, as the tool's help lists them. */
  const passesOf = async (recipe: string): Promise<Configuration> => {
    const list = new RegExp(`^  ${recipe}\\n(?: {3}.*\\n)+((?:\\t\\t.+\\n)+)`, 'm').exec(await help())?.[1];
    return list?.match(/\S+/g)?.map((name) => `--${name}`) ?? [recipe];
  };

  const speltOut = async (words: Configuration): Promise<Configuration> =>
    (await Promise.all(words.map((word) => (RECIPE.test(word) ? passesOf(word) : [word])))).flat();

  const commandFor = ({ validation }: Job, passes: Configuration, input: string, output: string): string[] => {
    const { targetEnv, ...relaxations } = validation;
    const environment = targetEnv && !passes.includes(NO_ENVIRONMENT) ? [`--target-env=${targetEnv}`] : [];
    const words = passes.filter((word) => word !== NO_ENVIRONMENT);
    return [program, ...environment, ...validatorArguments(relaxations), ...words, input, '-o', output];
  };

  return {
    versions: async () => [`spirv-opt: ${versionOf(program)} (${program})`],

    configurations(random, { isThorough = false, isExhaustive = false } = {}) {
      if (args) return [args];
      if (isExhaustive) return [['-O'], ['-Os'], [NO_ENVIRONMENT, '-O'], ...exhaustiveLists(random)];
      const lists = [['-O'], ['-Os'], ...Array.from({ length: RANDOM_LISTS }, () => randomPasses(random))];
      return isThorough || random.nextInt(1, VARIANTS_PER_PLAIN_CALL) === 1
        ? [...lists, [NO_ENVIRONMENT, '-O']]
        : lists;
    },

    // Whatever the help names is a pass or a switch, so long as it takes no more than a number.
    async knows(word) {
      const name = /^--([a-z][a-z\d-]*)(?:=\d+)?$/.exec(word)?.[1];
      if (RECIPE.test(word) || word === NO_ENVIRONMENT || PASSES.includes(word)) return true;
      return name !== undefined && new RegExp(`^(?: {2}--|\\t\\t)${name}(?![\\w-])`, 'm').test(await help());
    },

    recipes: ['-O', '-Os'],

    async passesIn(configuration) {
      const words = await speltOut(configuration);
      // A flag whose value is a word of its own cannot be parted from it.
      if (!words.every((word) => word.startsWith('-'))) return { options: words, passes: [] };
      return { options: words.filter((word) => OPTION.test(word)), passes: words.filter((word) => !OPTION.test(word)) };
    },

    async run(job, passes, call) {
      const command = (input: string, output: string): string[] => commandFor(job, passes, input, output);
      const seen = await compile(
        { command, input: [INPUT_MODULE, job.words], outputName: OUTPUT_MODULE },
        settings,
        call,
      );
      return seen.kind === 'compiled' ? { ...seen, knewNoEnvironment: passes.includes(NO_ENVIRONMENT) } : seen;
    },

    async minimise(passes, stillFails) {
      const longer = await speltOut(passes);
      const start = longer.length > passes.length && (await stillFails(longer)) ? longer : passes;
      return minimiseArguments(start, stillFails);
    },

    reproduction(request) {
      const words = commandFor(request.job, request.configuration, request.file, OUTPUT_MODULE);
      return { command: toolCommand(words, request, settings, 'spirv-opt') + outputCommand(request) };
    },
  };
}
