// The cases that `check` judges. Anyone may have made them, so their steps are not taken on trust.
import type { Case } from '../case/case.ts';
import { furtherInputSetsOf } from '../case/more-inputs.ts';
import { bareCaseOf } from '../case/reference.ts';
import { InputError } from '../files/input-error.ts';
import { vet } from '../judge/vetting.ts';
import type { Sequence } from '../proto/sequence.ts';
import { replay } from '../replay/replayer.ts';
import { withSteps } from '../replay/variant-module.ts';
import { type Validate, withOldestVulkan } from '../spirv/validator/validator.ts';

export interface GivenCase {
  readonly case: Case;
  readonly notes: readonly string[];
}

function widened(given: Case): Case {
  return { ...given, inputSets: [...given.inputSets, ...furtherInputSetsOf(given)] };
}

/**
 * A variant that has lost its seed's meaning is still a module that a compiler must take, so it is judged as a seed of its own.
 * Throws an `InputError` for one that is not valid.
 */
export function givenCaseOf(start: Case, entries: Sequence['entries'], validate: Validate): GivenCase {
  const { name, validation: asked } = start.seed;
  const seed = { ...start.seed, validation: withOldestVulkan(validate, start.seed.words, asked) };
  if (entries.length === 0) return { case: widened({ ...start, seed }), notes: [] };
  const { words, applied, skipped, hazards } = replay(seed, entries);
  if (applied.length === 0) throw new InputError('none of its entries applies to the shader');
  const notes = skipped.length > 0 ? [`${name}: ${skipped.length} of ${entries.length} entries do not apply`] : [];
  const given = withSteps({ ...start, seed }, { words, steps: applied });
  const { fault } = vet(given, validate);
  if (fault === undefined) return { case: widened(given), notes };

  const faultAfter = (count: number): string | undefined =>
    vet({ ...given, steps: replay(seed, entries.slice(0, count)).applied }, validate).fault;
  const culprit = hazards.find(({ index }) => faultAfter(index + 1) !== undefined);
  const step = culprit
    ? `the hazardous step ${culprit.index} (${entries[culprit.index].kind}: ${culprit.reason})`
    : 'a step';
  const complaint = validate(words, asked);
  if (complaint) throw new InputError(`${step} made the module invalid, so no compiler is blamed: ${complaint}`);
  const own = bareCaseOf({ name, words, facts: [], validation: withOldestVulkan(validate, words, asked) });
  const effect = fault.startsWith('the variant is invalid') ? "broke Vulkan's rules" : 'changed the meaning';
  const note = `${name}: ${step} ${effect}, and no compiler is blamed for that; the variant is judged by itself (${fault.split('\n')[0]})`;
  return { case: own, notes: [...notes, note] };
}
