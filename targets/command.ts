// One command of a user's, and what goes in place of its placeholders.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { split } from 'shlex';
import { InputError, messageOf } from '../files/input-error.ts';
import type { FileContent } from '../files/write.ts';
import { locateProgram } from '../process/tools.ts';
import { compile, OUTPUT_MODULE } from './compiler.ts';
import { entryPointOf, NO_STAGE } from './entry-point.ts';
import { writeBeside } from './further-files.ts';
import { filledIn, type Paths, placeholdersIn } from './placeholders.ts';
import type { Call, Compiled, Job, ProgramFailed, Reported, TargetSettings, Unable } from './target.ts';

export const REPORT_FILE = 'outputs.json';

/** The words of a command. They are split once, before any path goes in. */
export function commandWords({ location = '', args = [] }: Pick<TargetSettings, 'location' | 'args'>): string[] {
  let words: string[];
  try {
    words = [...split(location), ...args];
  } catch (error) {
    throw new InputError(messageOf(error));
  }
  if (placeholdersIn(words.slice(1)).has('in')) return words;
  throw new InputError('the command needs {in} where the shader goes, as in "cmd:mycc {in} -o {out}"');
}

/** The file that a command with these words writes, if it writes one. */
function outputNameOf(words: readonly string[]): string | undefined {
  const written = [...placeholdersIn(words)].filter((name) => name.startsWith('out'));
  if (written.length > 1)
    throw new InputError(`a command writes one file, so it cannot have both {${written.join('} and {')}}`);
  const [name] = written;
  return name === 'outputs' ? REPORT_FILE : name === 'out' ? OUTPUT_MODULE : name?.replace('out', 'output');
}

/** Throws an `InputError` unless the commands can run one after another. */
export function checkCommands(commands: readonly Pick<TargetSettings, 'location' | 'args'>[]): void {
  for (const [at, words] of commands.map(commandWords).entries()) {
    if (outputNameOf(words) !== REPORT_FILE) continue;
    if (at < commands.length - 1) throw new InputError('only the last command may have {outputs}');
    if (!takesInputs(words)) throw new InputError('a command with {outputs} needs {inputs} to run the shader on');
  }
}

/** Whether the command may execute the module, which must then be well defined on some inputs. */
export function takesInputs(words: readonly string[]): boolean {
  return placeholdersIn(words).has('inputs');
}

export class Command {
  readonly program: string;
  readonly outputName: string | undefined;
  private readonly used: ReadonlySet<string>;

  constructor(
    private readonly words: readonly string[],
    private readonly settings: TargetSettings,
  ) {
    this.program = locateProgram(words[0], settings.cwd, settings.env.PATH);
    this.outputName = outputNameOf(words);
    this.used = placeholdersIn(words);
  }

  /** A runner is called once for each set of inputs. */
  async run(
    job: Job,
    input: readonly [name: string, content: FileContent],
    call: Call,
  ): Promise<Unable | ProgramFailed | Compiled | Reported> {
    const unable = this.obstacleTo(job);
    if (unable) return unable;
    const { program, words, used, outputName, settings } = this;
    const runOn = (set: number): Promise<Compiled | ProgramFailed> => {
      const command = (file: string, output: string): string[] => {
        const inputs = used.has('inputs') ? writeBeside(file, 'inputs.json', job.inputsFile(set)) : '';
        const seed = used.has('seed') ? writeBeside(file, 'seed.spv', job.seed) : '';
        return [program, ...filledIn(words.slice(1), job, { input: file, output, inputs, seed })];
      };
      return compile({ program, command, input, outputName }, settings, call);
    };
    if (outputName !== REPORT_FILE) return runOn(0);
    const reports: (Buffer | undefined)[] = [];
    let printed = '';
    for (const set of job.inputs.keys()) {
      const result = await runOn(set);
      if (result.kind !== 'compiled') return result;
      reports.push(result.output?.bytes);
      printed += result.printed;
    }
    return { kind: 'reported', printed, reports };
  }

  /** For a finding's folder, where a relative path would point nowhere. */
  shown(job: Job, paths: Paths): string[] {
    const [name, ...args] = this.words;
    const { cwd } = this.settings;
    const anchored = args.map((word) =>
      /[./]/.test(word) && existsSync(resolve(cwd, word)) ? resolve(cwd, word) : word,
    );
    return [name.includes('/') ? this.program : name, ...filledIn(anchored, job, paths)];
  }

  private obstacleTo(job: Job): Unable | undefined {
    const { words, used } = this;
    if (takesInputs(words) && job.inputs.length === 0)
      return { kind: 'unable', reason: 'no inputs are known on which the module is well defined' };
    if (used.has('stage') && !entryPointOf(job).stage) return NO_STAGE;
    if (!used.has('entry')) return undefined;
    // The name is the module's own text. It must not be taken for a flag, or become part of a script.
    const isInScript = words.some((word) => /\s/.test(word) && placeholdersIn([word]).has('entry'));
    const isSafe = (isInScript ? /^\w[\w.]*$/ : /^[^-]/).test(entryPointOf(job).name);
    return isSafe ? undefined : { kind: 'unable', reason: "its entry point's name cannot be passed on safely" };
  }
}
