// What `shrink` and `reduce` share: progress, keeping the best result on disk, Ctrl-C and the closing words.
import { join } from 'node:path';
import type { ModuleOutput, Written } from '../case/module-output.ts';
import { InputError } from '../files/input-error.ts';
import { withScratchFolder } from '../process/guardian.ts';
import { type Candidate, confirming, type SearchOptions, type SearchReport, type Test } from '../replay/search.ts';
import { EXIT_DONE, EXIT_INTERRUPTED } from './command.ts';
import { durationFlag, integerFlag, textFlag } from './flags.ts';
import { untilInterrupted } from './interruption.ts';
import { counted, inform, isLive, showLive, warn } from './messages.ts';
import { describeRefusal, UserTest } from './user-test.ts';

const LOG_INTERVAL_MS = 5000;
const ENDINGS = { complete: 'done', 'out-of-calls': 'stopped at the step limit', interrupted: 'interrupted' };

export const TEST_HELP = 'TEST gets the path of a candidate as its last argument, and exits 0 if that is interesting.';

export const minimisingFlags = {
  target: textFlag('A target as for `campaign`, whose failure is the test; for a finding, one in place of its own'),
  config: textFlag('Your config file, from which the target is taken by its name'),
  jobs: { ...integerFlag('jobs', 'How many runs of TEST at once; the result is the same', 1), alias: 'j' },
  'step-limit': integerFlag('step-limit', 'Stop after testing this many candidates'),
  timeout: durationFlag(
    'timeout',
    'Kill a test after this long and count it as not interesting (default: 10 times the first call)',
  ),
  retries: integerFlag('retries', 'For a flaky test: ask this many more times before believing a "no"'),
  'temp-prefix': textFlag('Name candidates PREFIX0000.spv and so on, in place of a temporary folder'),
} as const;

export interface MinimisingSettings {
  readonly jobs?: number | undefined;
  readonly stepLimit?: number | undefined;
  readonly timeout?: number | undefined;
  readonly retries?: number | undefined;
  readonly tempPrefix?: string | undefined;
}

export interface Minimisation<C extends Candidate> {
  /** The file being minimised, for messages. */
  readonly input: string;
  readonly output: ModuleOutput;
  /** What an earlier run left in the output, if that is smaller than the input. */
  readonly earlier: C | undefined;
  writtenOf(candidate: C): Written;
  sizeOf(candidate: C): number;
  /** What the size counts, such as `entry` and `entries`. */
  readonly unit: readonly [singular: string, plural?: string];
}

export interface Minimised<C> {
  readonly result: C & SearchReport;
  readonly status: number;
}

/** Shows progress, and keeps the best result on disk. */
export class Progress<C extends Candidate> {
  private startingSize: string | undefined;
  private printedAt = Number.NEGATIVE_INFINITY;
  /** An earlier result that still holds is not replaced by one that is larger and unfinished. */
  private sizeToBeat = Number.POSITIVE_INFINITY;

  constructor(private readonly job: Minimisation<C>) {}

  async keepEarlierIf(holds: (earlier: C) => Promise<boolean>): Promise<void> {
    const { earlier, sizeOf } = this.job;
    if (earlier && (await holds(earlier))) this.sizeToBeat = sizeOf(earlier);
  }

  show(best: C, improved: boolean, calls: number): void {
    const { output, writtenOf, sizeOf } = this.job;
    if (improved && output.isRewritable && sizeOf(best) < this.sizeToBeat) {
      output.write(writtenOf(best));
      this.sizeToBeat = Number.POSITIVE_INFINITY;
    }
    this.startingSize ??= this.spell(best);
    const line = `${this.spell(best)} after ${counted(calls, 'call')}`;
    if (isLive()) showLive(line);
    else if (performance.now() - this.printedAt > LOG_INTERVAL_MS) {
      this.printedAt = performance.now();
      inform(line);
    }
  }

  get hasStarted(): boolean {
    return this.startingSize !== undefined;
  }

  finish(result: C & SearchReport): Minimised<C> {
    const { output, writtenOf, sizeOf } = this.job;
    const { outcome, calls } = result;
    showLive('');
    const ending = ENDINGS[outcome as keyof typeof ENDINGS];
    const isKept = outcome !== 'complete' && sizeOf(result) >= this.sizeToBeat;
    if (this.hasStarted && !isKept) output.write(writtenOf(result));
    inform(
      this.hasStarted
        ? `${ending}: ${this.startingSize} down to ${this.spell(result)} in ${counted(calls, 'call')}`
        : ending,
    );
    if (isKept) inform(`${output.path}: the smaller result of an earlier run is kept`);
    return { result, status: outcome === 'interrupted' ? EXIT_INTERRUPTED : EXIT_DONE };
  }

  private spell(candidate: C): string {
    return counted(this.job.sizeOf(candidate), ...this.job.unit);
  }
}

/** Minimises for as long as the user's program says yes. The result is on disk. */
export function minimiseWithTest<C extends Candidate>(
  job: Minimisation<C>,
  command: readonly string[],
  search: (isInteresting: Test<C>, options: SearchOptions<C>) => Promise<C & SearchReport>,
  { jobs, stepLimit, timeout, retries, tempPrefix }: MinimisingSettings,
): Promise<Minimised<C>> {
  if (command.length === 0)
    throw new InputError('name the test after --, as in: -- ./is-interesting.sh; or give --target');
  const progress = new Progress(job);
  return untilInterrupted((interruption) =>
    withScratchFolder(async (folder) => {
      const test = new UserTest(command, tempPrefix ?? join(folder, 'candidate-'), timeout);
      await progress.keepEarlierIf((earlier) => test.run(earlier, interruption));
      const result = await search((candidate, signal) => test.run(candidate, signal), {
        jobs,
        retries,
        maxCalls: stepLimit,
        signal: interruption,
        confirm: confirming((candidate) => test.run(candidate, interruption), retries),
        onProgress: ({ best, improved }) => progress.show(best, improved, test.calls),
      }).finally(() => showLive(''));
      if (result.outcome === 'not-interesting') {
        const state = progress.hasStarted ? 'no longer interesting, so no result can be trusted' : 'not interesting';
        throw new InputError(`${job.input}: the input is ${state}: ${describeRefusal(test.lastResult)}`);
      }
      if (result.flaky)
        warn('the test is flaky: it gave both answers for one module, so the result may not be minimal');
      if (test.timeouts > 0) warn(`${counted(test.timeouts, 'call')} timed out and counted as not interesting`);
      return progress.finish({ ...result, calls: test.calls });
    }),
  );
}
