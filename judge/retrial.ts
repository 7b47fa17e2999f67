// Whether a target still shows a failure that was filed before.
import type { Case } from '../case/case.ts';
import { CannotStart } from '../process/run-program.ts';
import type { Configuration } from '../targets/target.ts';
import { Investigation } from './causes/investigation.ts';
import type { Pattern } from './causes/pattern.ts';
import type { Judge } from './judge.ts';
import { isFailure, looksLike, type Symptom, subjectOf } from './outcome.ts';

export interface Retrial {
  /** `changed`: this bug is gone, but the module now fails in another way. */
  readonly status: 'still-there' | 'fixed' | 'changed' | 'untestable';
  /** What happens now. */
  readonly detail?: string | undefined;
  readonly log?: string | undefined;
}

/** One of a finding's modules, and the configurations to try it with. */
export interface Exhibit {
  readonly case: Case;
  /** The module as it was stored. */
  readonly words: Uint32Array;
  readonly configurations: readonly Configuration[];
  /** Given for a module that may hold other bugs with the same symptom. Its failure counts only if these explain it. */
  readonly patterns?: readonly Pattern[] | undefined;
}

async function tryOnce(judge: Judge, exhibit: Exhibit, configuration: Configuration, filed: Symptom): Promise<Retrial> {
  const { case: given, words, patterns = [] } = exhibit;
  const { chatter } = await judge.backgroundOf(given, configuration, { timeMs: judge.examiner.pace.firstLimitMs });
  const subject = { ...subjectOf({ ...given, steps: [] }), words };
  const failure = await judge.examiner.examine(subject, configuration, { chatter });
  if (!isFailure(failure))
    return failure.kind === 'pass' ? { status: 'fixed' } : { status: 'untestable', detail: failure.reason };
  const isExplained = async (): Promise<boolean> => {
    const hit = { case: given, configuration, failure, rate: 1 };
    const investigation = await Investigation.of(judge, hit, { signal: new AbortController().signal });
    return (await investigation.attribute([{ key: '', patterns }])).causes.length > 0;
  };
  const isSame = looksLike(filed, failure) && (patterns.length === 0 || !failure.generic || (await isExplained()));
  return {
    status: isSame ? 'still-there' : 'changed',
    detail: `${failure.kind}: ${failure.signature}`,
    log: failure.log,
  };
}

/** Tries each exhibit with each of its configurations, until one shows the failure. */
export async function retry(judge: Judge, exhibits: readonly Exhibit[], filed: Symptom): Promise<Retrial> {
  const cause = await judge.control.prepare();
  if (cause) return { status: 'untestable', detail: cause };
  let result: Retrial = { status: 'fixed' };
  try {
    for (const exhibit of exhibits) {
      for (const configuration of exhibit.configurations) {
        const retrial = await tryOnce(judge, exhibit, configuration, filed);
        if (retrial.status === 'still-there') return retrial;
        if (retrial.status !== 'fixed') result = retrial;
      }
    }
    return result;
  } catch (error) {
    if (error instanceof CannotStart) return { status: 'untestable', detail: judge.examiner.mask(error.message) };
    throw error;
  }
}
