// Kills a campaign with SIGKILL at random moments, and holds what it ends with to a campaign that was left alone.
// Usage: npx tsx bench/kills.ts [--runs 150] [--seed 1] [--longest 15s] [-- FLAGS FOR campaign]
import { strict as assert } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { listFindings } from '../campaign/findings/record.ts';
import { readFinding } from '../campaign/findings/repro.ts';
import { parseDuration } from '../files/duration.ts';
import { randomFor } from '../fuzz/random.ts';
import { savedRuns, summaryIn } from '../test-support/campaigns.ts';
import { spvmorph } from './setting.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '150' },
    seed: { type: 'string', default: '1' },
    longest: { type: 'string', default: '15s' },
  },
});
const longestMs = parseDuration(values.longest, '--longest');
const scratch = mkdtempSync(join(tmpdir(), 'spvmorph-kills-'));
const [calm, harried] = ['calm', 'harried'].map((name) => join(scratch, name));
const flags = positionals.length > 0 ? positionals : ['--target', 'spirv-opt', '--reduce-calls', '0'];

/** Answers whether it came to its end. */
async function run(out: string, timeout?: number): Promise<boolean> {
  const words = ['campaign', '--runs', values.runs, '--seed', values.seed, '--no-guidance', '--exit-zero', ...flags];
  const child = spawn(spvmorph[0], [spvmorph[1], ...words, '--out', out], { timeout, killSignal: 'SIGKILL' });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk));
  const [status] = await once(child, 'exit');
  // It may have been killed just after its last save.
  assert.ok(!status || printed.includes('has had its'), printed);
  return status !== null;
}

/** Each is read whole, so a torn one throws. */
const findingsIn = (out: string): string[] =>
  (existsSync(join(out, 'findings')) ? listFindings(out) : [])
    .map(readFinding)
    .map(({ record }) => `${record.target} ${record.kind} ${record.signature}: ${record.hits} hits`);

await run(calm);
const random = randomFor(Number(values.seed));
let [kills, runs, findings, patienceMs] = [0, -1, 0, 0];
for (; !(await run(harried, random.nextInt(1, longestMs) + patienceMs)); kills++) {
  const [runsNow, findingsNow] = [savedRuns(harried), findingsIn(harried).length];
  assert.ok(runsNow >= runs && findingsNow >= findings, `kill ${kills + 1} lost saved work; see ${harried}`);
  // Examining a hang may take longer than any life that is drawn.
  patienceMs = runsNow > runs || findingsNow > findings ? 0 : patienceMs + longestMs / 2;
  [runs, findings] = [runsNow, findingsNow];
}
assert.ok(kills > 0, 'the campaign ended before the first kill; raise --runs');
assert.deepEqual(findingsIn(harried), findingsIn(calm));
assert.deepEqual(summaryIn(harried).targets, summaryIn(calm).targets);
console.log(`after ${kills} kills, the ${findingsIn(calm).length} findings and all counts are as without them`);
rmSync(scratch, { recursive: true });
