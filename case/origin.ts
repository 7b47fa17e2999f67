// A sequence's record of the seed, the facts and the inputs that it was made for.
import { InputError } from '../files/input-error.ts';
import { factsToJson } from '../proto/json-codec.ts';
import type { Fact, SequenceOrigin } from '../proto/messages.generated.ts';
import { SEQUENCE_FORMAT_VERSION, type Sequence, type StepSequence } from '../proto/sequence.ts';
import type { Case, InputSet } from './case.ts';
import { hashOf, sha256Of } from './digest.ts';
import type { Seed } from './seed.ts';

const factDigests = new WeakMap<readonly Fact[], string>();

function digestOfFacts(facts: readonly Fact[]): string {
  const digest = factDigests.get(facts) ?? sha256Of(factsToJson(facts)).slice(0, 16);
  factDigests.set(facts, digest);
  return digest;
}

function digestOfInputs(inputSet: InputSet): string {
  return sha256Of(inputSet).slice(0, 16);
}

/** Whether the steps keep the seed's meaning only on its inputs. Every such sequence begins with a record of a run. */
export function isPinned({ entries }: Pick<Sequence, 'entries'>): boolean {
  return entries.some(({ kind }) => kind === 'record_unexecuted_block' || kind === 'record_observed_values');
}

/** The case's steps, with their record. */
export function sequenceOf({ seed, inputSets: [inputSet], steps: entries }: Case): StepSequence {
  const origin: SequenceOrigin = {
    formatVersion: SEQUENCE_FORMAT_VERSION,
    seedSha256: hashOf(seed.words),
    length: entries.length,
    factsSha256: digestOfFacts(seed.facts),
    inputsSha256: inputSet !== undefined && isPinned({ entries }) ? digestOfInputs(inputSet) : '',
  };
  return { entries, origin };
}

/** Throws if the sequence says that it is for another seed or other facts, or from a later version of the format. */
export function checkOrigin({ origin }: Sequence, { words, facts }: Seed, seedName: string): void {
  if (!origin) return;
  if (origin.formatVersion > SEQUENCE_FORMAT_VERSION) {
    throw new InputError(`written in format version ${origin.formatVersion}, which needs a newer spvmorph`);
  }
  if (origin.seedSha256 !== hashOf(words)) {
    const [wanted, given] = [origin.seedSha256, hashOf(words)].map((hash) => hash.slice(0, 12));
    throw new InputError(
      `wrong seed: it was made for a different shader (SHA-256 ${wanted}…) than ${seedName} (${given}…)`,
    );
  }
  if (origin.factsSha256 === '' || origin.factsSha256 === digestOfFacts(facts)) return;
  const cause =
    facts.length === 0
      ? `${seedName} has no .facts file beside it`
      : `the facts of ${seedName}, or inputs that override them, are not the same`;
  throw new InputError(`wrong facts: it was made with other facts about its seed, and ${cause}`);
}

/** What is left of `source`: it has a record only if that had one. */
export function derivedFrom(source: Sequence, left: Case): StepSequence {
  return source.origin ? sequenceOf(left) : { entries: left.steps };
}

/** The input sets on which a sequence keeps its seed's meaning: the seed's own, or else those stored beside it. */
export function inputsOfSequence(
  sequence: Sequence,
  own: readonly InputSet[],
  beside: readonly InputSet[] = [],
): readonly InputSet[] {
  const wanted = sequence.origin?.inputsSha256;
  if (!isPinned(sequence)) return own;
  const found = [...beside, ...own].find((inputSet) => !wanted || digestOfInputs(inputSet) === wanted);
  if (found !== undefined || !wanted) return found === undefined ? [] : [found];
  throw new InputError(
    "wrong inputs: its steps hold only on the inputs that it was made with; put its .inputs.json beside the shader, under the shader's name",
  );
}
