// Runs a compiler on one file, in a folder of its own.
import { readFileSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { InputError } from '../files/input-error.ts';
import { fileError } from '../files/system-error.ts';
import type { FileContent } from '../files/write.ts';
import { backtraceOf } from '../process/backtrace.ts';
import { withScratchFolder } from '../process/guardian.ts';
import { type ProgramOptions, type ProgramResult, runProgram } from '../process/run-program.ts';
import type { Call, Compiled, ProgramFailed, TargetSettings } from './target.ts';

export const INPUT_MODULE = 'variant.spv';
export const OUTPUT_MODULE = 'output.spv';
const OUTPUT_BYTES = 64 * 2 ** 20;
const MIN_FREE_BYTES = 2 ** 20;

interface Compilation {
  /** Gets the paths of the input and the output. */
  readonly command: (input: string, output: string) => string[];
  readonly input: readonly [name: string, content: FileContent];
  /** Absent if it writes nothing. */
  readonly outputName?: string | undefined;
}

function inScratchFolder<T>(
  { command, input: [inputName, content], outputName = OUTPUT_MODULE }: Compilation,
  use: (words: string[], folder: string, outputFile: string) => Promise<T>,
): Promise<T> {
  return withScratchFolder((folder) => {
    const [input, outputFile] = [join(folder, inputName), join(folder, outputName)];
    try {
      writeFileSync(input, content);
    } catch (error) {
      throw fileError(input, 'write', error);
    }
    return use(command(input, outputFile), folder, outputFile);
  });
}

export function compile(
  compilation: Compilation,
  { cwd, env, memoryBytes }: TargetSettings,
  call: Call,
): Promise<Compiled | ProgramFailed> {
  const options = { cwd, env, memoryBytes, outputBytes: OUTPUT_BYTES, ...call };
  const trace = (): Promise<string> =>
    inScratchFolder(compilation, async (words) => (await backtraceOf(words, options)).join('\n'));
  return inScratchFolder(compilation, async (words, folder, outputFile) => {
    const { status, signal, output, ...result } = await runProgram(words, { ...options, outputFile });
    const printed = output.replaceAll(folder + sep, '');
    const written = statSync(outputFile, { throwIfNoEntry: false });
    const size = written?.isFile() ? written.size : undefined;
    const exceeded = result.exceeded ?? (size !== undefined && size > OUTPUT_BYTES ? 'output' : undefined);
    if (exceeded !== 'output') checkFreeSpace(folder);
    if (exceeded || status !== 0) {
      const ending = endingOf({ status, signal, exceeded }, options);
      return { kind: 'program-failed', status, signal, exceeded, printed, ending, trace };
    }
    const name = compilation.outputName;
    if (name === undefined) return { kind: 'compiled', printed };
    const bytes = size === undefined ? undefined : readFileSync(outputFile);
    return { kind: 'compiled', printed, output: { name, isModule: name === OUTPUT_MODULE, bytes } };
  });
}

/** A compiler that cannot write its output has no bug. */
function checkFreeSpace(folder: string): void {
  const { bavail, bsize, blocks } = statfsSync(folder);
  if (blocks > 0 && bavail * bsize < MIN_FREE_BYTES) throw new InputError(`${folder}: no space left on device`);
}

function endingOf({ status, signal, exceeded }: Omit<ProgramResult, 'output'>, options: ProgramOptions): string {
  if (!exceeded) return signal ? `ended by ${signal}` : `exit status ${status}`;
  return {
    time: `killed after ${(options.timeMs ?? 0) / 1000} s`,
    output: `killed after ${OUTPUT_BYTES / 2 ** 20} MiB of output`,
    processes: 'killed for starting too many processes',
    memory: `killed for using more than ${(options.memoryBytes ?? 0) / 2 ** 20} MiB`,
  }[exceeded];
}
