import type { Case } from '../case/case.ts';
import { withMoreInputSets } from '../case/more-inputs.ts';
import { bareCaseOf, type GivenSeed, pinnedSeedOf } from '../case/reference.ts';

/** The case that a campaign starts from, with all of its input sets. */
export function campaignCaseOf(seed: GivenSeed): Case {
  return withMoreInputSets(bareCaseOf(seed, { learn: true }), seed);
}

/** The seed with its first inputs fixed, and the facts that follow from them. */
export function pinInputs<S extends GivenSeed>(seed: S): S {
  return { ...seed, ...pinnedSeedOf(bareCaseOf(seed, { learn: true })) };
}
