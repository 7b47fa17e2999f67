// A real coordinator over workers whose answers are scripted, for what takes thousands of runs to show.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CampaignOptions, runCampaign } from '../campaign/campaign.ts';
import type { Summary } from '../campaign/report/summary.ts';
import type { Analysis, Dossier, Hit, Runner, RunResult, Symptom } from '../campaign/tasks.ts';
import { packFiles } from '../case/packing.ts';
import type { Guidance } from '../fuzz/guidance.ts';
import { randomFor } from '../fuzz/random.ts';
import { parseTarget } from '../targets/spec.ts';
import type { Files } from '../targets/target.ts';

export interface Script {
  /** What the target shows on a run, if it fails. */
  symptom(index: number, guidance: Guidance | undefined): Symptom | undefined;
  analysis?(hit: Hit): Partial<Analysis>;
  files?(hit: Hit): Files;
  readonly slots?: number;
  readonly signal?: AbortSignal;
}

const TARGET = 'spirv-opt';
const usage = { ownMs: 5, childMs: 20, residentBytes: 0 };

function runOf(script: Script, index: number, guidance: Guidance | undefined): RunResult {
  const symptom = script.symptom(index, guidance);
  const kind = index % 3 === 0 ? 'split_block' : 'add_dead_block';
  const trial = symptom
    ? ({ verdict: 'hit', symptom, configurationIndex: 0, log: '' } as const)
    : ({ verdict: 'pass' } as const);
  return {
    index,
    shader: 'shader',
    steps: { [kind]: 2 },
    novelty: { [kind]: [index] },
    trials: [{ target: TARGET, ...trial }],
  };
}

function dossierOf(script: Script, hit: Hit): Dossier {
  const analysis: Analysis = {
    outcome: 'complete',
    configuration: ['--ccp'],
    kinds: ['add_dead_block'],
    entries: 2,
    originalEntries: 100,
    calls: 20,
    shader: 'shader',
    validation: {},
    command: 'spirv-opt --ccp variant.spv -o output.spv',
    versions: ['spirv-opt: 1'],
  };
  return { analysis: { ...analysis, ...script.analysis?.(hit) }, files: packFiles(script.files?.(hit) ?? {}) };
}

/** With several slots, answers come out of order. */
export function scriptedCampaign(
  out: string,
  runs: number,
  script: Script,
  options: Partial<CampaignOptions> = {},
): Promise<Summary> {
  const { slots = 1, signal = new AbortController().signal } = script;
  const random = randomFor(slots);
  const runner: Runner = {
    slots,
    runsPerTask: Math.min(slots, 3),
    async run(task) {
      for (let turns = random.nextInt(1, slots); turns > 0; turns--) await nextTurn();
      if (task.type === 'shrink') return { runs: [], dossier: dossierOf(script, task.hit), usage };
      return { runs: task.indexes.map((index) => runOf(script, index, task.guidance)), usage };
    },
    hurry() {},
    async close() {},
  };
  const defaults: CampaignOptions = {
    out,
    seed: 1,
    generation: {},
    shaders: [],
    donors: [],
    skippedFiles: [],
    targets: [parseTarget(TARGET)],
    known: [],
    shard: { index: 0, count: 1 },
    guidance: true,
    signatures: [],
    shrinkCalls: 0,
    reduceCalls: 0,
    budget: { runs },
    startRunner: () => runner,
  };
  return runCampaign({ ...defaults, ...options }, { signal, onStatus() {} });
}
