import { statSync } from 'node:fs';
import { InputError } from '../files/input-error.ts';
import { fileError } from '../files/system-error.ts';
import { Excerpt } from './excerpt.ts';
import { ProcessGuard } from './guardian.ts';
import { membersOfGroup, residentBytes } from './process-table.ts';
import { type Ending, start } from './start.ts';

interface Limits {
  readonly timeMs?: number | undefined;
  /** Resident memory of the whole process group. Linux only. */
  readonly memoryBytes?: number | undefined;
  /** What it may print, and write to `outputFile`. */
  readonly outputBytes?: number | undefined;
}

export interface ProgramOptions extends Limits {
  readonly cwd?: string | undefined;
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  readonly outputFile?: string | undefined;
  /** Kills the program, and rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

export interface ProgramResult extends Ending {
  /** The limit for which it was killed. */
  readonly exceeded: 'time' | 'memory' | 'output' | 'processes' | undefined;
  /** Standard output and standard error as they came; of a long text, the start and the end. */
  readonly output: string;
}

/** The program is missing, is being written, or is no program. */
export class CannotStart extends InputError {}

const POLL_MS = 200;
const MAX_PROCESSES = 512;
/** How long a descendant that left the process group may hold the pipes open. */
const DRAIN_MS = 250;
const MAX_TIMER_MS = 2 ** 31 - 1;

function exceededLimit(
  pid: number,
  { memoryBytes, outputBytes, outputFile }: ProgramOptions,
): ProgramResult['exceeded'] {
  if (outputFile && outputBytes && (statSync(outputFile, { throwIfNoEntry: false })?.size ?? 0) > outputBytes)
    return 'output';
  if (!memoryBytes) return undefined;
  const members = membersOfGroup(pid);
  if (members.length > MAX_PROCESSES) return 'processes';
  return members.reduce((sum, member) => sum + residentBytes(member), 0) > memoryBytes ? 'memory' : undefined;
}

/**
 * Runs a program without a shell. No descendant outlives the call, or this process. It rejects with
 * `CannotStart` if there is no way to run it.
 */
export async function runProgram(command: readonly string[], options: ProgramOptions = {}): Promise<ProgramResult> {
  const { cwd, env, timeMs, memoryBytes, outputBytes = Number.POSITIVE_INFINITY, outputFile, signal } = options;
  signal?.throwIfAborted();
  const guard = new ProcessGuard();
  const { pid, pipes, ended } = await start({ command, cwd, env: { ...process.env, ...env, ...guard.env } }).catch(
    (error) => {
      throw new CannotStart(fileError(command[0], 'run it', error).message);
    },
  );
  guard.watch(pid);

  const excerpt = new Excerpt();
  let exceeded: ProgramResult['exceeded'];
  const kill = (): void => {
    guard.killGroup();
    guard.killStrays();
  };
  const stopFor = (limit: ProgramResult['exceeded']): void => {
    if (!limit || exceeded) return;
    exceeded = limit;
    kill();
  };
  const take = (chunk: Buffer): void => {
    excerpt.add(chunk);
    if (excerpt.total > outputBytes) stopFor('output');
  };
  const closed = pipes.map((pipe) => new Promise((resolve) => pipe.on('data', take).on('close', resolve)));
  // Timers run before I/O, so each first lets an exit or output that is already waiting be seen.
  const after = (ms: number, act: () => void): NodeJS.Timeout => setTimeout(() => setImmediate(act), ms);
  let running = true;
  const deadline = timeMs ? after(Math.min(timeMs, MAX_TIMER_MS), () => running && stopFor('time')) : undefined;
  const poll = memoryBytes || outputFile ? setInterval(() => stopFor(exceededLimit(pid, options)), POLL_MS) : undefined;
  signal?.addEventListener('abort', kill);
  if (signal?.aborted) kill();

  const ending = await ended;
  running = false;
  clearTimeout(deadline);
  clearInterval(poll);
  guard.killGroup();
  const draining = after(DRAIN_MS, () => {
    guard.killStrays();
    for (const pipe of pipes) pipe.destroy();
  });
  await Promise.all(closed);
  clearTimeout(draining);
  signal?.removeEventListener('abort', kill);
  signal?.throwIfAborted();
  return { ...ending, exceeded, output: excerpt.toString() };
}
