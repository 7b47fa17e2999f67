import { closeSync, openSync, readSync } from 'node:fs';
import { type ProgramOptions, runProgram } from './process.ts';
import { findTool } from './tools.ts';

const DEBUGGER_TIME_MS = 60_000;
const DEBUGGER_MEMORY_BYTES = 2 ** 31;
const SETTINGS = ['debuginfod enabled off', 'auto-load off', 'width 0', 'print frame-arguments none'];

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

/** Runs a crashing command again under gdb, if that is installed and can trace it, and answers the frames. */
export async function backtraceOf(command: readonly string[], options: ProgramOptions): Promise<string | undefined> {
  const gdb = findTool('gdb');
  if (!gdb || !isNativeProgram(command[0])) return undefined;
  const settings = SETTINGS.flatMap((setting) => ['-iex', `set ${setting}`]);
  const { output } = await runProgram(
    [gdb, '-batch', '-nx', ...settings, '-ex', 'run', '-ex', 'backtrace 64', '--args', ...command],
    {
      ...options,
      // gdb quotes the arguments for a Bourne shell.
      env: { ...options.env, SHELL: '/bin/sh' },
      timeMs: (options.timeMs ?? 0) + DEBUGGER_TIME_MS,
      memoryBytes: (options.memoryBytes ?? 0) + DEBUGGER_MEMORY_BYTES,
    },
  );
  return output.match(/^#\d+ .*/gm)?.join('\n');
}
