// Whether a target still shows a failure that was filed before.
import type { Case } from '../case/case.ts';
import { CannotStart } from '../process/run-program.ts';
import type { Configuration } from '../targets/target.ts';
import type { Judge } from './judge.ts';
import { type Failure, isFailure, type Subject, type Symptom, subjectOf } from './outcome.ts';

export interface Retrial {
  /** `changed`: this bug is gone, but the module now fails in another way. */
  readonly status: 'still-there' | 'fixed' | 'changed' | 'untestable';
  /** What happens now. */
  readonly detail?: string | undefined;
  readonly log?: string | undefined;
}

/** A build with other symbols or assertions words the same crash differently, or not at all. */
function isSameBug(filed: Symptom, now: Failure): boolean {
  const isNamedAlike = [now.signature, now.alias].includes(filed.signature);
  return now.kind === filed.kind && (isNamedAlike || now.generic || filed.generic);
}

async function tryOnce(
  judge: Judge,
  given: Case,
  subject: Subject,
  configuration: Configuration,
  filed: Symptom,
): Promise<Retrial> {
  const { chatter } = await judge.baseline(given, configuration, { timeMs: judge.examiner.pace.firstLimitMs });
  const outcome = await judge.examiner.examine(subject, configuration, { chatter });
  if (!isFailure(outcome))
    return outcome.kind === 'pass' ? { status: 'fixed' } : { status: 'untestable', detail: outcome.reason };
  const { kind, signature, log } = outcome;
  return { status: isSameBug(filed, outcome) ? 'still-there' : 'changed', detail: `${kind}: ${signature}`, log };
}

/** Tries each of the configurations, until one shows the failure. `words` is the module as it was stored. */
export async function retry(
  judge: Judge,
  { words, ...given }: Case & { readonly words: Uint32Array },
  configurations: readonly Configuration[],
  filed: Symptom,
): Promise<Retrial> {
  const cause = await judge.control.prepare();
  if (cause) return { status: 'untestable', detail: cause };
  const subject = { ...subjectOf({ ...given, steps: [] }), words };
  let result: Retrial = { status: 'fixed' };
  try {
    for (const configuration of configurations) {
      const retrial = await tryOnce(judge, given, subject, configuration, filed);
      if (retrial.status === 'still-there') return retrial;
      if (retrial.status !== 'fixed') result = retrial;
    }
    return result;
  } catch (error) {
    if (error instanceof CannotStart) return { status: 'untestable', detail: error.message };
    throw error;
  }
}
