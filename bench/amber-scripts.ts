// Reads a folder of AmberScripts, such as google/amber's tests/cases, and holds the interpreter to what the compute ones expect.
// Usage: npx tsx bench/amber-scripts.ts FOLDER [--notes]
import { parseArgs } from 'node:util';
import { bareCaseOf } from '../case/reference.ts';
import { SCRIPT_EXTENSION } from '../corpus/amber/offers.ts';
import { Script } from '../corpus/amber/script.ts';
import { readShaders } from '../corpus/shader.ts';
import { findFiles } from '../files/folders.ts';
import { InputError } from '../files/input-error.ts';
import { readText } from '../files/read.ts';
import { tryExpectations } from '../test-support/amber-expectations.ts';
import { validate } from '../test-support/spirv-tools.ts';

const VULKAN_SHADER =
  /^\s*SHADER\s+(compute|vertex|fragment|geometry|tessellation_\w+|multi)\s+\S+\s+(?!OPENCL-C|PASSTHROUGH)\S/m;

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { notes: { type: 'boolean' } } });
const tallies = new Map<string, [good: number, all: number]>();

function count(what: string, fault: string | undefined): void {
  const [good, all] = tallies.get(what) ?? [0, 0];
  tallies.set(what, [good + Number(fault === undefined), all + 1]);
  if (fault) console.log(fault);
}

function measure(path: string, text: string): void {
  const shaders = readShaders(path, { validation: {}, validate });
  if (flags.notes) for (const note of new Set(shaders.flatMap(({ notes = [] }) => notes))) console.log(`note: ${note}`);
  for (const shader of shaders) {
    const { whyNotRun } = bareCaseOf(shader);
    count('seeds that the interpreter runs', whyNotRun && `${shader.path}: not run: ${whyNotRun}`);
  }
  if (/^\s*PIPELINE\s+graphics/m.test(text)) return;
  const tried = tryExpectations(new Script(path, text));
  for (const { place, fault } of tried)
    count('expectations of compute scripts that are met', fault && `${place}: ${fault}`);
  if (tried.length > 0)
    count('compute scripts that meet all of theirs', tried.some(({ fault }) => fault) ? '' : undefined);
}

for (const path of positionals.flatMap((folder) => findFiles(folder, SCRIPT_EXTENSION))) {
  const text = readText(path);
  let fault: string | undefined;
  try {
    measure(path, text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    fault = error.message;
  }
  count(
    `scripts ${VULKAN_SHADER.test(text) ? 'with' : 'without'} a Vulkan compute or graphics shader that are read`,
    fault,
  );
}
for (const [what, [good, all]] of tallies) console.log(`${good} of ${all} ${what}`);
