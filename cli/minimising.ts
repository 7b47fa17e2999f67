// What `shrink` and `reduce` share: the user's test, progress, Ctrl-C and the closing words.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../files/input-error.ts';
import { writeAtomically } from '../files/write.ts';
import { withScratchFolder } from '../process/guardian.ts';
import { type ProgramResult, runProgram } from '../process/run-program.ts';
import type { Candidate, SearchOptions, SearchReport, Test } from '../replay/search.ts';
import { EXIT_DONE, EXIT_INTERRUPTED } from './command.ts';
import { durationFlag, integerFlag, textFlag } from './flags.ts';
import { untilInterrupted } from './interruption.ts';
import { counted, inform, isLive, showLive, warn } from './messages.ts';

/** Without `--timeout`: the first call's limit, then a multiple of the time that it took. */
const FIRST_CALL_MS = 600_000;
const PATIENCE_FACTOR = 10;
const MIN_TIMEOUT_MS = 10_000;
const LOG_INTERVAL_MS = 5000;
const ENDINGS = { complete: 'done', 'out-of-calls': 'stopped at the step limit', interrupted: 'interrupted' };

export const TEST_HELP = 'TEST gets the path of a candidate as its last argument, and exits 0 if that is interesting.';

export const minimisingFlags = {
  jobs: { ...integerFlag('jobs', 'How many tests run at once; the result is the same', 1), alias: 'j' },
  'step-limit': integerFlag('step-limit', 'Stop after testing this many candidates'),
  timeout: durationFlag(
    'timeout',
    'Kill a test after this long and count it as not interesting (default: 10 times the first call)',
  ),
  retries: integerFlag('retries', 'For a flaky test: ask this many more times before believing a "no"'),
  'temp-prefix': textFlag('Name candidates PREFIX0000.spv and so on, in place of a temporary folder'),
} as const;

interface MinimisingSettings {
  readonly jobs?: number | undefined;
  readonly stepLimit?: number | undefined;
  readonly timeout?: number | undefined;
  readonly retries?: number | undefined;
  readonly tempPrefix?: string | undefined;
}

interface Minimisation<C extends Candidate> {
  /** The file being minimised, for messages. */
  readonly input: string;
  /** The test program and its arguments. */
  readonly test: readonly string[];
  search(isInteresting: Test<C>, options: SearchOptions<C>): Promise<C & SearchReport>;
  /** Writes the best result so far. */
  save(best: C): void;
  /** Such as `12 entries`. */
  sizeOf(candidate: C): string;
}

/** Runs the user's program on a candidate. */
class UserTest {
  calls = 0;
  timeouts = 0;
  lastResult: ProgramResult | undefined;

  constructor(
    private readonly command: readonly string[],
    private readonly prefix: string,
    private timeMs: number | undefined,
  ) {}

  async run({ words }: Candidate, signal: AbortSignal): Promise<boolean> {
    const path = `${this.prefix}${String(this.calls++).padStart(4, '0')}.spv`;
    const started = performance.now();
    writeAtomically(path, words);
    try {
      const result = await runProgram([...this.command, path], { timeMs: this.timeMs ?? FIRST_CALL_MS, signal });
      this.timeMs ??= Math.max(MIN_TIMEOUT_MS, PATIENCE_FACTOR * (performance.now() - started));
      this.lastResult = result;
      if (result.exceeded) this.timeouts++;
      return result.status === 0 && !result.exceeded;
    } catch (error) {
      if (signal.aborted) return false;
      throw error instanceof InputError ? new InputError(`the test cannot be started: ${error.message}`) : error;
    } finally {
      rmSync(path, { force: true });
    }
  }
}

function describeRefusal(result: ProgramResult | undefined): string {
  if (result?.exceeded) return 'the test timed out on it; see --timeout';
  const ending = result?.signal ? `died on ${result.signal}` : `exited with ${result?.status}`;
  const output = result?.output.trim().split('\n').slice(-5).join('\n');
  return `the test ${ending} on it, and 0 means interesting${output ? `\n${output}` : ''}`;
}

/** A live line on a terminal, and a plain one now and then in a log. */
function progressPrinter(): (line: string) => void {
  let printedAt = Number.NEGATIVE_INFINITY;
  return (line) => {
    if (isLive()) showLive(line);
    else if (line !== '' && performance.now() - printedAt > LOG_INTERVAL_MS) {
      printedAt = performance.now();
      inform(line);
    }
  };
}

/** Answers the result, which is on disk, and the exit status. */
export async function minimise<C extends Candidate>(
  job: Minimisation<C>,
  { jobs, stepLimit, timeout, retries, tempPrefix }: MinimisingSettings,
): Promise<{ result: C & SearchReport; calls: number; status: number }> {
  if (job.test.length === 0) throw new InputError('name the test after --, as in: -- ./is-interesting.sh');
  const print = progressPrinter();
  return untilInterrupted((interruption) =>
    withScratchFolder(async (folder) => {
      const test = new UserTest(job.test, tempPrefix ?? join(folder, 'candidate-'), timeout);
      let startingSize: string | undefined;
      const result = await job.search((candidate, signal) => test.run(candidate, signal), {
        jobs,
        retries,
        maxCalls: stepLimit,
        signal: interruption,
        onProgress({ best, improved }) {
          if (improved) job.save(best);
          startingSize ??= job.sizeOf(best);
          print(`${job.sizeOf(best)} after ${counted(test.calls, 'call')}`);
        },
      });
      print('');
      if (result.outcome === 'not-interesting') {
        throw new InputError(`${job.input}: the input is not interesting: ${describeRefusal(test.lastResult)}`);
      }
      if (result.flaky)
        warn('the test is flaky: it gave both answers for one module, so the result may not be minimal');
      if (test.timeouts > 0) warn(`${counted(test.timeouts, 'call')} timed out and counted as not interesting`);
      const ending = ENDINGS[result.outcome];
      inform(
        startingSize
          ? `${ending}: ${startingSize} down to ${job.sizeOf(result)} in ${counted(test.calls, 'call')}`
          : ending,
      );
      return { result, calls: test.calls, status: result.outcome === 'interrupted' ? EXIT_INTERRUPTED : EXIT_DONE };
    }),
  );
}
