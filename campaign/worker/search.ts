// One run: draws its case, and has it judged on every target.
import { type Case, seedIdOf } from '../../case/case.ts';
import { filesOfCase } from '../../case/case-files.ts';
import { packCase, packFiles } from '../../case/packing.ts';
import { InputError, messageOf } from '../../files/input-error.ts';
import { randomFor } from '../../fuzz/random.ts';
import type { Hit } from '../../judge/judge.ts';
import { CannotStart } from '../../process/run-program.ts';
import type { Kind } from '../../proto/schema.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import { times } from '../../spirv/lists.ts';
import type { Configuration } from '../../targets/target.ts';
import type { Plan } from '../plan.ts';
import type { Find, RunResult, SearchTask, Trial } from '../tasks.ts';
import type { Drawing, Drawn } from './drawing.ts';
import { type Bench, type Circumstances, packHit } from './hits.ts';
import { type Descent, descentFrom } from './lineage.ts';
import type { Reaches } from './reaches.ts';

export interface Searcher {
  readonly plan: Plan;
  readonly drawing: Drawing;
  readonly benches: readonly Bench[];
  readonly reaches: Reaches;
  /** The run in hand is then handed in as it stands. */
  readonly signal: AbortSignal;
}

interface Run extends Pick<SearchTask, 'absent' | 'filed' | 'guidance'> {
  readonly index: number;
  readonly descent?: Descent | undefined;
}

class OurFault extends Error {
  constructor(
    reason: string,
    readonly faulty: Case,
  ) {
    super(reason);
  }
}

/** How many lists near its parent's a case gets, when nothing else about it has changed. */
const VARIED_LISTS = 4;

/** A seed of the corpus is tried as it is only once, and so in many ways. */
const isThorough = ({ steps, seed }: Case): boolean => steps.length === 0 && seed.source === 'corpus';

function configurationsFor(
  { plan }: Searcher,
  bench: Bench,
  drawn: Drawn,
  { index, descent, guidance }: Run,
): Configuration[] {
  const { target } = bench.judge.examiner;
  const random = randomFor(plan.randomSeed, -2 - index);
  const effort = {
    words: moduleOf(drawn.case),
    isThorough: isThorough(drawn.case),
    isExhaustive: plan.cases !== undefined,
    aimedAt: plan.passes,
    passBias: guidance?.passBias,
  };
  const { vary } = target;
  if (!vary || descent?.bench !== bench) return target.configurations(random, effort);
  const varied = (): Configuration => vary(descent.configuration, random, effort);
  if (descent.isRetried) return [descent.configuration];
  if (drawn.change === 'passes') return times(VARIED_LISTS, varied);
  return [descent.configuration, varied(), target.configurations(random, effort)[0] ?? varied()];
}

/** Adds to `trials` as it goes, so that they outlast an interruption. Answers whether it got to the end. */
async function tryEverywhere(searcher: Searcher, drawn: Drawn, run: Run, trials: Trial[]): Promise<boolean> {
  const { benches, signal, plan, reaches } = searcher;
  const { case: given, donors } = drawn;
  for (const bench of benches) {
    const { name: target, judge } = bench;
    if (run.absent.includes(target)) continue;
    const cause = await judge.control.prepare(signal);
    if (cause) trials.push({ target, kind: 'out-of-order', cause });
    if (cause) return false;
    const isRecipe = (word: string): boolean => Object.hasOwn(judge.examiner.target.recipes ?? {}, word);
    let areRecipesSpent = false;
    for (const configuration of configurationsFor(searcher, bench, drawn, run)) {
      if (areRecipesSpent && configuration.some(isRecipe)) continue;
      const verdict = await judge.judge(given, configuration, signal);
      if (verdict.kind === 'our-fault') throw new OurFault(verdict.reason, given);
      if (verdict.kind === 'pass') {
        const { edges, ...pass } = verdict;
        const isNothingNew = edges && !reaches.note(bench, configuration, edges);
        // A target's recipes share most of their passes, so where one finds no new edge, the next hardly ever does.
        if (plan.coverage && isNothingNew && !isThorough(given) && configuration.some(isRecipe)) areRecipesSpent = true;
        trials.push({ target, ...pass });
      } else if (verdict.kind !== 'failed') trials.push({ target, ...verdict });
      else {
        // A generated, kept or given module is the very thing under test, and hides nothing by failing.
        const isMasked = verdict.case.steps.length === 0 && given.seed.source === 'corpus' && !plan.cases;
        const circumstances = { filed: run.filed, donors, isGuided: run.guidance !== undefined };
        trials.push(await trialOf(bench, verdict, circumstances, isMasked ? seedIdOf(given.seed) : undefined));
      }
      if (trials.at(-1)?.kind === 'out-of-order') return false;
    }
  }
  return true;
}

async function trialOf(
  bench: Bench,
  hit: Hit,
  circumstances: Circumstances,
  failingSeed: string | undefined,
): Promise<Trial> {
  const { name: target, judge } = bench;
  try {
    return { target, kind: 'failed', hit: await packHit(bench, hit, circumstances), failingSeed };
  } catch (error) {
    if (error instanceof CannotStart)
      return { target, kind: 'out-of-order', cause: judge.examiner.mask(error.message) };
    throw error;
  }
}

/** A fault of ours costs one run. An `InputError` is trouble with the machine, and ends the campaign. */
export async function search(searcher: Searcher, index: number, task: SearchTask): Promise<RunResult> {
  const { plan, drawing, benches, signal } = searcher;
  const { guidance, absent, filed } = task;
  const [trials, seedTrials]: Trial[][] = [[], []];
  const finds: Find[] = [];
  let drawn: Drawn | undefined;
  const named = (): Pick<RunResult, 'index' | 'shader' | 'seedId' | 'source' | 'finds'> => {
    const seed = drawn?.case.seed;
    return {
      index,
      shader: seed?.name ?? 'not drawn',
      seedId: seed ? seedIdOf(seed) : '',
      source: seed?.source,
      finds,
    };
  };
  const tryOne = async (one: Drawn, descent: Descent | undefined, into: Trial[]): Promise<boolean> => {
    try {
      return await tryEverywhere(searcher, one, { index, absent, filed, guidance, descent }, into);
    } finally {
      const reaches = searcher.reaches.take();
      if (reaches) finds.push({ reaches, donors: one.donors, case: plan.coverage ? packCase(one.case) : undefined });
    }
  };
  try {
    const parent = task.parents?.[index];
    const present = benches.filter(({ name }) => !absent.includes(name));
    const descent = parent && (await descentFrom(parent, present, signal));
    drawn = drawing.draw(index, guidance, descent);
    const bare = drawing.bareSeedFor(index);
    const isFinished =
      (await tryOne(drawn, descent, trials)) &&
      (!bare || (await tryOne({ case: bare, donors: [] }, undefined, seedTrials)));
    const steps: { [K in Kind]?: number } = {};
    for (const { kind } of drawn.case.steps) steps[kind] = (steps[kind] ?? 0) + 1;
    const { novelty, capabilities, traits } = drawn;
    const trimmed = descent?.trimmed;
    return { ...named(), steps, novelty, capabilities, traits, trimmed, trials, seedTrials, isUnfinished: !isFinished };
  } catch (error) {
    if (signal.aborted) return { ...named(), steps: {}, trials, seedTrials, isUnfinished: true };
    if (drawn && error instanceof InputError) throw error;
    const reason = error instanceof OurFault ? error.message : ((error as Error).stack ?? messageOf(error));
    const faulty = error instanceof OurFault ? error.faulty : drawn?.case;
    const files = packFiles(faulty ? filesOfCase(faulty, moduleOf(faulty)) : {});
    // A case that is not sound must not be kept.
    const unkept = finds.map((find) => ({ ...find, case: undefined }));
    // A hit has been vetted, and stands whatever went wrong after it.
    const hitsIn = (all: Trial[]): Trial[] => all.filter(({ kind }) => kind === 'failed');
    return {
      ...named(),
      finds: unkept,
      steps: {},
      trials: hitsIn(trials),
      seedTrials: hitsIn(seedTrials),
      discard: { reason, files },
    };
  }
}
