// Whether a case is fit to blame anyone with.
import type { Case } from '../case/case.ts';
import { moduleOf } from '../replay/variant-module.ts';
import type { Validate } from '../spirv/validator/validator.ts';
import { likenessToSeed } from './meaning.ts';

export type Vetting =
  | { readonly fault: string }
  /** `isVouchedFor`: the interpreter ran the variant and got the seed's outputs. */
  | { readonly fault?: undefined; readonly isVouchedFor: boolean };

export function invalidityOf(given: Case, validate: Validate): string | undefined {
  const complaint = validate(moduleOf(given), given.seed.validation);
  return complaint && `the variant is invalid: ${complaint}`;
}

export function vet(given: Case, validate: Validate): Vetting {
  const fault = invalidityOf(given, validate);
  if (fault) return { fault };
  const likeness = likenessToSeed(given);
  if (likeness.kind === 'differs') return { fault: `the variant differs from its seed: ${likeness.message}` };
  return { isVouchedFor: likeness.kind === 'same' };
}
