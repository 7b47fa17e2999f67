// Runs a campaign, and reports its memory, disk and pace over time. It fails unless memory and pace stay level.
// Usage: npx tsx bench/steady.ts [--time 30m] [--out DIR] [-- FLAGS FOR campaign]
import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Summary } from '../campaign/report/summary.ts';
import { parseDuration } from '../files/duration.ts';
import { packagePath } from '../files/package-root.ts';
import { childrenOf, residentBytes } from '../process/process-table.ts';

const ROWS = 10;
/** From the first half of the campaign to its end, memory may grow and the pace may fall by this factor. */
const MAX_DRIFT = 1.25;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { time: { type: 'string', default: '30m' }, out: { type: 'string' } },
});
const rowMs = parseDuration(values.time, '--time') / ROWS;
const out = values.out ?? mkdtempSync(join(tmpdir(), 'spvmorph-steady-'));
const flags = positionals.length > 0 ? positionals : ['--target', 'spirv-opt', 'spirv-cross', 'vulkan'];
const words = [packagePath('dist', 'spvmorph.cjs'), 'campaign', '--time', values.time, '--out', out, '--exit-zero'];
const campaign = spawn(process.execPath, [...words, ...flags], { stdio: ['ignore', 'ignore', 'inherit'] });

const mebibytes = (bytes: number): number => Math.round(bytes / 2 ** 20);
const readSummary = (): Summary => JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8'));
const rows: Record<'minutes' | 'coordinatorMiB' | 'largestWorkerMiB' | 'allMiB' | 'diskMiB', number>[] = [];
/** The last summary of each row. */
const summaries: Summary[] = [];
const started = performance.now();

const bytesOfTree = (pid: number | string): number =>
  childrenOf(pid).reduce((sum, child) => sum + bytesOfTree(child), residentBytes(pid));

function diskBytes(): number {
  const sizeOf = (name: string): number => statSync(join(out, name), { throwIfNoEntry: false })?.size ?? 0;
  try {
    return readdirSync(out, { recursive: true, encoding: 'utf8' }).reduce((sum, name) => sum + sizeOf(name), 0);
  } catch {
    // A folder was being replaced.
    return 0;
  }
}

/** Each row holds the peaks of its tenth of the time. */
const sampler = setInterval(() => {
  const at = Math.min(ROWS - 1, Math.floor((performance.now() - started) / rowMs));
  const pid = campaign.pid as number;
  const { coordinatorMiB = 0, largestWorkerMiB = 0, allMiB = 0, diskMiB = 0 } = rows[at] ?? {};
  rows[at] = {
    minutes: Math.round(((at + 1) * rowMs) / 6000) / 10,
    coordinatorMiB: Math.max(coordinatorMiB, mebibytes(residentBytes(pid))),
    largestWorkerMiB: Math.max(largestWorkerMiB, ...childrenOf(pid).map(residentBytes).map(mebibytes)),
    allMiB: Math.max(allMiB, mebibytes(bytesOfTree(pid))),
    diskMiB: Math.max(diskMiB, mebibytes(diskBytes())),
  };
  if (performance.now() - started < ROWS * rowMs && existsSync(join(out, 'summary.json')))
    summaries[at] = readSummary();
}, rowMs / 30);

const status = await new Promise((resolve) => campaign.on('exit', resolve));
clearInterval(sampler);
if (status !== 0) throw new Error(`the campaign ended with status ${status}`);
const { runs, findings, discarded, cpu } = readSummary();
if (!values.out) rmSync(out, { recursive: true });

const paces = summaries.map(({ runs, seconds }, at) => {
  const before = summaries[at - 1] ?? { runs: 0, seconds: 0 };
  return Number(((runs - before.runs) / (seconds - before.seconds)).toFixed(2));
});
const mean = (numbers: readonly number[]): number => numbers.reduce((sum, one) => sum + one) / numbers.length;
const memoryOf = (row: (typeof rows)[number]): number => row.coordinatorMiB + row.largestWorkerMiB;
const memoryGrowth = memoryOf(rows[ROWS - 1]) / Math.max(...rows.slice(0, ROWS / 2).map(memoryOf));
// The first rows go mostly on filing the common bugs.
const slowing = mean(paces.slice(2, ROWS / 2)) / mean(paces.slice(-3));
console.table(rows.map((row, at) => ({ ...row, runsPerSecond: paces[at], findings: summaries[at]?.findings })));
console.log({ runs, findings, discarded, ...cpu, memoryGrowth, slowing });
process.exitCode = memoryGrowth < MAX_DRIFT && slowing < MAX_DRIFT ? 0 : 1;
