// A campaign against `spirv-opt -O`, beside the bare compiler on the same variants.
import { strict as assert } from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../campaign/plan.ts';
import { trialsOf } from '../campaign/tasks.ts';
import { Drawing } from '../campaign/worker/drawing.ts';
import { bareCaseOf } from '../case/reference.ts';
import { seedsFor } from '../cli/campaign-corpus.ts';
import { builtInCorpusFolder, listShaders, readShader } from '../corpus/shader.ts';
import type { Guidance } from '../fuzz/guidance.ts';
import { factsToJson } from '../proto/json-codec.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { parseTarget } from '../targets/spec.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { cpuSeconds, measure } from './cpu-time.ts';
import { watchCampaign } from './in-process.ts';
import type { Bench, Row } from './setting.ts';

const RUNS = 5000;
const RANDOM_SEED = 1;

interface Run {
  readonly index: number;
  readonly guidance: Guidance | undefined;
  readonly passed: boolean;
  readonly seconds: number;
}

/** An inputs file that fixes everything leaves each seed with that one set. */
function writeCorpus(folder: string): void {
  mkdirSync(folder);
  for (const shader of listShaders(builtInCorpusFolder()).map((path) => readShader(path))) {
    const { seed, inputSets } = bareCaseOf(shader);
    writeFileSync(join(folder, `${seed.name}.spv`), seed.words);
    writeFileSync(join(folder, `${seed.name}.facts`), factsToJson(seed.facts));
    if (inputSets.length > 0) writeFileSync(join(folder, `${seed.name}.inputs.json`), inputSets[0]);
  }
}

/** Draws each run's variant again, under the guidance that it had. */
function bareSeconds(scratch: string, plan: Plan, runs: readonly Run[]): number {
  const drawing = new Drawing(plan);
  const lines = runs.map(({ index, guidance }) => {
    const drawn = drawing.draw(index, guidance).case;
    writeFileSync(join(scratch, `${index}.spv`), moduleOf(drawn));
    // The limit is for the few that hang.
    return `(ulimit -t 1; exec "$1" --target-env=${drawn.seed.validation.targetEnv} -O ${index}.spv -o out.spv) 2>/dev/null\n`;
  });
  writeFileSync(join(scratch, 'bare.sh'), lines.join(''));
  return measure(['sh', 'bare.sh', requireTool('spirv-opt')], { cwd: scratch }).seconds;
}

/** Hits are confirmed and put down to a pass, but filed unshrunk. */
export const pace: Bench = async (scratch) => {
  const [corpus, out] = ['corpus', 'out'].map((name) => join(scratch, name));
  writeCorpus(corpus);
  const runs: Run[] = [];
  let plan: Plan | undefined;
  const [started, ownAtStart] = [cpuSeconds(), process.cpuUsage()];
  const summary = await watchCampaign(
    {
      out,
      randomSeed: RANDOM_SEED,
      ...seedsFor({ targets: [], corpus: [corpus] }, out),
      targets: [parseTarget('spirv-opt', { args: ['-O'] })],
      budget: { runs: RUNS },
      shrinkCalls: 0,
      reduceCalls: 0,
    },
    1,
    ({ runs: [run] = [], usage }, task, given) => {
      plan = given;
      if (task.type !== 'search') return;
      const passed = trialsOf(run).every(({ kind }) => kind === 'pass');
      runs.push({ index: run.index, guidance: task.guidance, passed, seconds: (usage.ownMs + usage.childMs) / 1000 });
    },
  );
  const { user, system } = process.cpuUsage(ownAtStart);
  const { ownSeconds, targetSeconds, shrinkingSeconds } = summary.cpu;
  // The first count misses a worker's debugger, which nobody waits for, and the second the coordinator's children.
  const whole = Math.max(cpuSeconds() - started, (user + system) / 1e6 + ownSeconds + targetSeconds + shrinkingSeconds);
  assert.deepEqual([runs.length, summary.discarded], [RUNS, 0]);
  const late = runs.slice(RUNS / 2).filter(({ passed }) => passed);
  const rowOf = (what: string, some: readonly Run[], seconds: number): Row => {
    const bare = bareSeconds(scratch, plan as Plan, some);
    const { length } = some;
    return { what, runs: length, 'runs a CPU second': length / seconds, bare: length / bare, share: bare / seconds };
  };
  return [
    rowOf('The whole campaign', runs, whole),
    rowOf(
      "The worker's time on the runs of the second half that hit no bug",
      late,
      late.reduce((sum, { seconds }) => sum + seconds, 0),
    ),
  ];
};
