// What a seed must compute on a set of inputs, by the interpreter.
import { LRUCache } from 'lru-cache';
import { InputError } from '../files/input-error.ts';
import { type InputOverrides, overridesFromJson } from '../interpreter/inputs-json.ts';
import { type Oracle, prepareOracle } from '../interpreter/oracle.ts';
import type { Failure } from '../interpreter/verdict.ts';
import type { Case, InputSet, NamedSeed } from './case.ts';
import { hashOf } from './digest.ts';
import type { Seed } from './seed.ts';

/** A seed as a user keeps it: with what its inputs file fixes, if it has one. */
export interface GivenSeed extends Seed {
  readonly name: string;
  readonly overrides?: InputOverrides | undefined;
}

const references = new LRUCache<string, Map<InputSet, Oracle | Failure>>({ max: 256 });

function referencesFor(words: Uint32Array): Map<InputSet, Oracle | Failure> {
  const known = references.get(hashOf(words)) ?? new Map();
  references.set(hashOf(words), known);
  return known;
}

/** Undefined if the seed is not well defined on these inputs, or the interpreter does not model it. */
export function referenceOf({ words }: Pick<Seed, 'words'>, inputSet: InputSet): Oracle | undefined {
  const known = referencesFor(words);
  const answer = known.get(inputSet) ?? prepareOracle({ words, facts: [], overrides: overridesFromJson(inputSet) });
  known.set(inputSet, answer);
  return answer.kind === 'ready' ? answer : undefined;
}

/** One for each of the case's input sets that the interpreter can run. */
export function referencesOf({ seed, inputSets }: Case): Oracle[] {
  return inputSets.flatMap((inputSet) => referenceOf(seed, inputSet) ?? []);
}

export interface BareCase extends Case {
  /** Why it has no input set, if it has none. */
  readonly whyNotRun?: string;
}

/**
 * The case of a seed with no steps. Its inputs are chosen, and its facts made to agree with them. `learn` adds facts
 * about more uniforms, which then hold on those inputs alone. Throws an `InputError` if the inputs file does not fit.
 */
export function bareCaseOf(given: GivenSeed, { learn = false } = {}): BareCase {
  const { words, facts, validation, name } = given;
  const seed: NamedSeed = { words, facts, validation, name, source: 'corpus' };
  const oracle = prepareOracle(given);
  if (oracle.kind !== 'ready') return { seed, inputSets: [], steps: [], whyNotRun: oracle.message };
  const inputSet = oracle.inputsJson();
  referencesFor(words).set(inputSet, oracle);
  const agreed = learn ? oracle.facts : given.overrides ? oracle.facts.slice(0, facts.length) : facts;
  return { seed: { ...seed, facts: agreed }, inputSets: [inputSet], steps: [] };
}

/** For running a shader as a user keeps it. */
export function requireReference(given: GivenSeed & { readonly path: string }): Oracle {
  const oracle = prepareOracle(given);
  if (oracle.kind !== 'ready') throw new InputError(`${given.path}: cannot run it: ${oracle.message}`);
  return oracle;
}

/** The case's seed, for steps that need keep its meaning only on the case's inputs. */
export function pinnedSeedOf(given: Case): Seed {
  const references = referencesOf(given);
  // A fact from execution is learnt on one set of inputs, and need not hold on a second.
  return references.length === 1 ? { ...given.seed, inputs: references[0].inputs } : given.seed;
}
