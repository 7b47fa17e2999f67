// Starts `run --on interpreter --on vulkan` afresh for each of many corpus seeds, several at once, and prints whatever
// does not agree. Usage: npx tsx bench/cold-starts.ts --icd FILE [--count 3000] [--jobs 4]
import { parseArgs } from 'node:util';
import { builtInCorpusFolder, listShaders } from '../corpus/shader.ts';
import { runProgram } from '../process/run-program.ts';
import { spvmorph } from './setting.ts';

const text = { type: 'string' } as const;
const { icd, count = '3000', jobs = '4' } = parseArgs({ options: { icd: text, count: text, jobs: text } }).values;
const shaders = listShaders(builtInCorpusFolder());
const tally = { agreed: 0, failed: 0 };
let next = 0;

async function work(): Promise<void> {
  while (next < Number(count)) {
    const shader = shaders[next++ % shaders.length];
    const on = ['--on', 'interpreter', '--on', icd ? `vulkan:${icd}` : 'vulkan'];
    const { status, signal, output } = await runProgram([...spvmorph, 'run', shader, ...on]);
    tally[status === 0 ? 'agreed' : 'failed']++;
    if (status !== 0) console.log(`${shader}: ${signal ?? `exit status ${status}`}\n${output.slice(-3000)}`);
    if ((tally.agreed + tally.failed) % 250 === 0) console.error(tally);
  }
}

await Promise.all(Array.from({ length: Number(jobs) }, work));
console.log(tally);
process.exitCode = tally.failed > 0 ? 1 : 0;
