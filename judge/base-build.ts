// Whether the build that a change started from has a failure too.
import { CannotStart } from '../process/run-program.ts';
import { callsToSee } from './confirmation.ts';
import type { Hit, Judge } from './judge.ts';
import { isFailure, looksLike, subjectOf } from './outcome.ts';

/** `other`: it fails in another way, or cannot be tried, and so says nothing. */
export type BaseOutcome = 'passes' | 'alike' | 'other';

const MAX_TRIES = 30;

export class BaseBuild {
  constructor(readonly judge: Judge) {}

  /** Why nothing can be compared with it, if that is so. */
  async outage(signal?: AbortSignal): Promise<string | undefined> {
    const cause = await this.judge.control.check(signal);
    return cause && `its baseline is out of order: ${cause}`;
  }

  /** Rejects with `CannotStart` if the base is out of order, as its failures would then excuse anything. */
  async outcomeOf({ case: given, configuration, failure, rate }: Hit, signal?: AbortSignal): Promise<BaseOutcome> {
    const { control, examiner } = this.judge;
    const checkOrder = async (): Promise<void> => {
      const cause = await this.outage(signal);
      if (cause) throw new CannotStart(cause);
    };
    if (await control.prepare(signal)) await checkOrder();
    const timeMs = failure.kind === 'hang' ? examiner.pace.firstLimitMs : undefined;
    const attempt = { signal, timeMs, untraced: true, chatter: control.chatter };
    let outcome: BaseOutcome = 'passes';
    for (let left = Math.min(2 * callsToSee(rate) - 1, MAX_TRIES); left > 0; left--) {
      const seen = await examiner.examine(subjectOf(given), configuration, attempt);
      if (seen.kind !== 'pass') outcome = 'other';
      if (!isFailure(seen) || control.isNoise(seen) || !looksLike(failure, seen)) continue;
      await checkOrder();
      return 'alike';
    }
    if (outcome === 'other') await checkOrder();
    return outcome;
  }
}
