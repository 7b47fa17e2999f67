import type { Argv } from 'yargs';

export const EXIT_DONE = 0;
export const EXIT_BUG_FOUND = 1;
export const EXIT_BAD_INPUT = 2;
export const EXIT_INTERRUPTED = 130;

/** A command's own check failed. It is shown without a stack trace and ends in `EXIT_BUG_FOUND`. */
export class FaultFound extends Error {}

/** What a file in `commands/` exports by default. */
export interface Command<Arguments = unknown> {
  /** Where `EXIT_BAD_INPUT` would be taken for a result. */
  readonly badInputStatus?: number;
  /** Declares the positionals and flags. */
  options(parser: Argv): Argv<Arguments>;
  /** Answers the exit status. `rest` holds the words after `--`. */
  run(parsed: Awaited<ReturnType<Argv<Arguments>['parseSync']>>, rest: readonly string[]): number | Promise<number>;
}

export function defineCommand<Arguments>(command: Command<Arguments>): Command<Arguments> {
  return command;
}
