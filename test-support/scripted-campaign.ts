// A real coordinator over workers whose answers are scripted, for what takes thousands of runs to show.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type CampaignOptions, runCampaign } from '../campaign/campaign.ts';
import type { Summary } from '../campaign/report/summary.ts';
import type {
  Analysis,
  Examination,
  Filing,
  PackedHit,
  Runner,
  RunResult,
  SearchTask,
  ShrinkTask,
  Task,
  Trial,
} from '../campaign/tasks.ts';
import { type PackedCase, packFiles } from '../case/packing.ts';
import type { Files } from '../files/write.ts';
import type { Guidance } from '../fuzz/guidance.ts';
import { randomFor } from '../fuzz/random.ts';
import type { Symptom } from '../judge/outcome.ts';
import { describeTarget, parseTarget } from '../targets/spec.ts';

export interface Script {
  /** What the target shows on a run, if it fails. */
  symptom(index: number, guidance: Guidance | undefined): Symptom | undefined;
  /** For a generic symptom: the cause that examining a run's hit finds. Once that is filed, it explains the hit. */
  cause?(run: number): string;
  analysis?(run: number): Partial<Analysis>;
  files?(): Files;
  /** Holds a task up until it resolves. */
  wait?(task: Task): Promise<unknown> | undefined;
  readonly slots?: number;
  readonly signal?: AbortSignal;
}

const TARGET = 'spirv-opt';
const usage = { ownMs: 5, childMs: 20, residentBytes: 0 };

function causesAmong(filed: ShrinkTask['filed'], script: Script, run: number): string[] {
  return filed.flatMap(({ key }) => (key === script.cause?.(run) ? key : []));
}

function runOf(script: Script, index: number, { guidance, filed }: SearchTask): RunResult {
  const symptom = script.symptom(index, guidance);
  const kind = index % 3 === 0 ? 'split_block' : 'add_dead_block';
  // The log stands in for the case.
  const hit = { target: TARGET, case: {} as PackedCase, configuration: [], log: `${index}`, rate: 1, donors: [] };
  const trial: Trial = symptom
    ? {
        target: TARGET,
        kind: 'failed',
        hit: { ...symptom, ...hit, attribution: { causes: causesAmong(filed, script, index), marks: [] } },
      }
    : { target: TARGET, kind: 'pass', compared: true };
  return {
    index,
    shader: 'shader',
    seedId: 'seed',
    steps: { [kind]: 2 },
    novelty: { [kind]: [index] },
    trials: [trial],
  };
}

function filingOf(script: Script, hit: PackedHit, asItStands: boolean): Filing {
  const analysis: Analysis = {
    outcome: asItStands ? 'out-of-calls' : 'complete',
    configuration: ['--ccp'],
    kinds: ['add_dead_block'],
    instructions: [],
    entries: 2,
    originalEntries: 100,
    calls: 20,
    rate: 1,
    shader: 'shader',
    source: 'corpus',
    donors: [],
    validation: {},
    command: 'spirv-opt --ccp variant.spv -o output.spv',
    versions: ['spirv-opt: 1'],
    targetSpec: describeTarget(parseTarget(TARGET)),
  };
  return { analysis: { ...analysis, ...script.analysis?.(Number(hit.log)) }, files: packFiles(script.files?.() ?? {}) };
}

function examinationOf(script: Script, { hit, filed, asItStands }: ShrinkTask): Examination {
  const explainedBy = causesAmong(filed, script, Number(hit.log));
  if (explainedBy.length > 0) return { explainedBy };
  const key = script.cause?.(Number(hit.log)) ?? hit.signature;
  return { cause: { key, signature: key }, filing: filingOf(script, hit, asItStands) };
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
    runsPerTask: slots > 2 ? 3 : 1,
    async run(task) {
      for (let turns = random.nextInt(1, slots); turns > 0; turns--) await nextTurn();
      await script.wait?.(task);
      if (task.type === 'control') return { usage };
      if (task.type === 'shrink') return { ...examinationOf(script, task), usage };
      if (task.type === 'retry') throw new Error('a script has no earlier findings');
      return { runs: task.indexes.map((index) => runOf(script, index, task)), usage };
    },
    hurry() {},
    async close() {},
  };
  const defaults: CampaignOptions = {
    out,
    randomSeed: 1,
    generation: {},
    corpus: [],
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
