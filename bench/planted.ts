// With the default generator: each planted miscompilation is found and shrunk, and a compiler that only copies is not blamed.
// Usage: npx tsx bench/planted.ts [--runs 40] [--copies 5000] [--seed N]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Summary } from '../campaign/report/summary.ts';
import { packagePath } from '../files/package-root.ts';
import { INCIDENTAL, plantMiscompilations, TRIGGERED } from '../test-support/miscompilations.ts';

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '40' },
    copies: { type: 'string', default: '5000' },
    seed: { type: 'string', default: '1' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'spvmorph-planted-'));

function campaign(...flags: string[]): Summary {
  const words = [packagePath('dist', 'spvmorph.cjs'), 'campaign', '--seed', values.seed, '--exit-zero', '--json'];
  const stdio = ['ignore', 'pipe', 'inherit'] as const;
  return JSON.parse(
    execFileSync(process.execPath, [...words, ...flags], { cwd: folder, stdio: [...stdio] }).toString(),
  );
}

const planted = { ...TRIGGERED, ...INCIDENTAL };
const config = { targets: plantMiscompilations(folder, planted), corpus: 'seeds', targetEnv: 'vulkan1.0' };
writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
const { bugs } = campaign('--config', 'config.json', '--runs', values.runs, '--out', 'planted');
const rows = Object.keys(planted).map((bug) => {
  const found = bugs.filter(({ target, kind, shrunk }) => target === bug && kind === 'wrong-result' && shrunk);
  return {
    bug,
    findings: found.length,
    hits: found.reduce((sum, { hits }) => sum + hits, 0),
    steps: found[0]?.entries,
  };
});
console.table(rows);

const { runs, findings, discarded } = campaign(
  '--target',
  'cmd:cp {in} {out}',
  '--runs',
  values.copies,
  '--out',
  'copied',
);
console.log('A compiler that only copies:', { runs, findings, discarded });
if (findings + discarded === 0 && rows.every((row) => row.findings > 0)) rmSync(folder, { recursive: true });
else {
  console.log(`The campaigns are kept in ${folder}`);
  process.exitCode = 1;
}
