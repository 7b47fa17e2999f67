import { InputError } from '../files/input-error.ts';
import { fileError } from '../files/system-error.ts';
import type { Ending } from './ending.ts';
import { Excerpt } from './excerpt.ts';
import { ProcessGuard } from './guardian.ts';
import { after, type Limit, type Limits, watchLimits } from './limits.ts';
import { start } from './start.ts';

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
  readonly exceeded: Limit | undefined;
  /** Standard output and standard error as they came; of a long text, the start and the end. */
  readonly output: string;
}

/** The program is missing, is being written, or is no program. */
export class CannotStart extends InputError {}

/** How long a descendant that left the process group may hold the pipes open. */
const DRAIN_MS = 250;

/**
 * Runs a program without a shell. No descendant outlives the call, or this process. It rejects with
 * `CannotStart` if there is no way to run it.
 */
export async function runProgram(command: readonly string[], options: ProgramOptions = {}): Promise<ProgramResult> {
  const { cwd, env, outputBytes = Number.POSITIVE_INFINITY, outputFile, signal } = options;
  signal?.throwIfAborted();
  const guard = new ProcessGuard();
  const { pid, pipes, ended } = await start({ command, cwd, env: { ...process.env, ...env, ...guard.env } }).catch(
    (error) => {
      throw new CannotStart(fileError(command[0], 'run it', error).message);
    },
  );
  guard.watch(pid);

  const excerpt = new Excerpt();
  let exceeded: Limit | undefined;
  const kill = (): void => {
    guard.killGroup();
    guard.killStrays();
  };
  const stopFor = (limit: Limit): void => {
    if (exceeded) return;
    exceeded = limit;
    kill();
  };
  const take = (chunk: Buffer): void => {
    excerpt.add(chunk);
    if (excerpt.total > outputBytes) stopFor('output');
  };
  const closed = pipes.map((pipe) => new Promise((resolve) => pipe.on('data', take).on('close', resolve)));
  const stopWatching = watchLimits(pid, options, outputFile ? [outputFile] : [], stopFor);
  signal?.addEventListener('abort', kill);
  if (signal?.aborted) kill();

  const ending = await ended;
  stopWatching();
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
