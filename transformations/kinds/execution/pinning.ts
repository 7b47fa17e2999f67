import type { Seed } from '../../../case/seed.ts';
import { prepareOracle } from '../../../interpreter/oracle.ts';

/**
 * The seed with the inputs that its oracle chose, and the facts that follow from them. Its variants are equivalent to
 * it on those inputs alone. A seed that the interpreter cannot run is left as it is.
 */
export function pinInputs<S extends Seed>(seed: S): S {
  const oracle = prepareOracle(seed);
  return oracle.kind === 'ready' ? { ...seed, facts: oracle.facts, inputs: oracle.inputs } : seed;
}
