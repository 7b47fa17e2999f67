import { wordsOf } from '../../spirv/binary.ts';
import { nameOfPass } from '../../targets/spirv-opt-passes.ts';
import type { Configuration } from '../../targets/target.ts';
import { caseOfCandidate } from '../candidates.ts';
import { callsToSee } from '../confirmation.ts';
import type { Attempt, Examiner } from '../examiner.ts';
import type { Hit } from '../judge.ts';
import { type Failure, isFailure, type Outcome, type Subject, subjectOf } from '../outcome.ts';
import type { Suspects } from './suspects.ts';

export interface BlamedHit extends Hit {
  /** Then the configuration ends with it, and the failure is the one that it shows. */
  readonly pass?: string | undefined;
  /** Takes one more call, which most hits never need. Undefined if the pass does not fail by itself. */
  readonly alone?: (() => Promise<Alone | undefined>) | undefined;
}

/** The module that reached the pass, as a case with no steps, and the configuration that runs it alone. */
type Alone = Pick<Hit, 'case' | 'configuration'>;

const MAX_TRIES = 6;
const MAX_GUESSES = 4;

/** How many passes to try next, given that `good` of them pass and `bad` fail. A pass with a record is tried, and then left out. */
function nextCount(good: number, bad: number, records: readonly number[]): number {
  const open = records.slice(good, bad);
  const worst = Math.max(0, ...open);
  return worst > 0 ? Math.min(good + 1 + open.indexOf(worst), bad - 1) : (good + bad) >> 1;
}

/**
 * The hit is answered as it is where the target has no passes, or the failure does not show with them spelt out. Where
 * a later pass mends what an earlier one spoilt, `suspects` can change which is blamed.
 */
export async function blamePass(
  examiner: Examiner,
  hit: Hit,
  attempt: Attempt,
  suspects?: Suspects,
): Promise<BlamedHit> {
  const { options, passes } = (await examiner.target.passesIn?.(hit.configuration)) ?? { options: [], passes: [] };
  if (passes.length === 0) return hit;
  const subject = subjectOf(hit.case);
  const outcomes = new Map<number, Outcome>();
  const upTo = (count: number): Configuration => [...options, ...passes.slice(0, count)];
  const call = async (on: Subject, configuration: Configuration, how = attempt): Promise<Outcome> => {
    for (let left = Math.min(callsToSee(hit.rate), MAX_TRIES); ; ) {
      const outcome = await examiner.examine(on, configuration, how);
      if (isFailure(outcome) || --left === 0) return outcome;
    }
  };
  const records = suspects?.recordsOf(hit.failure, passes) ?? [];
  let [good, bad] = [0, passes.length + 1];
  for (let guesses = MAX_GUESSES; bad - good > 1; guesses--) {
    // Each call that hangs costs a time limit, so a hang is approached from the front.
    const count = hit.failure.kind === 'hang' ? good + 1 : nextCount(good, bad, guesses > 0 ? records : []);
    outcomes.set(count, await call(subject, upTo(count)));
    if (isFailure(outcomes.get(count) as Outcome)) bad = count;
    else good = count;
  }
  if (bad > passes.length) return hit;
  if (good === 0 && isFailure(await call(subject, options))) return { ...hit, configuration: options };

  let failure = outcomes.get(bad) as Failure;
  // The hit's own failure has been through the debugger.
  if (failure.kind === 'crash' && hit.failure.kind === 'crash' && /^SIG/.test(failure.signature)) failure = hit.failure;
  // A signature is made without the lines that the seed's call prints too.
  else if (bad === passes.length && failure.kind === hit.failure.kind)
    failure = { ...hit.failure, output: failure.output };
  else if (failure.kind === 'hang' && hit.failure.kind !== 'hang') return hit;
  const pass = passes[bad - 1];
  suspects?.note(hit.failure, passes.slice(0, bad));
  const blamed = { ...hit, failure, configuration: upTo(bad), pass: nameOfPass(pass) };
  const before = outcomes.get(good);
  const words =
    before?.kind === 'pass' && before.output ? wordsOf(before.output) : good === 0 ? subject.words : undefined;
  const isolate = async (): Promise<Alone | undefined> => {
    if (!words || examiner.standards.validate(words, hit.case.seed.validation)) return undefined;
    const alone: Alone = {
      case: caseOfCandidate(hit.case, words, failure.kind === 'wrong-result'),
      configuration: [...options, pass],
    };
    const again = good === 0 ? failure : await call(subjectOf(alone.case), alone.configuration);
    return isFailure(again) && again.kind === failure.kind ? alone : undefined;
  };
  let isolated: Promise<Alone | undefined> | undefined;
  return { ...blamed, alone: () => (isolated ??= isolate()) };
}
