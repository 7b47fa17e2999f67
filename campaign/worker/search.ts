// One run: draws its case, and has it judged on every target.
import { type Case, seedIdOf } from '../../case/case.ts';
import { filesOfCase } from '../../case/case-files.ts';
import { packCase, packFiles } from '../../case/packing.ts';
import { InputError, messageOf } from '../../files/input-error.ts';
import { randomFor } from '../../fuzz/random.ts';
import type { Hit, Judge } from '../../judge/judge.ts';
import { symptomOf } from '../../judge/outcome.ts';
import type { Kind } from '../../proto/schema.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import type { PackedHit, RunResult, SearchTask, Trial } from '../tasks.ts';
import type { Drawing, Drawn } from './drawing.ts';

export interface Searcher {
  readonly randomSeed: number;
  readonly drawing: Drawing;
  /** By the campaign's names for their targets. */
  readonly judges: ReadonlyMap<string, Judge>;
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

function packHit(target: string, { examiner }: Judge, hit: Hit, donors: readonly string[]): PackedHit {
  const { failure, rate } = hit;
  return {
    ...symptomOf(failure),
    target,
    case: packCase(hit.case),
    configuration: hit.configuration.map((word) => examiner.mask(word)),
    log: failure.log,
    rate,
    donors: hit.case.steps.length > 0 ? donors : [],
  };
}

/** Adds to `trials` as it goes, so that they outlast an interruption. Answers whether it got to the end. */
async function tryEverywhere(
  { judges, randomSeed, signal }: Searcher,
  { case: given, donors }: Drawn,
  { index, absent }: { index: number; absent: readonly string[] },
  trials: Trial[],
): Promise<boolean> {
  for (const [target, judge] of judges) {
    if (absent.includes(target)) continue;
    const cause = await judge.control.prepare(signal);
    if (cause) trials.push({ target, kind: 'out-of-order', cause });
    if (cause) return false;
    const [random, isThorough] = [randomFor(randomSeed, -2 - index), given.steps.length === 0];
    for (const configuration of judge.examiner.target.configurations(random, { isThorough })) {
      const verdict = await judge.judge(given, configuration, signal);
      if (verdict.kind === 'our-fault') throw new OurFault(verdict.reason, given);
      if (verdict.kind === 'failed') {
        const failingSeed = verdict.case.steps.length === 0 ? seedIdOf(given.seed) : undefined;
        trials.push({ target, kind: 'failed', hit: packHit(target, judge, verdict, donors), failingSeed });
      } else trials.push({ target, ...verdict });
      if (verdict.kind === 'out-of-order') return false;
    }
  }
  return true;
}

/** A fault of ours costs one run. An `InputError` is trouble with the machine, and ends the campaign. */
export async function search(searcher: Searcher, index: number, { guidance, absent }: SearchTask): Promise<RunResult> {
  const { drawing, signal } = searcher;
  const [trials, seedTrials]: Trial[][] = [[], []];
  let drawn: Drawn | undefined;
  const named = (): Pick<RunResult, 'index' | 'shader' | 'seedId'> => {
    const seed = drawn?.case.seed;
    return { index, shader: seed?.name ?? 'not drawn', seedId: seed ? seedIdOf(seed) : '' };
  };
  try {
    drawn = drawing.draw(index, guidance);
    const bare = drawing.bareSeedFor(index);
    const isFinished =
      (await tryEverywhere(searcher, drawn, { index, absent }, trials)) &&
      (!bare || (await tryEverywhere(searcher, { ...drawn, case: bare }, { index, absent }, seedTrials)));
    const steps: { [K in Kind]?: number } = {};
    for (const { kind } of drawn.case.steps) steps[kind] = (steps[kind] ?? 0) + 1;
    return { ...named(), steps, novelty: drawn.novelty, trials, seedTrials, isUnfinished: !isFinished };
  } catch (error) {
    if (signal.aborted) return { ...named(), steps: {}, trials, seedTrials, isUnfinished: true };
    if (drawn && error instanceof InputError) throw error;
    const reason = error instanceof OurFault ? error.message : ((error as Error).stack ?? messageOf(error));
    const faulty = error instanceof OurFault ? error.faulty : drawn?.case;
    const files = packFiles(faulty ? filesOfCase(faulty, moduleOf(faulty)) : {});
    return { ...named(), steps: {}, trials: [], discard: { reason, files } };
  }
}
