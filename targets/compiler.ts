// Runs a compiler on one file, in a folder of its own.
import { readFileSync, statfsSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { InputError } from '../files/input-error.ts';
import type { FileContent } from '../files/write.ts';
import { backtraceOf } from '../process/backtrace.ts';
import { withScratchFolder } from '../process/guardian.ts';
import { type ProgramOptions, type ProgramResult, runProgram } from '../process/run-program.ts';
import { writeBeside } from './further-files.ts';
import { type Serving, withServing } from './serving.ts';
import type { Call, Compiled, ProgramFailed, TargetSettings } from './target.ts';

export const INPUT_MODULE = 'variant.spv';
export const OUTPUT_MODULE = 'output.spv';
const OUTPUT_BYTES = 64 * 2 ** 20;
const MIN_FREE_BYTES = 2 ** 20;

interface Compilation {
  /** Gets the paths of the input and the output. */
  readonly command: (input: string, output: string) => string[];
  /** The program under test, which is asked for a fork server. A tool that only checks its output names none. */
  readonly program?: string;
  /** For a fork server, whose words must be the same from call to call. */
  readonly servedCommand?: ((input: string, output: string) => string[]) | undefined;
  readonly input: readonly [name: string, content: FileContent];
  /** Absent if it writes nothing. */
  readonly outputName?: string | undefined;
}

type Paths = readonly [input: string, output: string];

function prepared(folder: string, { input: [inputName, content], outputName = OUTPUT_MODULE }: Compilation): Paths {
  const output = join(folder, outputName);
  return [writeBeside(output, inputName, content), output];
}

export async function compile(
  compilation: Compilation,
  { cwd, env, memoryBytes }: TargetSettings,
  call: Call,
): Promise<Compiled | ProgramFailed> {
  const { program, command, servedCommand = command, outputName: name } = compilation;
  const options = { cwd, env, memoryBytes, outputBytes: OUTPUT_BYTES, ...call };
  const trace = (): Promise<string> =>
    withScratchFolder(async (folder) =>
      (await backtraceOf(command(...prepared(folder, compilation)), options)).join('\n'),
    );

  const observe = (
    { status, signal, output, ...result }: ProgramResult,
    outputFile: string,
  ): Compiled | ProgramFailed => {
    const folder = dirname(outputFile);
    const printed = output.replaceAll(folder + sep, '');
    const written = statSync(outputFile, { throwIfNoEntry: false });
    const size = written?.isFile() ? written.size : undefined;
    const exceeded = result.exceeded ?? (size !== undefined && size > OUTPUT_BYTES ? 'output' : undefined);
    // The program may have removed its own folder.
    if (exceeded !== 'output') checkFreeSpace(dirname(folder));
    if (exceeded || status !== 0) {
      const ending = endingOf({ status, signal, exceeded }, options);
      return { kind: 'program-failed', status, signal, exceeded, printed, ending, trace };
    }
    if (name === undefined) return { kind: 'compiled', printed };
    const bytes = size === undefined ? undefined : readFileSync(outputFile);
    return { kind: 'compiled', printed, output: { name, isModule: name === OUTPUT_MODULE, bytes } };
  };

  const serve = async ({ folder, build, run }: Serving): Promise<Compiled | ProgramFailed | undefined> => {
    const [input, outputFile] = prepared(folder, compilation);
    const result = await run(servedCommand(input, outputFile), { ...options, outputFile });
    const seen = result && observe(result, outputFile);
    if (result && seen?.kind === 'compiled') return { ...seen, edges: { build, counts: result.counts } };
    // A failure is read from a plain process. Only a hang costs too much for that here, and the judge waits out a new one.
    return result?.exceeded === 'time' ? seen : undefined;
  };

  const served = call.isFirstLook && program ? await withServing(program, serve) : undefined;
  return (
    served ??
    withScratchFolder(async (folder) => {
      const [input, outputFile] = prepared(folder, compilation);
      return observe(await runProgram(command(input, outputFile), { ...options, outputFile }), outputFile);
    })
  );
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
