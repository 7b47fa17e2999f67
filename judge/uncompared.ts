// Why a case was tested for crashes only, in words that are the same for all cases of a kind.
import type { Case } from '../case/case.ts';
import { bareCaseOf } from '../case/reference.ts';
import type { Pass } from './outcome.ts';

export const NO_RESULTS = 'the target gives no results to compare';
export const NO_REFERENCE = 'the interpreter cannot run the seed';
export const NOTHING_STABLE = 'the seed writes no output that has one defined value';

export function uncompared(whyNot: string): Pass {
  return { kind: 'pass', compared: false, whyNot };
}

/** One of the interpreter's messages, without its ids and places. */
export function inWords(message: string): string {
  return message
    .replace(/ (?:in|for|of) (?:block|function|type) %\d+|%\d+ = /g, '')
    .replace(/ ?%\d+/g, '')
    .replace(/(?<![\w.])-?\d+(?:\.\d+)?\b/g, 'N');
}

/** The pass, with what the interpreter has against the seed if that is why nothing was compared. */
export function withSeedsReason(pass: Pass, { seed }: Case): Pass {
  if (pass.whyNot !== NO_REFERENCE) return pass;
  const { whyNotRun = 'it is not well defined on its inputs' } = bareCaseOf(seed);
  return { ...pass, whyNot: `${NO_REFERENCE}: ${inWords(whyNotRun)}` };
}
