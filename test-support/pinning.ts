import { bareCaseOf, type GivenSeed, pinnedSeedOf } from '../case/reference.ts';

/** The seed as a campaign draws variants of it: with its inputs fixed, and the facts that follow from them. */
export function pinInputs<S extends GivenSeed>(seed: S): S {
  return { ...seed, ...pinnedSeedOf(bareCaseOf(seed, { learn: true })) };
}
