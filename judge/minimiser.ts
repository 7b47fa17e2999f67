// Makes a failing case smaller: its configuration, then its steps, and at last the module itself.
import { type Case, withoutSteps } from '../case/case.ts';
import { hashOf } from '../case/digest.ts';
import { reduce } from '../replay/reduce/reduce.ts';
import { measure, type Reduced } from '../replay/reduce/size.ts';
import type { SearchOptions, SearchReport } from '../replay/search.ts';
import { shrink } from '../replay/shrink.ts';
import { moduleOf, withSteps } from '../replay/variant-module.ts';
import type { Replayable } from '../replay/workbench.ts';
import { readModule } from '../spirv/read-module.ts';
import type { Configuration } from '../targets/target.ts';
import { caseOfCandidate, needsInputs } from './candidates.ts';
import { callsToSee } from './confirmation.ts';
import { OVER_MEMORY } from './endings.ts';
import type { Attempt } from './examiner.ts';
import type { Hit, Judge } from './judge.ts';
import { type Failure, isFailure, subjectOf } from './outcome.ts';
import { vet } from './vetting.ts';

/** A call that hangs or fills the memory is slow, so such a failure gets this share of the calls. */
const SLOW_SHARE = 0.2;
/** Its search has the time that those take if this share of them reaches the first time limit. */
const OVERRUNNING_SHARE = 0.5;
const MAX_TRIES = 12;
const PASS_DROPPING_CALLS = 100;
/** How many shorter prefixes are tried in search of the last module that passes. */
const PREFIX_TRIES = 3;
/** The full time limit, and the debugger. */
const THOROUGH: Attempt = {};

type Limits<C extends Replayable | Reduced> = Pick<SearchOptions<C>, 'maxCalls' | 'onProgress'>;

/** A further condition on a candidate that fails in the same way. */
export type Guard = (candidate: Case, failure: Failure, configuration: Configuration) => Promise<boolean>;

export class Minimiser {
  best: Case;
  configuration: Configuration;
  outcome: SearchReport['outcome'] = 'interrupted';
  /** A module that fails in the same way, but need not compute what the seed does. It is a case with no steps. */
  reduced: Case | undefined;
  /** The longest prefix that passes, of the few that are tried; else the seed. */
  lastPassing: Case;
  calls = 0;
  private callLimit = 0;
  private deadline = Number.POSITIVE_INFINITY;
  private chatter: ReadonlySet<string> = new Set();
  /** What each failing module gave, under the current configuration. */
  private failures = new Map<string, Failure>();

  /** Once `signal` fires, it keeps the best that it has. */
  constructor(
    private readonly judge: Judge,
    private readonly hit: Hit,
    private readonly signal: AbortSignal,
    private readonly guard?: Guard,
  ) {
    this.best = hit.case;
    this.configuration = hit.configuration;
    this.lastPassing = withoutSteps(hit.case);
  }

  /** Learns what the target prints when all is well. */
  async listen(): Promise<void> {
    ({ chatter: this.chatter } = await this.judge.backgroundOf(this.hit.case, this.hit.configuration, this.quickly));
  }

  /** For another case with the same failure. */
  restartedOn(given: Case): Minimiser {
    const minimiser = new Minimiser(this.judge, { ...this.hit, case: given }, this.signal, this.guard);
    minimiser.chatter = this.chatter;
    return minimiser;
  }

  failureOf(given: Case): Failure {
    return this.failures.get(hashOf(moduleOf(given))) ?? this.hit.failure;
  }

  /** Waiting out a hang and tracing a crash are slow, so it first does without, and checks the result. */
  async shrink({ maxCalls = Number.POSITIVE_INFINITY, onProgress }: Limits<Replayable> = {}): Promise<void> {
    const { hit } = this;
    if (this.signal.aborted) return;
    await this.listen();
    if (!(await this.holdsFor(hit.case))) {
      this.outcome = 'not-interesting';
      return;
    }
    const original = this.failures;
    for (const attempt of [this.quickly, THOROUGH]) {
      this.failures = new Map(original);
      await this.shrinkWithin(this.allow(maxCalls), attempt, onProgress);
      const isUnchanged = this.best === hit.case && this.configuration === hit.configuration;
      if (isUnchanged || (await this.holdsFor(this.best))) return this.findLastPassing();
      [this.best, this.configuration, this.failures] = [hit.case, hit.configuration, original];
    }
    this.outcome = 'out-of-calls';
  }

  /** Deletes from the module all that the failure does not need. */
  async reduce({
    maxCalls = Number.POSITIVE_INFINITY,
    onProgress,
  }: Limits<Reduced> = {}): Promise<Reduced & SearchReport> {
    const { best, signal } = this;
    const start = moduleOf(best);
    const untried = (outcome: SearchReport['outcome']): Reduced & SearchReport => ({
      ...measure(start),
      outcome,
      calls: 0,
      flaky: false,
    });
    if (signal.aborted) return untried('interrupted');
    if (this.outcome === 'not-interesting') return untried(this.outcome);
    if (maxCalls === 0 || readModule(start).hasUnknownOpcodes) return untried('out-of-calls');
    const confirm = async ({ words }: Reduced): Promise<boolean> => {
      const candidate = this.candidateOf(words);
      this.reduced = (await this.holdsFor(candidate)) ? candidate : undefined;
      return this.reduced !== undefined;
    };
    return reduce(start, (words) => this.showsQuickly(this.candidateOf(words)), {
      validate: this.judge.examiner.standards.validate,
      validation: best.seed.validation,
      maxCalls: this.allow(maxCalls),
      deadline: this.deadline,
      confirm,
      signal,
      onProgress,
    });
  }

  /** Leaves out the passes and options that the failure does without, at a quick look. Answers whether there were any. */
  dropPasses(): Promise<boolean> {
    this.callLimit = this.calls + PASS_DROPPING_CALLS;
    return this.shrinkConfiguration(this.quickly);
  }

  /** A reduced module as a case of its own. */
  candidateOf(words: Uint32Array): Case {
    return caseOfCandidate(this.best, words, needsInputs(this.hit.failure, this.judge.examiner.spec));
  }

  /** Whether a case shows the hit's failure, under the full time limit and the debugger. */
  holdsFor(candidate: Case): Promise<boolean> {
    return this.shows(candidate, THOROUGH);
  }

  async showsQuickly(candidate: Case, { isGuarded = true } = {}): Promise<boolean> {
    if (isGuarded) return this.shows(candidate, this.quickly);
    return (await this.failureOn(candidate, this.configuration, this.quickly)) !== undefined;
  }

  private async findLastPassing(): Promise<void> {
    const { best, judge } = this;
    const tries = this.outcome === 'complete' ? PREFIX_TRIES : 0;
    for (let length = best.steps.length - 1; length > 0 && length >= best.steps.length - tries; length--) {
      const prefix = { ...best, steps: best.steps.slice(0, length) };
      const { kind } = await judge.examiner.examine(subjectOf(prefix), this.configuration, this.quickly);
      if (kind !== 'pass') continue;
      this.lastPassing = prefix;
      return;
    }
  }

  private get quickly(): Attempt {
    return { untraced: true, isHasty: true, timeMs: this.judge.examiner.pace.firstLimitMs };
  }

  /**
   * Answers how many calls a search may make. For a slow failure it also sets a deadline, as a compiler that is merely
   * slow on the smaller candidates makes the search fall back on the full time limit.
   */
  private allow(calls: number): number {
    const { kind, signature } = this.hit.failure;
    if (kind !== 'hang' && signature !== OVER_MEMORY) return calls;
    const share = Math.ceil(calls * SLOW_SHARE);
    this.deadline = performance.now() + share * OVERRUNNING_SHARE * this.judge.examiner.pace.firstLimitMs;
    return share;
  }

  /** A shorter pass list makes each call cheaper, and a shorter sequence may need still fewer passes. */
  private async shrinkWithin(
    calls: number,
    attempt: Attempt,
    onProgress: Limits<Replayable>['onProgress'],
  ): Promise<void> {
    const { signal, deadline } = this;
    this.callLimit = this.calls + calls;
    await this.shrinkConfiguration(attempt);
    do {
      const start = this.best;
      const isInteresting = (next: Replayable): Promise<boolean> => this.isInteresting(withSteps(start, next), attempt);
      const maxCalls = Math.max(0, this.callLimit - this.calls);
      const result = await shrink(start.seed, start.steps, isInteresting, { maxCalls, deadline, signal, onProgress });
      if (result.outcome !== 'not-interesting') this.best = withSteps(start, result);
      this.outcome = result.outcome;
    } while (this.outcome === 'complete' && (await this.shrinkConfiguration(attempt)));
  }

  /** Answers whether anything could be left out. */
  private async shrinkConfiguration(attempt: Attempt): Promise<boolean> {
    const { best, configuration: before } = this;
    const failures = new Map<string, Failure>();
    const stillFails = async (candidate: Configuration): Promise<boolean> => {
      if (this.signal.aborted || this.calls >= this.callLimit || performance.now() > this.deadline) return false;
      const failure = await this.call(best, candidate, attempt);
      if (!failure) return false;
      // The steps are what the finding is about, so the seed must go on passing.
      if (best.steps.length > 0 && (await this.call(withoutSteps(best), candidate, attempt))) return false;
      failures.set(hashOf(moduleOf(best)), failure);
      return true;
    };
    const after = (await this.judge.examiner.target.minimise?.(before, stillFails)) ?? before;
    if (after.join('\0') === before.join('\0')) return false;
    [this.configuration, this.failures] = [after, failures];
    return true;
  }

  private async isInteresting(candidate: Case, attempt: Attempt): Promise<boolean> {
    const { validate } = this.judge.examiner.standards;
    const words = moduleOf(candidate);
    if (candidate.steps.length === 0) return this.best.steps.length === 0;
    if (validate(words, candidate.seed.validation)) return false;
    if (!this.failures.has(hashOf(words)) && !(await this.shows(candidate, attempt))) return false;
    const vetting = vet(candidate, validate);
    return vetting.fault === undefined && (vetting.isVouchedFor || this.hit.failure.kind !== 'wrong-result');
  }

  private async shows(candidate: Case, attempt: Attempt): Promise<boolean> {
    const failure = await this.call(candidate, this.configuration, attempt);
    if (failure) this.failures.set(hashOf(moduleOf(candidate)), failure);
    return failure !== undefined;
  }

  private async call(candidate: Case, configuration: Configuration, attempt: Attempt): Promise<Failure | undefined> {
    const failure = await this.failureOn(candidate, configuration, attempt);
    return failure && (await this.guard?.(candidate, failure, configuration)) !== false ? failure : undefined;
  }

  /** The hit's failure, if the case shows it. One that comes now and then is given several tries. */
  private async failureOn(given: Case, configuration: Configuration, attempt: Attempt): Promise<Failure | undefined> {
    const { chatter, hit } = this;
    const { kind, signature, generic } = hit.failure;
    const subject = subjectOf(given);
    if (kind === 'wrong-result' && subject.references.length === 0) return undefined;
    const endingOnly = kind !== 'invalid-output' && kind !== 'wrong-result';
    const how = { ...attempt, chatter, endingOnly, isCandidate: true };
    // The check of a result must not miss what the search has seen.
    const tries = attempt === THOROUGH ? 2 * callsToSee(hit.rate) - 1 : Math.min(callsToSee(hit.rate), MAX_TRIES);
    for (let left = tries; left > 0; left--) {
      this.calls++;
      const outcome = await this.judge.examiner.examine(subject, configuration, how);
      if (!isFailure(outcome) || outcome.kind !== kind) continue;
      if (kind === 'wrong-result' && generic && outcome.generic) return outcome;
      // Without the debugger, a crash that was filed by its frames shows only its signal.
      const signal = attempt.untraced && /^SIG\w+(?=$| after: )/.exec(outcome.signature)?.[0];
      if (outcome.signature === signature || (signal && signature.startsWith(`${signal} in `))) return outcome;
    }
    return undefined;
  }
}
