import { closeSync, openSync, readSync } from 'node:fs';
import { type ProgramOptions, runProgram } from './run-program.ts';
import { findTool } from './tools.ts';

/** What gdb needs on top of the program's own limits, mostly to read symbols. */
const DEBUGGER_TIME_MS = 60_000;
const DEBUGGER_MEMORY_BYTES = 2 ** 31;
/** Libraries' symbols are read only once the program has stopped. */
const SETTINGS = [
  'debuginfod enabled off',
  'auto-load off',
  'auto-solib-add off',
  'width 0',
  'print frame-arguments none',
];
/** No signature names a frame of the C library, and its debug information, where installed, doubles the time. */
const withoutDebugFiles = (command: string): string => `with debug-file-directory /nonexistent -- ${command}`;
const COMMANDS = ['run', withoutDebugFiles('sharedlibrary /lib[cm]\\.so'), 'sharedlibrary', 'backtrace 64'];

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
  const gdb = findTool('gdb');
  if (!gdb || !isNativeProgram(command[0])) return [];
  const { env = {}, timeMs = 0, memoryBytes } = options;
  // What the program preloads, and where it looks for libraries, may not suit gdb itself.
  const variables = Object.entries(env);
  const isForLoader = ([name]: readonly string[]): boolean => name.startsWith('LD_');
  const settings = [...SETTINGS, ...variables.filter(isForLoader).map((pair) => `environment ${pair.join('=')}`)];
  const flags = [
    ...settings.flatMap((setting) => ['-iex', `set ${setting}`]),
    ...COMMANDS.flatMap((step) => ['-ex', step]),
  ];
  const { output } = await runProgram([gdb, '-batch', '-nx', ...flags, '--args', ...command], {
    ...options,
    // gdb quotes the arguments for a Bourne shell.
    env: { ...Object.fromEntries(variables.filter((pair) => !isForLoader(pair))), SHELL: '/bin/sh' },
    timeMs: timeMs + DEBUGGER_TIME_MS,
    memoryBytes: memoryBytes && memoryBytes + DEBUGGER_MEMORY_BYTES,
  });
  return output.match(/^#\d+ .*/gm) ?? [];
}
