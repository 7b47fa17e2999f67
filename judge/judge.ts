// The only place that blames: is the target in order, is the case sound, is it the seed's failure, does it repeat?
import { type Case, type NamedSeed, withoutSteps } from '../case/case.ts';
import { CannotStart } from '../process/run-program.ts';
import type { TargetSpec } from '../targets/spec.ts';
import type { Configuration } from '../targets/target.ts';
import { type Confirmed, callsToSee, confirm } from './confirmation.ts';
import { Control } from './control.ts';
import { isTimeout } from './endings.ts';
import { type Attempt, Examiner, type Standards } from './examiner.ts';
import { type Failure, isFailure, keyOf, type Outcome, type Pass, type Skip, subjectOf } from './outcome.ts';
import { chatterIn } from './signature.ts';
import { withSeedsReason } from './uncompared.ts';
import { invalidityOf, vet } from './vetting.ts';

/** A failure that a case causes. */
export interface Hit extends Confirmed {
  /** It has no steps if the seed fails by itself. */
  readonly case: Case;
  readonly configuration: Configuration;
}

export type Verdict =
  | Pass
  | Skip
  /** The target failed, but not because of the case. */
  | { readonly kind: 'flaky' }
  | ({ readonly kind: 'failed' } & Hit)
  | { readonly kind: 'out-of-order'; readonly cause: string }
  | { readonly kind: 'our-fault'; readonly reason: string };

/** A steady target that has shown this many bugs is believed after one more call. */
const MANY_SIGNATURES = 40;

export class Judge {
  readonly examiner: Examiner;
  readonly control: Control;
  /** The symptoms that have been told from chance, each with its rate. */
  private readonly proven = new Map<string, number>();
  private hasBeenFlaky = false;

  /** `standIns` serve as control modules for a target that takes no idle one. */
  constructor(spec: TargetSpec, standards: Standards, standIns: readonly NamedSeed[] = []) {
    this.examiner = new Examiner(spec, standards);
    this.control = new Control(this.examiner, standIns);
  }

  /** Once `signal` fires, it rejects. */
  async judge(given: Case, configuration: Configuration, signal?: AbortSignal): Promise<Verdict> {
    try {
      const cause = await this.control.prepare(signal);
      return cause ? { kind: 'out-of-order', cause } : await this.weigh(given, configuration, signal);
    } catch (error) {
      if (error instanceof CannotStart) return { kind: 'out-of-order', cause: this.examiner.mask(error.message) };
      throw error;
    }
  }

  /** The lines that say nothing about a failure of this case, and what the target does with its seed. */
  async backgroundOf(given: Case, configuration: Configuration, attempt: Attempt): Promise<Background> {
    const { chatter } = this.control;
    if (given.steps.length === 0) return { chatter };
    const seed = subjectOf(withoutSteps(given));
    const onSeed = await this.examiner.examine(seed, configuration, { ...attempt, chatter, untraced: true });
    const printed = onSeed.kind === 'pass' ? chatterIn(onSeed.printed ?? '') : [];
    return { onSeed, chatter: new Set([...chatter, ...printed]) };
  }

  close(): Promise<void> {
    return this.examiner.close();
  }

  private async weigh(given: Case, configuration: Configuration, signal: AbortSignal | undefined): Promise<Verdict> {
    const { examiner, control } = this;
    const quick = { signal, untraced: true, chatter: control.chatter, timeMs: examiner.pace.firstLimitMs };
    const subject = subjectOf(given);
    let first = await examiner.examine(subject, configuration, { ...quick, isFirstLook: true });
    // Only a new hang is waited out. A hit of a proven one gets the full limit later, if it is picked to be filed.
    if (isFailure(first) && isTimeout(first) && !this.proven.has(keyOf(first)))
      first = await examiner.examine(subject, configuration, { ...quick, timeMs: undefined });
    // A target may rightly refuse what is invalid, and that must not hide a fault of ours.
    const invalidity = first.kind === 'skip' && invalidityOf(given, examiner.standards.validate);
    if (first.kind === 'skip') return invalidity ? { kind: 'our-fault', reason: invalidity } : first;
    if (first.kind === 'pass') {
      const { kind, compared, whyNot, edges } = first;
      return withSeedsReason({ kind, compared, whyNot, edges }, given);
    }

    const cause = await control.check(signal);
    if (cause) return { kind: 'out-of-order', cause };
    // Most variants never fail, so they are validated and interpreted only when one does.
    const vetting = vet(given, examiner.standards.validate);
    if (vetting.fault !== undefined) return { kind: 'our-fault', reason: vetting.fault };
    if (first.kind === 'wrong-result' && !vetting.isVouchedFor)
      return { kind: 'skip', reason: 'the interpreter cannot vouch for the variant' };

    const attempt = { ...quick, timeMs: isTimeout(first) ? quick.timeMs : undefined };
    const { onSeed, chatter } = await this.backgroundOf(given, configuration, attempt);
    if (onSeed?.kind === 'skip') return onSeed;
    const bare = withoutSteps(given);
    const isAlike = (outcome: Outcome | undefined): boolean =>
      outcome !== undefined && isFailure(outcome) && keyOf(outcome) === keyOf(first);
    if (isAlike(onSeed)) {
      // The seed is judged in full, as it may have failed by chance, or only been slow.
      const verdict = await this.weigh(bare, configuration, signal);
      if (verdict.kind === 'failed' || verdict.kind === 'out-of-order') return verdict;
    }

    const confirmed = await this.confirm(given, configuration, first, { ...attempt, chatter });
    if (!confirmed) {
      const outage = await control.check(signal);
      this.hasBeenFlaky ||= !outage;
      return outage ? { kind: 'out-of-order', cause: outage } : { kind: 'flaky' };
    }
    // A failure that comes now and then may be the seed's, although one call did not show it.
    for (let left = bare === given ? 0 : callsToSee(confirmed.rate) - 1; left > 0; left--) {
      if (isAlike(await examiner.examine(subjectOf(bare), configuration, attempt)))
        return { kind: 'failed', ...confirmed, case: bare, configuration };
    }
    return { kind: 'failed', ...confirmed, case: given, configuration };
  }

  private async confirm(
    given: Case,
    configuration: Configuration,
    first: Failure,
    attempt: Attempt,
  ): Promise<Confirmed | undefined> {
    const { examiner, control, proven } = this;
    const subject = subjectOf(given);
    const call = (how: Attempt): Promise<Outcome> => examiner.examine(subject, configuration, { ...attempt, ...how });
    const traced = async (rate: number): Promise<Confirmed | undefined> => {
      for (let left = callsToSee(rate); left > 0; left--) {
        const failure = await call({ untraced: false });
        if (isFailure(failure) && failure.kind === first.kind && !control.isNoise(failure)) return { failure, rate };
      }
      return undefined;
    };
    const isSteady = !this.hasBeenFlaky && !control.hasBeenNoisy;
    const knownRate = proven.get(keyOf(first)) ?? (isSteady && proven.size >= MANY_SIGNATURES ? 1 : undefined);
    if (knownRate !== undefined && !control.isNoise(first)) {
      const again = first.kind === 'hang' && isSteady ? { failure: first, rate: knownRate } : await traced(knownRate);
      if (again) return again;
    }
    const repeated = await confirm(
      first,
      () => call({ isHasty: true }),
      () => control.call(attempt),
      control,
    );
    const confirmed = repeated?.failure.isPreviewed ? await traced(repeated.rate) : repeated;
    if (!confirmed) return undefined;
    if (proven.size < 10 * MANY_SIGNATURES) proven.set(keyOf(first), confirmed.rate);
    const isSilent = confirmed.failure.kind === 'crash' && /^SIG\w+($| after: )/.test(confirmed.failure.signature);
    return (isSilent && (await traced(confirmed.rate))) || confirmed;
  }
}

interface Background {
  readonly chatter: ReadonlySet<string>;
  /** Absent for a case with no steps. */
  readonly onSeed?: Outcome;
}
