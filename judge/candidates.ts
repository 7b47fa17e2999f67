import type { Case } from '../case/case.ts';
import { inputSetOf, referenceOf, referencesOf } from '../case/reference.ts';
import { unlessBadInput } from '../files/input-error.ts';
import { executes, type TargetSpec } from '../targets/spec.ts';
import type { Symptom } from './outcome.ts';

/** How many times its origin's steps a candidate may take. A variant may itself take many times its seed's. */
const GROWTH = 3;
const VARIANT_GROWTH = 100;
const SPARE_STEPS = 3000;

/**
 * A reduced module as a case of its own, which must compute what the interpreter says that it does. It keeps the input
 * sets on which it is well defined, less the resources that it has lost.
 */
export function caseOfCandidate(from: Case, words: Uint32Array, keepsInputs: boolean, offered = from.inputSets): Case {
  const seed = { ...from.seed, words, facts: [] };
  // Reducing often leaves a loop with no end.
  const steps = keepsInputs ? Math.max(0, ...referencesOf(from).map((reference) => reference.steps)) : 0;
  const budget = SPARE_STEPS + (from.steps.length > 0 ? VARIANT_GROWTH : GROWTH) * steps;
  const inputSets = (keepsInputs ? offered : []).flatMap((inputSet) => {
    const reference = unlessBadInput(() => referenceOf(seed, inputSet, budget));
    return reference ? inputSetOf(seed, reference) : [];
  });
  return { seed, inputSets, steps: [] };
}

/** A driver or a runner may crash only when it runs a module, and may run only one that is well defined. */
export function needsInputs({ kind }: Symptom, spec: TargetSpec): boolean {
  return kind === 'wrong-result' || executes(spec);
}
