// Starts a program as the leader of a process group of its own, with nothing to read.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import type { Ending } from './ending.ts';
import { posixSpawn } from './posix-spawn.ts';

export interface Launch {
  readonly command: readonly string[];
  readonly cwd: string | undefined;
  /** The whole environment. */
  readonly env: NodeJS.ProcessEnv;
}

export interface Started {
  readonly pid: number;
  /** What it prints. A descendant may hold these open after it has ended. */
  readonly pipes: readonly Readable[];
  readonly ended: Promise<Ending>;
}

/** What the quick way cannot start is left to Node, which also searches PATH, runs bare scripts and names the cause of a failure. */
export async function start(launch: Launch): Promise<Started> {
  const quick = posixSpawn(launch);
  if (quick) return quick;
  const { command, cwd, env } = launch;
  const child = spawn(command[0], command.slice(1), { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(child, 'spawn');
  const ended = once(child, 'exit').then(([status, signal]) => ({ status, signal }));
  return { pid: child.pid as number, pipes: [child.stdout, child.stderr], ended };
}
