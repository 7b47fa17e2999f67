import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { Debugger } from './debugger.ts';
import type { ProgramOptions } from './run-program.ts';
import { findTool } from './tools.ts';

/** What gdb needs on top of the program's own limits, mostly to read symbols. */
const DEBUGGER_TIME_MS = 60_000;
const DEBUGGER_MEMORY_BYTES = 2 ** 31;
/** gdb grows with use, and what a crashed program left running ends only with it. */
const MAX_TRACES = 200;

/** One for each build and its surroundings. They hold much memory, so they are let go when crashes stop coming. */
const idle = new LRUCache<string, Debugger>({
  max: 3,
  ttl: 5 * 60_000,
  ttlAutopurge: true,
  dispose: (unwanted, _, reason) => reason !== 'delete' && unwanted.close(),
});

function isNativeProgram(path: string): boolean {
  const start = Buffer.alloc(4);
  try {
    const file = openSync(path, 'r');
    readSync(file, start);
    closeSync(file);
  } catch {
    return false;
  }
  return start.toString('latin1') === '\x7fELF';
}

/** The frames of a crashing command that is run again under gdb. None unless gdb is installed and can trace it. */
export async function backtraceOf(command: readonly string[], options: ProgramOptions): Promise<string[]> {
  const [gdb, [program]] = [findTool('gdb'), command];
  // gdb has no way to name a file with a line break.
  if (!gdb || !isNativeProgram(program) || program.includes('\n')) return [];
  const { cwd, env, timeMs = 0, memoryBytes, signal } = options;
  signal?.throwIfAborted();
  const key = JSON.stringify([program, statSync(program, { throwIfNoEntry: false })?.ctimeMs, cwd, env]);
  const waiting = idle.get(key);
  idle.delete(key);
  const tracer = waiting?.isAlive ? waiting : new Debugger(gdb, options);
  const frames = await tracer.trace(command, {
    signal,
    timeMs: timeMs + DEBUGGER_TIME_MS,
    memoryBytes: memoryBytes && memoryBytes + DEBUGGER_MEMORY_BYTES,
  });
  if (tracer.traces < MAX_TRACES) idle.set(key, tracer);
  else tracer.close();
  signal?.throwIfAborted();
  return frames;
}
