import { InputError } from '../../files/input-error.ts';
import { checkModule } from '../../spirv/checker/check.ts';
import type { ValidationOptions } from '../../spirv/environment.ts';
import { PLACEMENT_RULES } from '../../spirv/placement.ts';
import { readModule } from '../../spirv/read-module.ts';
import { describeRejection } from '../../spirv/validator/rejection.ts';
import { findValidator, type Validate, withOldestVulkan } from '../../spirv/validator/validator.ts';
import { runSearch, type SearchOptions, type SearchReport } from '../search.ts';
import { passesFor } from './passes.ts';
import { Schedule } from './schedule.ts';
import { settingsIn } from './settings.ts';
import { measure, type Reduced } from './size.ts';

export interface ReduceOptions extends SearchOptions<Reduced> {
  /**
   * spirv-val's complaint about a module, if it has one. Without it the structural checker alone vets candidates,
   * and capabilities, decorations, execution modes and optional operands are left as they are.
   */
  readonly validate?: Validate | undefined;
  /** The rules that the module meets and each candidate must meet. */
  readonly validation?: ValidationOptions | undefined;
}

/** spirv-val can crash on damaged debug information, so for such a module `validate` had better start a process. */
function mayCrashValidator(words: Uint32Array): boolean {
  const module = readModule(words);
  return module.imports.toArray().some(({ id }) => module.extendedSetName(id).includes('DebugInfo'));
}

/** Candidates meet the rules of the oldest Vulkan version that accepts the module, as far as spirv-val is there to say. */
export function rulesForReducing(
  words: Uint32Array,
  given: ValidationOptions,
): { validate: Validate | undefined; validation: ValidationOptions } {
  const validate = findValidator({ inProcess: !mayCrashValidator(words) });
  return { validate, validation: validate ? withOldestVulkan(validate, words, given) : given };
}

/**
 * Deletes from a valid module whatever `isInteresting` can do without. Unlike shrinking this changes what the
 * module computes. The test sees only valid modules, each of them once.
 */
export async function reduce(
  words: Uint32Array,
  isInteresting: (words: Uint32Array, signal: AbortSignal) => Promise<boolean>,
  { validate, validation = {}, ...options }: ReduceOptions = {},
): Promise<Reduced & SearchReport> {
  const module = readModule(words);
  const ownComplaint = checkModule(module, validation);
  const complaint = validate ? validate(words, validation) : ownComplaint;
  if (complaint)
    throw new InputError(validate ? describeRejection(module, validation, complaint) : `invalid module: ${complaint}`);
  if (module.hasUnknownOpcodes)
    throw new InputError('the module has unknown instructions, which may need any part of it');

  const settings = settingsIn(module);
  const placementRules = PLACEMENT_RULES.filter((rule) => rule.concerns(module) && rule.holds(module));
  // The checker goes first: it is quicker, and spirv-val can crash on a malformed module.
  const isValid = (candidateWords: Uint32Array): boolean => {
    const candidate = readModule(candidateWords);
    return (
      (ownComplaint !== undefined || !checkModule(candidate, validation)) &&
      placementRules.every((rule) => rule.holds(candidate)) &&
      (settings.size === 0 || [...settingsIn(candidate)].every((each) => settings.has(each))) &&
      !validate?.(candidateWords, validation)
    );
  };
  const passes = passesFor(validate !== undefined);
  return runSearch(
    measure(words),
    (start) => () => new Schedule(readModule(start.words), start, passes, isValid).attempts(),
    (candidate, signal) => isInteresting(candidate.words, signal),
    options,
  );
}
