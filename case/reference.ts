// What a seed must compute on a set of inputs, by the interpreter.
import { LRUCache } from 'lru-cache';
import { InputError, messageOf } from '../files/input-error.ts';
import { type CompiledShader, compile } from '../interpreter/execute.ts';
import { type InputOverrides, overridesFromJson } from '../interpreter/inputs-json.ts';
import { type Oracle, oracleOn, prepareOracle } from '../interpreter/oracle.ts';
import type { Case, InputSet, NamedSeed } from './case.ts';
import { hashOf } from './digest.ts';
import type { Seed } from './seed.ts';

/** A seed as a user keeps it: with what its inputs file fixes, if it has one. */
export interface GivenSeed extends Seed {
  readonly name: string;
  readonly overrides?: InputOverrides | undefined;
}

/** What is known of one module. */
interface Known {
  shader?: CompiledShader;
  readonly references: Map<InputSet, Oracle | undefined>;
  /** By the facts and overrides that the inputs were chosen for. */
  readonly choices: Map<string, Choice>;
}

type Choice =
  { readonly oracle: Oracle; readonly inputSet: InputSet; readonly given: GivenSeed } | { readonly whyNotRun: string };

/** A seed keeps what is known of it for as long as it is held. The last few are also found by their content. */
const held = new WeakMap<Uint32Array, Known>();
const recent = new LRUCache<string, Known>({ max: 8 });
/** The reducer tries thousands of modules on the same inputs. */
const parsedInputSets = new LRUCache<InputSet, InputOverrides>({
  max: 16,
  memoMethod: (text) => overridesFromJson(text),
});

function knownOf(words: Uint32Array): Known {
  let known = held.get(words);
  if (!known) {
    known = recent.get(hashOf(words)) ?? { references: new Map(), choices: new Map() };
    held.set(words, known);
    recent.set(hashOf(words), known);
  }
  return known;
}

/**
 * The reference on exactly these inputs, less any that the module does not declare. Undefined if it is not well defined
 * on them, or the interpreter does not model it. Throws an `InputError` if they do not fit what it does declare.
 */
export function referenceOf({ words }: Pick<Seed, 'words'>, inputSet: InputSet, budget?: number): Oracle | undefined {
  const known = knownOf(words);
  if (!known.references.has(inputSet)) {
    known.shader ??= compile(words);
    const answer = oracleOn(known.shader, parsedInputSets.memo(inputSet), budget);
    known.references.set(inputSet, answer.kind === 'ready' ? answer : undefined);
  }
  return known.references.get(inputSet);
}

/** The text of a reference's own inputs, under which `referenceOf` then finds it. */
export function inputSetOf({ words }: Pick<Seed, 'words'>, reference: Oracle): InputSet {
  const inputSet = reference.inputsJson();
  knownOf(words).references.set(inputSet, reference);
  return inputSet;
}

function chooseFor(given: GivenSeed): Choice {
  try {
    const oracle = prepareOracle(given);
    return oracle.kind === 'ready'
      ? { oracle, inputSet: inputSetOf(given, oracle), given }
      : { whyNotRun: oracle.message };
  } catch (error) {
    if (error instanceof InputError && given.overrides) throw error;
    // Steps can be made and replayed for a module that nobody has validated, and which the interpreter trips over.
    return { whyNotRun: `the interpreter cannot make sense of it: ${messageOf(error)}` };
  }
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
  const { choices } = knownOf(words);
  const key = JSON.stringify([facts, given.overrides]);
  const choice = choices.get(key) ?? chooseFor(given);
  choices.set(key, choice);
  if ('whyNotRun' in choice) return { seed, inputSets: [], steps: [], ...choice };
  const { oracle, inputSet } = choice;
  const agreed = learn ? oracle.facts : given.overrides ? oracle.facts.slice(0, facts.length) : facts;
  return { seed: { ...seed, facts: agreed }, inputSets: [inputSet], steps: [] };
}

/** The seeds for which `bareCaseOf` has chosen this input set. */
export function seedsGiven({ words }: Pick<Seed, 'words'>, inputSet: InputSet): GivenSeed[] {
  return [...knownOf(words).choices.values()].flatMap((one) =>
    'given' in one && one.inputSet === inputSet ? one.given : [],
  );
}

/** For running a shader as a user keeps it. */
export function requireReference(given: GivenSeed & { readonly path: string }): Oracle {
  const oracle = prepareOracle(given);
  if (oracle.kind !== 'ready') throw new InputError(`${given.path}: cannot run it: ${oracle.message}`);
  return oracle;
}

/** The case's seed, for steps that need keep its meaning only on the case's inputs. */
export function pinnedSeedOf(given: Case): Seed {
  const inputs = referencesOf(given).map((reference) => reference.inputs);
  return inputs.length > 0 ? { ...given.seed, inputs } : given.seed;
}
