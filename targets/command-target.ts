import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { split } from 'shlex';
import { InputError, messageOf } from '../files/input-error.ts';
import { checkCommand, checkOutput, OUTPUT_MODULE } from '../judge/output-check.ts';
import { locateProgram } from '../process/tools.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import { compile, shellCommand } from './compiler.ts';
import type { Target, TargetSettings } from './target.ts';

/** The words of a `cmd:` target. They are split once, before any path goes in. */
export function commandWords({ location = '', args = [] }: Pick<TargetSettings, 'location' | 'args'>): string[] {
  let words: string[];
  try {
    words = [...split(location), ...args];
  } catch (error) {
    throw new InputError(`cmd:${location}: ${messageOf(error)}`);
  }
  if (words.slice(1).some((word) => word.includes('{in}'))) return words;
  throw new InputError(`cmd:${location}: the command needs {in} where the shader goes, as in "cmd:mycc {in} -o {out}"`);
}

function filledIn(words: readonly string[], input: string, output: string): string[] {
  return words.map((word) => word.replace(/\{(in|out)\}/g, (_, which) => (which === 'in' ? input : output)));
}

/** Any compiler, by its command line. */
export function commandTarget(settings: TargetSettings, validate: Validate): Target {
  const [name, ...args] = commandWords(settings);
  const program = locateProgram(name, settings.cwd, settings.env.PATH);
  const writesModule = args.some((word) => word.includes('{out}'));
  // A finding's command runs in the finding's folder, where a relative path would point nowhere.
  const anchored = (word: string): string =>
    /[./]/.test(word) && existsSync(resolve(settings.cwd, word)) ? resolve(settings.cwd, word) : word;

  return {
    // An unknown program may take any flag for a file's name, so it is not asked for its version.
    versions: async () => [`compiler: ${program}`],

    configurations: () => [[]],

    async run(subject, _configuration, attempt) {
      const { words } = subject;
      const command = (input: string, output: string): string[] => [program, ...filledIn(args, input, output)];
      const job = { command, input: ['variant.spv', words] as const, outputName: OUTPUT_MODULE, words };
      const result = await compile(job, settings, attempt);
      if (result.kind !== 'compiled') return result;
      return writesModule ? checkOutput(validate, result, subject, attempt) : { kind: 'pass' };
    },

    reproduction(subject, _configuration, file, kind) {
      const words = [name.includes('/') ? program : name, ...filledIn(args.map(anchored), file, OUTPUT_MODULE)];
      return { command: shellCommand(words, settings) + checkCommand(subject, kind) };
    },
  };
}
