// One run: draws its case, and has it judged on every target.
import { type Case, seedIdOf } from '../../case/case.ts';
import { filesOfCase } from '../../case/case-files.ts';
import { packFiles } from '../../case/packing.ts';
import { InputError, messageOf } from '../../files/input-error.ts';
import { randomFor } from '../../fuzz/random.ts';
import type { Hit } from '../../judge/judge.ts';
import { CannotStart } from '../../process/run-program.ts';
import type { Kind } from '../../proto/schema.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import type { RunResult, SearchTask, Trial } from '../tasks.ts';
import type { Drawing, Drawn } from './drawing.ts';
import { type Bench, type Circumstances, packHit } from './hits.ts';

export interface Searcher {
  readonly randomSeed: number;
  readonly drawing: Drawing;
  readonly benches: readonly Bench[];
  /** The run in hand is then handed in as it stands. */
  readonly signal: AbortSignal;
}

class OurFault extends Error {
  constructor(
    reason: string,
    readonly faulty: Case,
  ) {
    super(reason);
  }
}

/** Adds to `trials` as it goes, so that they outlast an interruption. Answers whether it got to the end. */
async function tryEverywhere(
  { benches, randomSeed, signal, drawing }: Searcher,
  { case: given, donors }: Drawn,
  { index, absent, filed }: Pick<SearchTask, 'absent' | 'filed'> & { index: number },
  trials: Trial[],
): Promise<boolean> {
  for (const bench of benches) {
    const { name: target, judge } = bench;
    if (absent.includes(target)) continue;
    const cause = await judge.control.prepare(signal);
    if (cause) trials.push({ target, kind: 'out-of-order', cause });
    if (cause) return false;
    const isProgram = given.seed.source === 'generated';
    const effort = { isThorough: given.steps.length === 0 && !isProgram, isExhaustive: drawing.hasGivenCases };
    for (const configuration of judge.examiner.target.configurations(randomFor(randomSeed, -2 - index), effort)) {
      const verdict = await judge.judge(given, configuration, signal);
      if (verdict.kind === 'our-fault') throw new OurFault(verdict.reason, given);
      if (verdict.kind !== 'failed') trials.push({ target, ...verdict });
      else {
        // A generated or given module is the very thing under test, and hides nothing by failing.
        const isMasked = verdict.case.steps.length === 0 && !isProgram && !drawing.hasGivenCases;
        trials.push(await trialOf(bench, verdict, { filed, donors }, isMasked ? seedIdOf(given.seed) : undefined));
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
export async function search(
  searcher: Searcher,
  index: number,
  { guidance, absent, filed }: SearchTask,
): Promise<RunResult> {
  const { drawing, signal } = searcher;
  const [trials, seedTrials]: Trial[][] = [[], []];
  let drawn: Drawn | undefined;
  const named = (): Pick<RunResult, 'index' | 'shader' | 'seedId' | 'source'> => {
    const seed = drawn?.case.seed;
    return { index, shader: seed?.name ?? 'not drawn', seedId: seed ? seedIdOf(seed) : '', source: seed?.source };
  };
  try {
    drawn = drawing.draw(index, guidance);
    const bare = drawing.bareSeedFor(index);
    const isFinished =
      (await tryEverywhere(searcher, drawn, { index, absent, filed }, trials)) &&
      (!bare || (await tryEverywhere(searcher, { ...drawn, case: bare }, { index, absent, filed }, seedTrials)));
    const steps: { [K in Kind]?: number } = {};
    for (const { kind } of drawn.case.steps) steps[kind] = (steps[kind] ?? 0) + 1;
    return {
      ...named(),
      steps,
      novelty: drawn.novelty,
      capabilities: drawn.capabilities,
      trials,
      seedTrials,
      isUnfinished: !isFinished,
    };
  } catch (error) {
    if (signal.aborted) return { ...named(), steps: {}, trials, seedTrials, isUnfinished: true };
    if (drawn && error instanceof InputError) throw error;
    const reason = error instanceof OurFault ? error.message : ((error as Error).stack ?? messageOf(error));
    const faulty = error instanceof OurFault ? error.faulty : drawn?.case;
    const files = packFiles(faulty ? filesOfCase(faulty, moduleOf(faulty)) : {});
    return { ...named(), steps: {}, trials: [], discard: { reason, files } };
  }
}
