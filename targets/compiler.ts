// Runs a compiler on one module, and tells from the way it ended whether it crashed, hung or refused.
import { readFileSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join, sep } from 'node:path';
import { join as joinWords, quote } from 'shlex';
import { InputError } from '../files/input-error.ts';
import { fileError } from '../files/system-error.ts';
import type { FileContent } from '../files/write.ts';
import { lastLineSignature, messageSignature, reportsCrash, saysUnsupported, topFrames } from '../judge/signature.ts';
import { backtraceOf } from '../process/backtrace.ts';
import { withScratchFolder } from '../process/guardian.ts';
import { type ProgramOptions, type ProgramResult, runProgram } from '../process/run-program.ts';
import { decodeInstructions } from '../spirv/binary.ts';
import { Op } from '../spirv/enums.generated.ts';
import { decodeString } from '../spirv/strings.ts';
import type { Attempt, Outcome, TargetSettings } from './target.ts';

export const OVER_MEMORY = 'over the memory limit';
const OUTPUT_BYTES = 64 * 2 ** 20;
const MIN_FREE_BYTES = 2 ** 20;

interface Compilation {
  /** Gets the paths of the input and the output. */
  readonly command: (input: string, output: string) => string[];
  readonly input: readonly [name: string, content: FileContent];
  readonly outputName: string;
  /** The module whose names its messages may hold. */
  readonly words: Uint32Array;
}

/** It exited 0. `output` is missing if it wrote no file. */
export interface Compiled {
  readonly kind: 'compiled';
  readonly output: Buffer | undefined;
  readonly log: string;
}

export function compile(
  job: Compilation,
  settings: TargetSettings,
  attempt: Attempt = {},
): Promise<Compiled | Outcome> {
  return withScratchFolder(async (folder) => {
    const [input, outputFile] = [join(folder, job.input[0]), join(folder, job.outputName)];
    try {
      writeFileSync(input, job.input[1]);
    } catch (error) {
      throw fileError(input, 'write', error);
    }
    const { cwd, env, memoryBytes } = settings;
    const timeMs = settings.timeMs * (attempt.patience ?? 1);
    const options = { cwd, env, memoryBytes, timeMs, outputFile, outputBytes: OUTPUT_BYTES };
    const command = job.command(input, outputFile);
    const result = await runProgram(command, options);
    const log = result.output.replaceAll(folder + sep, '');
    const written = statSync(outputFile, { throwIfNoEntry: false });
    const size = written?.isFile() ? written.size : undefined;
    const exceeded = result.exceeded ?? (size !== undefined && size > OUTPUT_BYTES ? 'output' : undefined);
    if (exceeded !== 'output') checkFreeSpace(folder);
    if (exceeded) return overLimit(exceeded, log, options);
    if (result.status === 0 && !/: runtime error: /.test(log))
      return { kind: 'compiled', output: size === undefined ? undefined : readFileSync(outputFile), log };
    return classify({ ...result, output: log }, namesIn(job.words), async () =>
      attempt.untraced ? '' : (await backtraceOf(command, options)).join('\n'),
    );
  });
}

/** A compiler that cannot write its output has no bug. */
function checkFreeSpace(folder: string): void {
  const { bavail, bsize, blocks } = statfsSync(folder);
  if (blocks > 0 && bavail * bsize < MIN_FREE_BYTES) throw new InputError(`${folder}: no space left on device`);
}

function overLimit(limit: NonNullable<ProgramResult['exceeded']>, log: string, options: ProgramOptions): Outcome {
  const failures = {
    time: ['hang', 'no end within the time limit', `after ${(options.timeMs ?? 0) / 1000} s`],
    output: ['hang', 'endless output', `after ${OUTPUT_BYTES / 2 ** 20} MiB of output`],
    processes: ['hang', 'endless forking', 'for starting too many processes'],
    memory: ['crash', OVER_MEMORY, `for using more than ${(options.memoryBytes ?? 0) / 2 ** 20} MiB`],
  } as const;
  const [kind, signature, cause] = failures[limit];
  return { kind, signature, generic: true, log: `${log}[killed ${cause}]\n` };
}

async function classify(
  { status, signal, output }: ProgramResult,
  names: ReadonlySet<string>,
  trace: () => Promise<string>,
): Promise<Outcome> {
  // A wrapper script passes on its child's signal as 128 and the signal's number.
  const cause = signal ?? Object.entries(constants.signals).find(([, number]) => number + 128 === status)?.[0];
  const log = `${output}[${signal ? `ended by ${signal}` : `exit status ${status}`}]\n`;
  const message = messageSignature(output, names);
  if (!cause && !reportsCrash(output)) {
    const complaint = message ?? lastLineSignature(output, names);
    if (!complaint) return { kind: 'error', signature: `exit status ${status}`, generic: true, log };
    return saysUnsupported(complaint)
      ? { kind: 'skip', reason: complaint }
      : { kind: 'error', signature: complaint, log };
  }
  // What a program says just before it aborts is the cause; before another signal it may be chatter.
  const words = message ?? (cause === 'SIGABRT' ? lastLineSignature(output, names) : undefined);
  if (words) return { kind: 'crash', signature: words, log };
  const backtrace = topFrames(output) ? '' : await trace();
  const frames = topFrames(backtrace || output);
  const fullLog = backtrace ? `${log}${backtrace}\n` : log;
  if (frames) return { kind: 'crash', signature: `${cause} in ${frames}`, log: fullLog };
  const last = lastLineSignature(output, names);
  return { kind: 'crash', signature: last ? `${cause} after: ${last}` : `${cause}`, generic: !last, log: fullLog };
}

export function namesIn(words: Uint32Array): Set<string> {
  const names = new Set<string>();
  decodeInstructions(words, ({ opcode, operands }) => {
    const start = opcode === Op.Name ? 1 : opcode === Op.MemberName || opcode === Op.EntryPoint ? 2 : 0;
    if (start > 0) names.add(decodeString(operands, start).split('(')[0]);
  });
  return names;
}

/** A command as one would type it, with the target's environment. */
export function shellCommand(words: readonly string[], { env }: Pick<TargetSettings, 'env'>): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${quote(value)} `);
  return assignments.join('') + joinWords(words);
}
