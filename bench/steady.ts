// Runs a campaign, and reports its memory and disk over time and spvmorph's share of the CPU time.
// Usage: npx tsx bench/steady.ts [--time 30m] [--out DIR] [-- FLAGS FOR campaign]
import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Summary } from '../campaign/report/summary.ts';
import { parseDuration } from '../files/duration.ts';
import { packagePath } from '../files/package-root.ts';
import { childrenOf, residentBytes } from '../process/process-table.ts';

const ROWS = 10;
const MAX_OWN_SHARE = 1 / 3;
/** Memory may grow by this factor from the middle of the campaign to its end. */
const MAX_GROWTH = 1.25;
const MAX_WORKER_MIB = 300e6 / 2 ** 20;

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
const rows: { minutes: number; coordinatorMiB: number; largestWorkerMiB: number; diskMiB: number }[] = [];
const started = performance.now();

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
  const { coordinatorMiB = 0, largestWorkerMiB = 0, diskMiB = 0 } = rows[at] ?? {};
  rows[at] = {
    minutes: Math.round(((at + 1) * rowMs) / 6000) / 10,
    coordinatorMiB: Math.max(coordinatorMiB, mebibytes(residentBytes(pid))),
    largestWorkerMiB: Math.max(largestWorkerMiB, ...childrenOf(pid).map(residentBytes).map(mebibytes)),
    diskMiB: Math.max(diskMiB, mebibytes(diskBytes())),
  };
}, rowMs / 10);

const status = await new Promise((resolve) => campaign.on('exit', resolve));
clearInterval(sampler);
if (status !== 0) throw new Error(`the campaign ended with status ${status}`);
const { runs, findings, discarded, cpu } = readSummary();
if (!values.out) rmSync(out, { recursive: true });

const memoryOf = (row: (typeof rows)[number]): number => row.coordinatorMiB + row.largestWorkerMiB;
const growth = memoryOf(rows[ROWS - 1]) / Math.max(...rows.slice(0, ROWS / 2).map(memoryOf));
console.table(rows);
console.log({ runs, findings, discarded, ...cpu, memoryGrowth: Number(growth.toFixed(2)) });
const isSmall = rows.every(({ largestWorkerMiB }) => largestWorkerMiB < MAX_WORKER_MIB);
process.exitCode = cpu.ownShare < MAX_OWN_SHARE && growth < MAX_GROWTH && isSmall ? 0 : 1;
