// A campaign against `spirv-opt -O`, beside the bare compiler on the same variants.
import { strict as assert } from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Summary } from '../campaign/report/summary.ts';
import { Drawing } from '../campaign/worker/drawing.ts';
import { bareCaseOf } from '../case/reference.ts';
import { seedsFor } from '../cli/campaign-corpus.ts';
import { builtInCorpusFolder, listShaders, readShader } from '../corpus/shader.ts';
import { factsToJson } from '../proto/json-codec.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { requireTool } from '../test-support/spirv-tools.ts';
import { measure } from './cpu-time.ts';
import { type Bench, spvmorph } from './setting.ts';

const RUNS = 3000;
const RANDOM_SEED = 1;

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

function bareSeconds(scratch: string, corpus: string): number {
  const seeds = seedsFor({ targets: [], corpus: [corpus] }, join(scratch, 'none'));
  const rest = {
    generation: {},
    targets: [{ name: '', type: 'spirv-opt' }],
    signatures: [],
    shrinkCalls: 0,
    reduceCalls: 0,
  } as const;
  const drawing = new Drawing({ ...seeds, ...rest, randomSeed: RANDOM_SEED });
  const lines = Array.from({ length: RUNS }, (_, run) => {
    const drawn = drawing.draw(run, undefined).case;
    writeFileSync(join(scratch, `${run}.spv`), moduleOf(drawn));
    // The limit is for the few that hang.
    return `(ulimit -t 1; exec "$1" --target-env=${drawn.seed.validation.targetEnv} -O ${run}.spv -o out.spv) 2>/dev/null\n`;
  });
  writeFileSync(join(scratch, 'bare.sh'), lines.join(''));
  return measure(['sh', 'bare.sh', requireTool('spirv-opt')], { cwd: scratch }).seconds;
}

export const pace: Bench = (scratch) => {
  const corpus = join(scratch, 'corpus');
  writeCorpus(corpus);
  const config = { targets: [{ target: 'spirv-opt', args: ['-O'] }], corpus, runs: RUNS, seed: RANDOM_SEED, jobs: 1 };
  writeFileSync(
    join(scratch, 'config.json'),
    JSON.stringify({ ...config, guidance: false, shrinkCalls: 0, reduceCalls: 0 }),
  );
  const flags = ['--config', 'config.json', '--out', 'out', '--exit-zero', '--json'];
  const campaign = measure([...spvmorph, 'campaign', ...flags], { cwd: scratch });
  const { runs, discarded, cpu }: Summary = JSON.parse(campaign.stdout);
  assert.deepEqual([runs, discarded], [RUNS, 0]);
  const bare = bareSeconds(scratch, corpus);
  return [
    { what: 'The bare compiler', 'runs a CPU second': RUNS / bare },
    {
      what: 'A campaign',
      'runs a CPU second': RUNS / campaign.seconds,
      'share of the bare compiler': bare / campaign.seconds,
      'own CPU ms a run': (1000 * cpu.ownSeconds) / RUNS,
      'largest process MB': Math.round(campaign.peakMegabytes),
    },
  ];
};
