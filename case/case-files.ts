// A case as the files of a folder, which `replay` and `run` read.
import type { Files } from '../files/write.ts';
import { encodeSequence } from '../proto/binary-codec.ts';
import { factsToJson, sequenceToJson } from '../proto/json-codec.ts';
import type { Case } from './case.ts';
import { sequenceOf } from './origin.ts';

/** `variant` is the module that its steps give. The inputs stand beside both modules, so `run` finds them for either. */
export function filesOfCase(given: Case, variant: Uint32Array): Files {
  const { seed, inputSets } = given;
  const sequence = sequenceOf(given);
  const inputs = inputSets.flatMap((text, at) =>
    ['seed', 'variant'].map((stem) => [`${stem}.inputs${at === 0 ? '' : `-${at + 1}`}.json`, text]),
  );
  return {
    'seed.spv': seed.words,
    'seed.facts': factsToJson(seed.facts),
    ...Object.fromEntries(inputs),
    'variant.spv': variant,
    'variant.transformations': encodeSequence(sequence),
    'variant.transformations_json': sequenceToJson(sequence),
  };
}
