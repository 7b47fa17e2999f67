import { setMaxListeners } from 'node:events';
import { hashOf } from '../case/digest.ts';

export interface Candidate {
  readonly words: Uint32Array;
}

/** One thing to try, and how to go on if it is interesting. */
export interface Attempt<C extends Candidate> {
  readonly candidate: C;
  readonly next: Search<C>;
}

/**
 * A minimiser's plan: what to try, in order, for as long as each attempt proves boring. It never sees an answer,
 * so several attempts can be tested at once, and fast-check can drive it as well as `runSearch` can.
 */
export type Search<C extends Candidate> = () => Iterable<Attempt<C>>;

export interface SearchOptions<C extends Candidate> {
  /** How many tests run at once. The result does not depend on it. */
  readonly jobs?: number | undefined;
  /** The most candidates to test after the input. Guesses that `jobs` wastes do not count. */
  readonly maxCalls?: number | undefined;
  /** On the clock of `performance.now()`. Once it has passed, the search ends as if it had no calls left. */
  readonly deadline?: number | undefined;
  /** How many more times to ask before a "no" is believed. The input is tested that many more times too. */
  readonly retries?: number | undefined;
  /** Stops the search, which then answers its best result so far. */
  readonly signal?: AbortSignal | undefined;
  /**
   * Checks a result, past the memory of earlier answers. If it fails, the search falls back to the last result that
   * holds, and goes on from there. If not even the input holds, the outcome is `not-interesting`.
   */
  readonly confirm?: ((result: C) => Promise<boolean>) | undefined;
  /** Called after each answer, the first time with the input. `improved` says that `best` is new. */
  readonly onProgress?: ((progress: { best: C; calls: number; improved: boolean }) => void) | undefined;
}

export interface SearchReport {
  /** Only after `complete` is the result minimal. After `not-interesting` it is the input. */
  readonly outcome: 'complete' | 'not-interesting' | 'out-of-calls' | 'interrupted';
  /** How many times the test ran. */
  readonly calls: number;
  /** Whether the test gave both answers for one candidate. Only `retries` and `confirm` can reveal that. */
  readonly flaky: boolean;
}

/** `signal` fires when the answer is no longer wanted. */
export type Test<C extends Candidate> = (candidate: C, signal: AbortSignal) => Promise<boolean>;

/** A result must pass a test this many more times, and twice as many once the test has been wrong. */
const CONFIRMATIONS = 3;

/** A `confirm` for a test that may wrongly say yes now and then. `retries` is for one that may wrongly say no. */
export function confirming<C extends Candidate>(
  test: (candidate: C) => Promise<boolean>,
  retries = 0,
): (result: C) => Promise<boolean> {
  let needed = CONFIRMATIONS;
  return async (result) => {
    // A test that is known to miss gets one chance for each retry, and as many again for bad luck.
    for (let passes = 0, misses = 0; passes < needed; ) {
      if (await test(result)) [passes, misses] = [passes + 1, 0];
      else if (++misses > 2 * retries) {
        needed = 2 * CONFIRMATIONS;
        return false;
      }
    }
    return true;
  };
}

/** Asks the test about each distinct module once. */
class Answers<C extends Candidate> {
  calls = 0;
  flaky = false;
  private readonly answers = new Map<string, Promise<boolean>>();
  private readonly running = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(
    private readonly test: Test<C>,
    private readonly retries: number,
  ) {
    // Each running test may listen, and Node would warn of more than ten.
    setMaxListeners(0, this.closing.signal);
  }

  get busy(): number {
    return this.running.size;
  }

  ask(candidate: C, thoroughly = false): Promise<boolean> {
    const key = hashOf(candidate.words);
    let answer = this.answers.get(key);
    if (!answer) {
      answer = this.askAnew(candidate, thoroughly);
      this.answers.set(key, answer);
      const settled: Promise<unknown> = answer.catch(() => undefined).finally(() => this.running.delete(settled));
      this.running.add(settled);
    }
    return answer;
  }

  /** Takes back a "yes". */
  retract(candidate: C): void {
    this.answers.set(hashOf(candidate.words), Promise.resolve(false));
    this.flaky = true;
  }

  async untilFewerThan(jobs: number): Promise<void> {
    while (this.running.size >= jobs) await Promise.race(this.running);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.untilFewerThan(1);
  }

  private async askAnew(candidate: C, thoroughly: boolean): Promise<boolean> {
    const { signal } = this.closing;
    const heard = new Set<boolean>();
    for (let tries = 0; tries <= this.retries && !signal.aborted && (thoroughly || !heard.has(true)); tries++) {
      this.calls++;
      const answer = await this.test(candidate, signal);
      if (!signal.aborted) heard.add(answer);
    }
    this.flaky ||= heard.size > 1;
    return heard.has(true);
  }
}

/** Checks that `input` is interesting, then follows its search to the end. */
export async function runSearch<C extends Candidate>(
  input: C,
  searchFrom: (start: C) => Search<C>,
  test: Test<C>,
  { jobs = 1, retries = 0, signal, confirm, onProgress, ...limits }: SearchOptions<C> = {},
): Promise<C & SearchReport> {
  const { maxCalls = Number.POSITIVE_INFINITY, deadline = Number.POSITIVE_INFINITY } = limits;
  const answers = new Answers(test, retries);
  const stop = (): Promise<void> => answers.close();
  const charged = new Set([hashOf(input.words)]);
  /** Each result so far. */
  const trail = [input];
  const best = (): C => trail[trail.length - 1];
  const report = (improved: boolean): void => onProgress?.({ best: best(), calls: answers.calls, improved });

  const holds = async (candidate: C): Promise<boolean> => {
    if (!confirm || (await confirm(candidate))) return true;
    if (!signal?.aborted) answers.retract(candidate);
    return false;
  };

  const follow = async (isWary: boolean): Promise<SearchReport['outcome']> => {
    let attempts = searchFrom(best())()[Symbol.iterator]();
    let queue: Attempt<C>[] = [];
    while (!signal?.aborted) {
      if (performance.now() > deadline) return 'out-of-calls';
      // The first in the queue decides; the others are guesses, tested in case it proves boring.
      if (queue.length === 0) await answers.untilFewerThan(jobs);
      while (queue.length === 0 || (queue.length < jobs && answers.busy < jobs)) {
        const { done, value } = attempts.next();
        if (done) break;
        queue.push(value);
        if (charged.size <= maxCalls) void answers.ask(value.candidate);
      }
      const attempt = queue.shift();
      if (!attempt) return 'complete';
      if (charged.add(hashOf(attempt.candidate.words)).size > maxCalls + 1) return 'out-of-calls';
      const improved = (await answers.ask(attempt.candidate)) && (!isWary || (await holds(attempt.candidate)));
      if (improved) {
        trail.push(attempt.candidate);
        attempts = attempt.next()[Symbol.iterator]();
        queue = [];
      }
      report(improved);
    }
    return 'interrupted';
  };

  const followToConfirmedEnd = async (): Promise<SearchReport['outcome']> => {
    if (signal?.aborted || !(await answers.ask(input, true)))
      return signal?.aborted ? 'interrupted' : 'not-interesting';
    report(true);
    // Once a "yes" has proved false, each later one is confirmed before it is built on.
    for (let isWary = false; ; isWary = true) {
      const outcome = await follow(isWary);
      const isHeld = signal?.aborted || (await holds(best()));
      if (signal?.aborted) return 'interrupted';
      if (isHeld) return outcome;
      // A test that has stopped working must not undo the results so far, so the input is asked about first.
      if (trail.length === 1 || !(await holds(input))) return signal?.aborted ? 'interrupted' : 'not-interesting';
      do {
        trail.pop();
        report(true);
      } while (trail.length > 1 && !signal?.aborted && !(await holds(best())));
      if (outcome !== 'complete') return outcome;
    }
  };

  signal?.addEventListener('abort', stop);
  try {
    const outcome = await followToConfirmedEnd();
    return { ...best(), outcome, calls: answers.calls, flaky: answers.flaky };
  } finally {
    signal?.removeEventListener('abort', stop);
    await stop();
  }
}
