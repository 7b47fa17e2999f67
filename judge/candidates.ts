import type { Case } from '../case/case.ts';
import { bareCaseOf, referenceOf } from '../case/reference.ts';
import { InputError } from '../files/input-error.ts';

/**
 * A reduced module as a case of its own, which must compute what the interpreter says that it does. It keeps the input
 * sets on which it is well defined, or gets its own where it has lost what they name.
 */
export function caseOfCandidate(from: Case, words: Uint32Array, needsInputs: boolean): Case {
  const seed = { ...from.seed, words, facts: [] };
  if (!needsInputs) return { seed, inputSets: [], steps: [] };
  try {
    return { seed, inputSets: from.inputSets.filter((inputSet) => referenceOf(seed, inputSet)), steps: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { seed, inputSets: bareCaseOf(seed).inputSets, steps: [] };
  }
}
