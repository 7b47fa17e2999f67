import { join } from 'node:path';
import { serialize } from 'node:v8';
import { writeAtomically } from '../../files/write.ts';
import { withScratchFolder } from '../guardian.ts';
import { runProgram } from '../process.ts';
import { findTool } from '../tools.ts';
import { childCommand } from './driver-process.ts';
import type { DriverSetting } from './icd.ts';
import type { Job } from './job.ts';

/** What gdb needs on top of the job's own time, mostly to read symbols. */
const DEBUGGER_MS = 60_000;
const MAX_FRAMES = 60;

/** The driver's part of the stack when the job crashes again under gdb, if gdb is installed. */
export async function backtraceOf(job: Job, setting: DriverSetting, timeMs: number): Promise<string> {
  const gdb = findTool('gdb');
  if (!gdb) return '';
  const { output } = await withScratchFolder((folder) => {
    const file = join(folder, 'job');
    writeAtomically(file, serialize(job));
    // The driver's environment is for it alone: what it preloads may not suit gdb.
    const environment = Object.entries(setting.env).map(([name, value]) => `set environment ${name}=${value}`);
    const commands = [...environment, 'set auto-solib-add off', 'run', 'sharedlibrary', `backtrace ${MAX_FRAMES}`];
    const flags = [
      '-batch',
      '-nx',
      '-iex',
      'set debuginfod enabled off',
      ...commands.flatMap((command) => ['-ex', command]),
    ];
    return runProgram([gdb, ...flags, '--args', ...childCommand(setting), file], { timeMs: timeMs + DEBUGGER_MS });
  });
  const frames = output.split('\n').filter((line) => /^#\d+ /.test(line));
  const ours = frames.findIndex((line) => /koffi/i.test(line));
  return (ours < 0 ? frames : frames.slice(0, ours)).join('\n');
}
