import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

/** User and system time of this process and of the children that it has waited for. Linux only. */
export function cpuSeconds(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8')
    .replace(/^.*\) /, '')
    .split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

export interface Cost {
  readonly seconds: number;
  readonly peakMegabytes: number;
  /** Null if a signal ended it. */
  readonly status: number | null;
  readonly stdout: string;
}

/** The CPU time and peak memory of a whole process, from GNU time. */
export function measure(command: readonly string[], options: { cwd?: string; limitSeconds?: number } = {}): Cost {
  const limited = options.limitSeconds ? ['timeout', '-s', 'KILL', String(options.limitSeconds), ...command] : command;
  const { status, stdout, stderr, error } = spawnSync('time', ['-f', '\n%U %S %M', ...limited], {
    cwd: options.cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (error) throw new Error(`GNU time is needed to measure: ${error.message}`);
  const [user, system, kilobytes] = (stderr.trimEnd().split('\n').at(-1) as string).split(' ').map(Number);
  return { seconds: user + system, peakMegabytes: kilobytes / 1024, status, stdout };
}
