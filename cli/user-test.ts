// The user's own program, which says whether a candidate is interesting.
import { rmSync, writeFileSync } from 'node:fs';
import { InputError } from '../files/input-error.ts';
import { noteInput } from '../files/output-guard.ts';
import { fileError } from '../files/system-error.ts';
import { type ProgramResult, runProgram } from '../process/run-program.ts';
import { findTool } from '../process/tools.ts';
import type { Candidate } from '../replay/search.ts';

/** Without `--timeout`: the first call's limit, then a multiple of the time that it took. */
const FIRST_CALL_MS = 600_000;
const PATIENCE_FACTOR = 10;
const MIN_TIMEOUT_MS = 10_000;
/** What a shell or the loader exits with when a program cannot be run, or is not there. */
const CANNOT_RUN = [126, 127];

/** A command's program, and the files that its arguments name, are inputs too. */
export function noteCommand(words: readonly string[]): void {
  const pieces = words.flatMap((word) => [word, ...word.split(/[\s='"]+/)]);
  for (const path of [findTool(words[0] ?? '') ?? '', ...pieces]) noteInput(path);
}

export function describeRefusal(result: ProgramResult | undefined): string {
  if (result?.exceeded) return 'the test timed out on it; see --timeout';
  const ending = result?.signal ? `died on ${result.signal}` : `exited with ${result?.status}`;
  const output = result?.output.trim().split('\n').slice(-5).join('\n');
  return `the test ${ending} on it, and 0 means interesting${output ? `\n${output}` : ''}`;
}

export class UserTest {
  calls = 0;
  timeouts = 0;
  lastResult: ProgramResult | undefined;
  private number = 0;

  constructor(
    private readonly command: readonly string[],
    private readonly prefix: string,
    private timeMs: number | undefined,
  ) {}

  async run({ words }: Candidate, signal: AbortSignal): Promise<boolean> {
    const path = this.writeCandidate(words);
    const started = performance.now();
    this.calls++;
    try {
      const result = await runProgram([...this.command, path], { timeMs: this.timeMs ?? FIRST_CALL_MS, signal });
      this.timeMs ??= Math.max(MIN_TIMEOUT_MS, PATIENCE_FACTOR * (performance.now() - started));
      this.lastResult = result;
      if (result.exceeded) this.timeouts++;
      if (CANNOT_RUN.includes(result.status ?? 0))
        throw new InputError(`it exited with ${result.status}: ${result.output.trim().slice(-300)}`);
      return result.status === 0 && !result.exceeded;
    } catch (error) {
      if (signal.aborted) return false;
      const when = this.calls > 1 ? 'has stopped working' : 'cannot be started';
      throw error instanceof InputError ? new InputError(`the test ${when}: ${error.message}`) : error;
    } finally {
      rmSync(path, { force: true });
    }
  }

  /** Under the first name that nothing has. */
  private writeCandidate(words: Uint32Array): string {
    for (;;) {
      const path = `${this.prefix}${String(this.number++).padStart(4, '0')}.spv`;
      try {
        writeFileSync(path, words, { flag: 'wx' });
        return path;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw fileError(path, 'write', error);
      }
    }
  }
}
