// Holds a running process group to its limits.
import { statSync } from 'node:fs';
import { membersOfGroup, residentBytes } from './process-table.ts';

export interface Limits {
  readonly timeMs?: number | undefined;
  /** Resident memory of the whole process group. Linux only. */
  readonly memoryBytes?: number | undefined;
  /** What it may print, and write to one file. */
  readonly outputBytes?: number | undefined;
}

export type Limit = 'time' | 'memory' | 'output' | 'processes';

const POLL_MS = 200;
const MAX_PROCESSES = 512;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Timers run before I/O, so this first lets an exit or output that is already waiting be seen. */
export function after(ms: number, act: () => void): NodeJS.Timeout {
  return setTimeout(() => setImmediate(act), Math.min(ms, MAX_TIMER_MS));
}

function exceededLimit(
  group: number,
  { memoryBytes, outputBytes }: Limits,
  files: readonly string[],
): Limit | undefined {
  if (outputBytes && files.some((file) => (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > outputBytes))
    return 'output';
  if (!memoryBytes) return undefined;
  const members = membersOfGroup(group);
  if (members.length > MAX_PROCESSES) return 'processes';
  return members.reduce((sum, member) => sum + residentBytes(member), 0) > memoryBytes ? 'memory' : undefined;
}

/** `files` are those that the group writes. Answers what ends the watch. */
export function watchLimits(
  group: number,
  limits: Limits,
  files: readonly string[],
  onExceeded: (limit: Limit) => void,
): () => void {
  let isWatching = true;
  const report = (limit: Limit | undefined): void => void (limit && isWatching && onExceeded(limit));
  const deadline = limits.timeMs ? after(limits.timeMs, () => report('time')) : undefined;
  const needsPolling = limits.memoryBytes || files.length > 0;
  const poll = needsPolling ? setInterval(() => report(exceededLimit(group, limits, files)), POLL_MS) : undefined;
  return () => {
    isWatching = false;
    clearTimeout(deadline);
    clearInterval(poll);
  };
}
