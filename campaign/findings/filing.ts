// Examines a hit, and files it unless its cause has a finding already.
import { unpackCase } from '../../case/packing.ts';
import type { BaseBuild } from '../../judge/base-build.ts';
import { type Cause, causeOf, isMixed } from '../../judge/causes/cause.ts';
import { Investigation } from '../../judge/causes/investigation.ts';
import { overlap } from '../../judge/causes/pattern.ts';
import type { Hit, Judge } from '../../judge/judge.ts';
import { Minimiser } from '../../judge/minimiser.ts';
import { isFailure, subjectOf, symptomOf } from '../../judge/outcome.ts';
import { CannotStart } from '../../process/run-program.ts';
import type { Plan } from '../plan.ts';
import type { Examination, ShrinkTask } from '../tasks.ts';
import { filingOf, type Minimised } from './finding-files.ts';

export interface Examiners extends Pick<Plan, 'shrinkCalls' | 'reduceCalls'> {
  readonly judge: Judge;
  readonly base: BaseBuild | undefined;
  /** Once it fires, the best so far is filed. */
  readonly signal: AbortSignal;
}

type Examined = Omit<Examination, 'filing'> & { readonly minimised?: Minimised };

function underFiledName(cause: Cause, filed: ShrinkTask['filed']): Cause {
  const { pattern } = cause;
  const twin = pattern && filed.find(({ patterns }) => patterns.some((other) => overlap(other, pattern)));
  return twin ? { ...cause, key: twin.key } : cause;
}

async function examine(
  { judge, base, signal, shrinkCalls, reduceCalls }: Examiners,
  task: ShrinkTask,
  stored: Hit,
): Promise<Examined> {
  const { hit: packed, filed, taken } = task;
  const configuration = await judge.examiner.adopt(stored.configuration);
  // What the target wrote does not travel with a hit.
  const again =
    isMixed(packed) &&
    stored.failure.kind !== 'hang' &&
    stored.failure.kind !== 'crash' &&
    (await judge.examiner.examine(subjectOf(stored.case), configuration, { untraced: true }));
  const failure = { ...stored.failure, output: again && isFailure(again) ? again.output : undefined };
  const hit = { ...stored, configuration, failure };
  const investigation = await Investigation.of(judge, hit, {
    signal,
    base: packed.onBase === 'passes' ? base : undefined,
    keepsSymptom: true,
  });
  const { causes, rest } = await investigation.attribute(filed);
  if (causes.length > 0) return { explainedBy: causes };

  const reduction = reduceCalls > 0 ? await investigation.reduce(filed, reduceCalls) : undefined;
  const cause = isMixed(packed) && reduction ? underFiledName(reduction.cause, filed) : causeOf(packed);
  const isCutShort = signal.aborted && !reduction;
  if (isCutShort && isMixed(packed) && taken.length > 0) return {};
  // What was left failed only for having been cut, so the hit stays unattributed.
  if (rest && !reduction && reduceCalls > 0) return { explainedBy: [] };
  const own = { key: cause.key, patterns: cause.pattern ? [cause.pattern] : [] };
  const all = cause.pattern && (await investigation.attribute([...filed, own])).causes;
  const found = { cause, hasMore: all?.length === 0, explainedBy: all?.filter((key) => key !== own.key) };
  if (taken.includes(cause.key)) return found;

  const minimiser = await investigation.minimiser(filed.filter(({ key }) => key !== cause.key));
  await minimiser.shrink({ maxCalls: shrinkCalls });
  const smallest = reduction ?? { ...investigation.hit, case: minimiser.best, configuration: minimiser.configuration };
  const cases = [...(reduction ? [reduction.case] : []), minimiser.best];
  const reachedBy =
    judge.examiner.target.recipes &&
    [...new Set([...(packed.recipe ? [packed.recipe] : []), ...(await investigation.recipesReaching(cases))])].sort();
  const regression = base && (await base.outcomeOf(smallest)) !== 'alike';
  return {
    ...found,
    minimised: { minimiser, reduction, cause, pass: investigation.hit.pass, reachedBy, regression },
  };
}

/** While the target is out of order, the hit is filed as it came. */
export async function fileHit(
  examiners: Examiners,
  task: ShrinkTask,
): Promise<Examination & { outage?: string | undefined }> {
  const { judge, base, signal } = examiners;
  const { hit: packed, asItStands, taken } = task;
  const { log, rate, configuration, pass, recipe, onBase } = packed;
  const stored = { case: unpackCase(packed.case), failure: { ...symptomOf(packed), log }, rate, configuration };
  let examined: Examined | undefined;
  let outage: string | undefined;
  try {
    outage = signal.aborted || asItStands ? undefined : await judge.control.prepare();
    if (!signal.aborted && !asItStands && !outage) {
      examined = await examine(examiners, task, stored);
      outage = signal.aborted ? undefined : await judge.control.check();
    }
  } catch (error) {
    if (!(error instanceof CannotStart)) throw error;
    outage = judge.examiner.mask(error.message);
  }
  if (examined && !outage) {
    const { minimised, ...rest } = examined;
    return { ...rest, filing: minimised && (await filingOf(judge, packed, minimised)) };
  }
  // Beside other findings, one with no cause would only be a guess.
  if (isMixed(packed) && taken.length > 0) return { outage };
  const minimiser = new Minimiser(judge, stored, signal);
  if (asItStands) minimiser.outcome = 'out-of-calls';
  const cause = causeOf(packed);
  const untouched = {
    minimiser,
    cause,
    pass,
    reachedBy: recipe ? [recipe] : undefined,
    regression: base && onBase !== 'alike',
  };
  return { outage, cause, filing: await filingOf(judge, packed, untouched) };
}
