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

/** The CPU time and peak memory of a whole process. Bash reports times to the millisecond, and GNU time the memory. */
export function measure(command: readonly string[], options: { cwd?: string; limitSeconds?: number } = {}): Cost {
  const limit = options.limitSeconds ? ['timeout', '-s', 'KILL', String(options.limitSeconds)] : [];
  const script = 'TIMEFORMAT="%3U %3S"; time command time -f "\\n%M" "$@"';
  const { status, stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', ...limit, ...command], {
    cwd: options.cwd,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const [kilobytes, user, system] = stderr.trimEnd().split(/\s/).slice(-3).map(Number);
  if (Number.isNaN(kilobytes)) throw new Error(`GNU time is needed to measure: ${stderr}`);
  return { seconds: user + system, peakMegabytes: kilobytes / 1024, status, stdout };
}
