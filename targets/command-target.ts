import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { split } from 'shlex';
import { InputError, messageOf } from '../files/input-error.ts';
import { locateProgram } from '../process/tools.ts';
import { compile, INPUT_MODULE, OUTPUT_MODULE } from './compiler.ts';
import { outputCommand, toolCommand } from './shell-command.ts';
import type { Target, TargetSettings } from './target.ts';

/** The words of a `cmd:` target. They are split once, before any path goes in. */
export function commandWords({ location = '', args = [] }: Pick<TargetSettings, 'location' | 'args'>): string[] {
  let words: string[];
  try {
    words = [...split(location), ...args];
  } catch (error) {
    throw new InputError(messageOf(error));
  }
  if (words.slice(1).some((word) => word.includes('{in}'))) return words;
  throw new InputError('the command needs {in} where the shader goes, as in "cmd:mycc {in} -o {out}"');
}

function filledIn(words: readonly string[], input: string, output: string): string[] {
  return words.map((word) => word.replace(/\{(in|out)\}/g, (_, which) => (which === 'in' ? input : output)));
}

/** Any compiler, by its command line. */
export function commandTarget(settings: TargetSettings): Target {
  const [name, ...args] = commandWords(settings);
  const program = locateProgram(name, settings.cwd, settings.env.PATH);
  const outputName = args.some((word) => word.includes('{out}')) ? OUTPUT_MODULE : undefined;
  const command = (input: string, output: string): string[] => [program, ...filledIn(args, input, output)];
  // A finding's command runs in the finding's folder, where a relative path would point nowhere.
  const anchored = (word: string): string =>
    /[./]/.test(word) && existsSync(resolve(settings.cwd, word)) ? resolve(settings.cwd, word) : word;

  return {
    // An unknown program may take any flag for a file's name, so it is not asked for its version.
    versions: async () => [`compiler: ${program}`],
    configurations: () => [[]],
    knows: async () => false,
    run: ({ words }, _, call) => compile({ command, input: [INPUT_MODULE, words], outputName }, settings, call),

    reproduction(request) {
      const words = [name.includes('/') ? program : name, ...filledIn(args.map(anchored), request.file, OUTPUT_MODULE)];
      return { command: toolCommand(words, request, settings) + outputCommand(request) };
    },
  };
}
