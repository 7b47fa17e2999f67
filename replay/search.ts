import { setMaxListeners } from 'node:events';
import { hashOf } from '../case/origin.ts';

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
  /** How many more times to ask before a "no" is believed. The input is tested that many more times too. */
  readonly retries?: number | undefined;
  /** Stops the search, which then answers its best result so far. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each answer, the first time with the input. `improved` says that `best` is new. */
  readonly onProgress?: ((progress: { best: C; calls: number; improved: boolean }) => void) | undefined;
}

export interface SearchReport {
  /** Only after `complete` is the result minimal. After `not-interesting` it is the input. */
  readonly outcome: 'complete' | 'not-interesting' | 'out-of-calls' | 'interrupted';
  /** How many times the test ran. */
  readonly calls: number;
  /** Whether the test gave both answers for one candidate. Only `retries` can reveal that. */
  readonly flaky: boolean;
}

/** `signal` fires when the answer is no longer wanted. */
export type Test<C extends Candidate> = (candidate: C, signal: AbortSignal) => Promise<boolean>;

/** Asks the test about each distinct module once. */
class Judge<C extends Candidate> {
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

/** Checks that `input` is interesting, then follows `search` to its end. */
export async function runSearch<C extends Candidate>(
  input: C,
  search: Search<C>,
  test: Test<C>,
  { jobs = 1, maxCalls = Number.POSITIVE_INFINITY, retries = 0, signal, onProgress }: SearchOptions<C> = {},
): Promise<C & SearchReport> {
  const judge = new Judge(test, retries);
  const stop = (): Promise<void> => judge.close();
  const charged = new Set([hashOf(input.words)]);
  let best = input;

  const follow = async (): Promise<SearchReport['outcome']> => {
    if (signal?.aborted || !(await judge.ask(input, true))) return signal?.aborted ? 'interrupted' : 'not-interesting';
    onProgress?.({ best, calls: judge.calls, improved: true });
    let attempts = search()[Symbol.iterator]();
    let queue: Attempt<C>[] = [];
    while (!signal?.aborted) {
      // The first in the queue decides; the others are guesses, tested in case it proves boring.
      if (queue.length === 0) await judge.untilFewerThan(jobs);
      while (queue.length === 0 || (queue.length < jobs && judge.busy < jobs)) {
        const { done, value } = attempts.next();
        if (done) break;
        queue.push(value);
        if (charged.size <= maxCalls) void judge.ask(value.candidate);
      }
      const attempt = queue.shift();
      if (!attempt) return 'complete';
      if (charged.add(hashOf(attempt.candidate.words)).size > maxCalls + 1) return 'out-of-calls';
      const improved = await judge.ask(attempt.candidate);
      if (improved) {
        best = attempt.candidate;
        attempts = attempt.next()[Symbol.iterator]();
        queue = [];
      }
      onProgress?.({ best, calls: judge.calls, improved });
    }
    return 'interrupted';
  };

  signal?.addEventListener('abort', stop);
  try {
    const outcome = await follow();
    return { ...best, outcome, calls: judge.calls, flaky: judge.flaky };
  } finally {
    signal?.removeEventListener('abort', stop);
    await stop();
  }
}
