import { isDeepStrictEqual } from 'node:util';
import { furtherInputs } from '../interpreter/derivation/more-inputs.ts';
import type { Case } from './case.ts';
import { type BareCase, type GivenSeed, inputSetOf, referencesOf } from './reference.ts';

/** One in this many uniforms that were learnt keeps its value, so that steps still have some to lean on. */
const KEPT_UNIFORMS = 3;

/**
 * The bare case of `given` with further input sets after its own. What the seed's files fix is the same in all of them.
 * Of the facts that were learnt, those stay that hold on every set, so any one set can be left alone with them.
 */
export function withMoreInputSets(bare: BareCase, given: GivenSeed): Case {
  const [first] = referencesOf(bare);
  if (!first) return bare;
  const { seed } = bare;
  const [stated, learnt] = [seed.facts.slice(0, given.facts.length), seed.facts.slice(given.facts.length)];
  const further = furtherInputs(first, {
    overrides: given.overrides ?? { version: 1 },
    facts: stated,
    wishes: learnt.filter((_, at) => (at + 1) % KEPT_UNIFORMS === 0),
  });
  const agreed = learnt.filter((fact) =>
    further.every(({ facts }) => facts.some((own) => isDeepStrictEqual(own, fact))),
  );
  return {
    seed: { ...seed, facts: [...stated, ...agreed] },
    inputSets: [...bare.inputSets, ...further.map(({ oracle }) => inputSetOf(seed, oracle))],
    steps: [],
  };
}
