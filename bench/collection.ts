// How much of a collection of shaders is run, whether a driver agrees, and how many wrong operators show.
// Usage: npx tsx bench/collection.ts DIR... [--icd FILE] [--changes 300] [--seed 1] [--each]
// --each names every shader that is not run, and every change that is missed.
import { parseArgs } from 'node:util';
import { withMoreInputSets } from '../case/more-inputs.ts';
import { bareCaseOf, referencesOf } from '../case/reference.ts';
import { listShaders, readShader, type Shader } from '../corpus/shader.ts';
import { randomFor } from '../fuzz/random.ts';
import { compile } from '../interpreter/execute.ts';
import { ordered } from '../interpreter/machine/schedule.ts';
import type { Oracle } from '../interpreter/oracle.ts';
import { STAGES } from '../interpreter/stages/list.ts';
import { readModule } from '../spirv/read-module.ts';
import { Driver } from '../targets/vulkan/driver.ts';
import { planJob } from '../targets/vulkan/plan.ts';
import { vulkanComplaint } from '../targets/vulkan/validity.ts';
import { withOtherOperator } from '../test-support/compilers/faulty.ts';
import { LIMITS } from '../test-support/drivers.ts';
import { Totals } from './totals.ts';

const text = { type: 'string' } as const;
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { icd: text, changes: text, seed: text, each: { type: 'boolean' } },
});
const randomSeed = Number(flags.seed ?? 1);
const driver = flags.icd === undefined ? undefined : new Driver(flags.icd);
const totals = new Totals();

function note({ path }: Shader, outcome: string, detail: string): void {
  totals.add(outcome, 1);
  if (flags.each) console.log(`${path}: ${outcome}: ${detail}`);
}

async function runOn(device: Driver, shader: Shader, references: readonly Oracle[]): Promise<void> {
  const complaint = vulkanComplaint(shader.words);
  if (complaint) return note(shader, 'driver: not valid for Vulkan', complaint);
  for (const reference of references) {
    const plan = planJob(shader.words, reference.inputs);
    if ('kind' in plan) return note(shader, 'driver: cannot run it', plan.message);
    const result = await device.run(plan, LIMITS);
    if (result.kind === 'unable') return note(shader, 'driver: cannot run it', result.reason);
    if (result.kind !== 'done') return note(shader, 'driver: FAILS', JSON.stringify(result).slice(0, 300));
    if (!plan.job.work) return note(shader, 'driver: cannot run it', `${plan.whyNotRun}`);
    const comparison = reference.compareOutputs(result.outputs, undefined, device.definesRemainders);
    if (comparison.kind !== 'same') return note(shader, 'driver: DISAGREES', comparison.message);
  }
  totals.add('driver: agrees', 1);
}

const shaders = positionals
  .flatMap((folder) => listShaders(folder).filter((path) => /\.spv(asm)?$/.test(path)))
  .map((path) => readShader(path))
  .filter(({ words }) => STAGES.some(({ model }) => model === readModule(words).entryPoints.first?.operands[0]));
let changesLeft = Number(flags.changes ?? 300);
for (const index of ordered(shaders.length, 1 + randomSeed)) {
  const shader = shaders[index];
  const wrong = changesLeft > 0 ? withOtherOperator(shader.words, randomFor(randomSeed, index)) : undefined;
  if (wrong) changesLeft--;
  totals.add('shaders', 1);
  totals.add('changes', wrong !== undefined);
  const bare = totals.timed('choosing the first set', () => bareCaseOf(shader, { learn: true }));
  if (bare.whyNotRun) {
    note(shader, 'not run', bare.whyNotRun);
    continue;
  }
  totals.add('run', 1);
  if (!wrong && !driver) continue;
  const references = referencesOf(totals.timed('choosing the others', () => withMoreInputSets(bare, shader)));
  totals.add('shaders with all sets chosen', 1);
  totals.add('their sets', references.length);
  if (driver) await runOn(driver, shader, references);
  if (!wrong) continue;
  const changed = compile(wrong.words);
  const at = references.findIndex((reference) =>
    ['differs', 'undefined-behaviour'].includes(reference.compare(changed, 'compiled').kind),
  );
  totals.add('caught, first set', at === 0);
  totals.add('caught, all sets', at >= 0);
  if (at < 0) note(shader, 'missed', wrong.change);
}
driver?.close();
totals.print();
process.exitCode = totals.of('driver: DISAGREES') + totals.of('driver: FAILS') > 0 ? 1 : 0;
