import { runProgram } from '../process/run-program.ts';
import { locateProgram, locateTool, versionOf } from '../process/tools.ts';
import { validatorArguments } from '../spirv/environment.ts';
import { times } from '../spirv/lists.ts';
import type { Module } from '../spirv/module.ts';
import { readModule } from '../spirv/read-module.ts';
import { minimiseArguments } from './argument-list.ts';
import { compile, INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { writeBeside } from './further-files.ts';
import { outputCommand, toolCommand } from './shell-command.ts';
import { Help, NO_OFFER, OPTION } from './spirv-opt-help.ts';
import { PassLists } from './spirv-opt-lists.ts';
import { ALIASES, COMMON_PASSES, changeByDesign, nameOfPass, suitedTo, UNLISTED_PASSES } from './spirv-opt-passes.ts';
import { passesWithWorkIn } from './spirv-opt-work.ts';
import type { Configuration, Effort, Job, Target, TargetSettings } from './target.ts';

const RANDOM_LISTS = 2;
/** What spirv-opt assumes when it is told nothing, as it is by most people who run it. The flag itself is left out. */
const NO_ENVIRONMENT = '--target-env=spv1.6';
const RECIPE = /^(?:-Os?|--legalize-hlsl)$/;
/** A flag whose argument, if it has one, cannot be a path. */
const HARMLESS = /^--([a-z][a-z\d-]*)(?:=\d[\w.:]*|=\w+:\w+|=remove)?$/;
const REFUSES_FLAG = /\bunknown flag\b|\bargument\b|\brequires\b|\busage:/i;

export function spirvOptTarget(settings: TargetSettings): Target {
  const { location, cwd, env, args } = settings;
  const program = location ? locateProgram(location, cwd) : locateTool('spirv-opt', 'This target');
  let helpText = '';
  let offer = NO_OFFER;

  const help = async (): Promise<Help> => {
    helpText ||= (await runProgram([program, '--help'], { cwd, env, timeMs: 10_000 })).output;
    return new Help(helpText);
  };

  const speltOut = async (words: Configuration): Promise<Configuration> => {
    const recipes = words.some((word) => RECIPE.test(word)) ? await help() : undefined;
    return words.flatMap((word) => (recipes && RECIPE.test(word) ? recipes.passesOf(word) : word));
  };

  const moduleOf = ({ words }: Job): (() => Module) => {
    let module: Module | undefined;
    return () => (module ??= readModule(words));
  };

  const flagsFor = (job: Job, passes: Configuration, module = moduleOf(job)): string[] => {
    const { targetEnv, ...relaxations } = job.validation;
    const environment = targetEnv && !passes.includes(NO_ENVIRONMENT) ? [`--target-env=${targetEnv}`] : [];
    const words = suitedTo(passes, module).filter((word) => word !== NO_ENVIRONMENT);
    return [...environment, ...validatorArguments(relaxations), ...words];
  };

  const objectionTo = (pass: string): string | undefined => {
    const [word, name] = [`--${pass}`, nameOfPass(`--${pass}`)];
    if (!HARMLESS.test(word)) return `is not given "${pass}", as an argument may hold only numbers or NAME:VALUE`;
    if (offer.wanting.includes(word)) return `needs an argument for ${pass}; write it as ${pass}=VALUE`;
    const isKnown = [...COMMON_PASSES, ...ALIASES, ...offer.rare, ...offer.wanting].includes(name);
    return isKnown ? undefined : `has no pass "${pass}"; its --help lists them`;
  };

  /** A farm's worker may have another build than the one that the passes were chosen for. */
  const aims = ({ aimedAt = [] }: Effort): string[] =>
    aimedAt.flatMap((pass) => (objectionTo(pass) ? [] : `--${pass}`));

  return {
    versions: async () => [`spirv-opt: ${versionOf(program)} (${program})`],

    async survey(job, call) {
      if (args) return;
      offer = await (await help()).offer(async (flags) => {
        const command = (input: string, output: string): string[] => [program, input, '-o', output, ...flags];
        const seen = await compile({ command, input: [INPUT_MODULE, job.words] }, settings, call);
        // A pass that crashes even here is there to be tested.
        return seen.kind === 'compiled' || seen.status === null || !REFUSES_FLAG.test(seen.printed);
      });
    },

    objectionTo,

    configurations(random, effort = {}) {
      // A pass may go by the environment that it is told, and not by the module, so both ways have bugs of their own.
      const toldOrNot = (list: Configuration): Configuration[] => {
        if (list.some((word) => word.startsWith('--target-env'))) return [list];
        const both = [list, [NO_ENVIRONMENT, ...list]];
        return effort.isThorough || effort.isExhaustive ? both : [both[random.nextInt(0, 1)]];
      };
      if (args) return toldOrNot(args);
      const draw = new PassLists(random, offer, effort.passBias);
      if (effort.aimedAt) return aims(effort).length > 0 ? draw.aimedAt(aims(effort)) : [];
      const lists = effort.isExhaustive ? draw.exhaustive() : times(RANDOM_LISTS, () => draw.random());
      const aimed = draw.forWork(effort.words ? passesWithWorkIn(effort.words) : [], effort.isThorough ?? false);
      return [...toldOrNot(['-O']), ['-Os'], ...lists, ...aimed];
    },

    vary: args
      ? undefined
      : (list, random, effort) => new PassLists(random, offer, effort.passBias).varied(list, aims(effort)),

    // Whatever the help names is a pass or a switch.
    async knows(word) {
      if (RECIPE.test(word) || word === NO_ENVIRONMENT) return true;
      const name = HARMLESS.exec(word)?.[1];
      if (name === undefined) return false;
      return [...COMMON_PASSES, ...UNLISTED_PASSES].includes(`--${name}`) || (await help()).mentions(name);
    },

    recipes: { '-O': [['-O'], [NO_ENVIRONMENT, '-O']], '-Os': [['-Os']] },

    async passesIn(configuration) {
      const words = await speltOut(configuration);
      // A flag whose value is a word of its own cannot be parted from it.
      if (!words.every((word) => word.startsWith('-'))) return { options: words, passes: [] };
      return { options: words.filter((word) => OPTION.test(word)), passes: words.filter((word) => !OPTION.test(word)) };
    },

    async run(job, passes, call) {
      const module = moduleOf(job);
      const flags = flagsFor(job, passes, module);
      const command = (input: string, output: string): string[] => [program, ...flags, input, '-o', output];
      const fromFile = (input: string, output: string): string[] => {
        const file = writeBeside(input, 'flags', `${flags.join('\n')}\n`);
        return [program, `-Oconfig=${file}`, input, '-o', output];
      };
      const files = { input: [INPUT_MODULE, job.words], outputName: OUTPUT_MODULE } as const;
      const seen = await compile(
        { program, command, servedCommand: args ? command : fromFile, ...files },
        settings,
        call,
      );
      if (seen.kind !== 'compiled') return seen;
      return { ...seen, knewNoEnvironment: passes.includes(NO_ENVIRONMENT), licence: changeByDesign(passes, module) };
    },

    async minimise(passes, stillFails) {
      const longer = await speltOut(passes);
      const start = longer.length > passes.length && (await stillFails(longer)) ? longer : passes;
      return minimiseArguments(start, stillFails);
    },

    reproduction(request) {
      const words = [program, ...flagsFor(request.job, request.configuration), request.file, '-o', OUTPUT_MODULE];
      return { command: toolCommand(words, request, settings, 'spirv-opt') + outputCommand(request) };
    },
  };
}
