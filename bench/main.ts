// `npm run bench [NAME...]` prints Markdown tables. With SPIRV_FUZZ set, spirv-fuzz is measured beside spvmorph.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { campaigning } from './campaigning.ts';
import { growth } from './growth.ts';
import { interpreter } from './interpreter.ts';
import { pace } from './pace.ts';
import { reducing } from './reduce.ts';
import type { Bench, Row } from './setting.ts';
import { shrinking } from './shrinking.ts';
import { generating, latency, replaying } from './throughput.ts';

const BENCHES: Readonly<Record<string, Bench>> = {
  replaying,
  generating,
  latency,
  growth,
  interpreter,
  campaigning,
  pace,
  shrinking,
  reducing,
};

function table(rows: readonly Row[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value: Row[string]): string =>
    typeof value === 'number' ? value.toLocaleString('en', { maximumFractionDigits: 2 }) : (value ?? '');
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => cell(row[column])))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHES);
const unknown = wanted.find((name) => !Object.hasOwn(BENCHES, name));
if (unknown) throw new Error(`there is no benchmark "${unknown}"; there are ${Object.keys(BENCHES).join(', ')}`);
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const name of wanted) {
  const scratch = mkdtempSync(join(tmpdir(), 'spvmorph-bench-'));
  try {
    console.log(`\n## ${name}\n\n${table(await BENCHES[name](scratch))}`);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
