// The judge's rules, for a compiler that the caller has run.
import type { Case } from '../case/case.ts';
import { furtherInputSetsOf } from '../case/more-inputs.ts';
import { referencesOf } from '../case/reference.ts';
import { messageOf } from '../files/input-error.ts';
import { wordsOf } from '../spirv/binary.ts';
import { findValidator, withOldestVulkan } from '../spirv/validator/validator.ts';
import { checkMeaning } from './meaning.ts';
import { isFailure, subjectOf } from './outcome.ts';
import { checkModuleOutput, checkStructure } from './output-check.ts';
import { vet } from './vetting.ts';

function assertOnItsInputs(given: Case, compiled: Uint8Array): boolean {
  const { seed } = given;
  const spirvVal = findValidator();
  const validation = spirvVal ? withOldestVulkan(spirvVal, seed.words, seed.validation) : seed.validation;
  const held = { ...given, seed: { ...seed, validation } };
  const validate = spirvVal ?? checkStructure;
  const outcome = checkModuleOutput(validate, compiled, { ...subjectOf(given), seed: held.seed });
  if (!isFailure(outcome)) return outcome.kind === 'pass' && outcome.compared;
  const vetting = vet(held, validate);
  if (vetting.fault !== undefined) throw new Error(`the compiler is not to blame, as ${vetting.fault}`);
  if (outcome.kind === 'wrong-result' && !vetting.isVouchedFor) return false;
  throw new Error(
    outcome.kind === 'wrong-result'
      ? outcome.log.trim()
      : `The compiled module is invalid: ${outcome.log.replace(/^\S+ /, '').trim()}`,
  );
}

/** Throws if the compiler is to blame for `compiled`, and otherwise answers whether results were compared. */
export function assertCompiledWell(given: Case, compiled: Uint8Array): boolean {
  let compared = assertOnItsInputs(given, compiled);
  for (const inputSet of furtherInputSetsOf(given)) {
    const other = { ...given, inputSets: [inputSet] };
    // It has been validated, which is dear, so only a failure is judged in full.
    const outcome = checkMeaning(wordsOf(compiled), referencesOf(other));
    try {
      compared =
        (isFailure(outcome) ? assertOnItsInputs(other, compiled) : outcome.kind === 'pass' && outcome.compared) ||
        compared;
    } catch (error) {
      throw new Error(`${messageOf(error)}\nThat is on other inputs than the variant's own:\n${inputSet.trimEnd()}`);
    }
  }
  return compared;
}
