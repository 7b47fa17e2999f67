import { isDeepStrictEqual } from 'node:util';
import { furtherInputs } from '../interpreter/derivation/more-inputs.ts';
import type { Case, InputSet } from './case.ts';
import { isPinned } from './origin.ts';
import { type BareCase, type GivenSeed, inputSetOf, referencesOf, seedsGiven } from './reference.ts';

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

const furtherSets = new WeakMap<GivenSeed, Map<string, readonly InputSet[]>>();

/**
 * More input sets for a case that was made from a bare one. All of its facts hold on them, as its steps may lean on any.
 * There are none if its steps hold only on its own inputs, or if those were not chosen by us.
 */
export function furtherInputSetsOf({ seed, inputSets, steps }: Case): readonly InputSet[] {
  const [given, ...rivals] = inputSets.length === 1 ? seedsGiven(seed, inputSets[0]) : [];
  // Inputs files that lead to the same first set may still fix other things.
  const isClear = given && rivals.every(({ overrides }) => isDeepStrictEqual(overrides, given.overrides));
  if (!isClear || isPinned({ entries: steps })) return [];
  const [known, key] = [furtherSets.get(given) ?? new Map(), JSON.stringify(seed.facts)];
  furtherSets.set(given, known);
  if (!known.has(key))
    known.set(
      key,
      withMoreInputSets({ seed, inputSets, steps: [] }, { ...given, facts: seed.facts }).inputSets.slice(1),
    );
  return known.get(key);
}
