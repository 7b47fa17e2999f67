import { createHash } from 'node:crypto';
import { InputError } from '../files/input-error.ts';
import { SEQUENCE_FORMAT_VERSION, type Sequence, type Step, type StepSequence } from '../proto/sequence.ts';

const hashes = new WeakMap<Uint32Array, string>();

/** The SHA-256 of a module, which must not change afterwards. */
export function hashOf(words: Uint32Array): string {
  let hash = hashes.get(words);
  if (hash === undefined) {
    hash = createHash('sha256').update(words).digest('hex');
    hashes.set(words, hash);
  }
  return hash;
}

/** The steps with a record of the seed that they are for. */
export function withOrigin(seed: Uint32Array, entries: readonly Step[]): StepSequence {
  return {
    entries,
    origin: {
      formatVersion: SEQUENCE_FORMAT_VERSION,
      seedSha256: hashOf(seed),
      length: entries.length,
      factsSha256: '',
      inputsSha256: '',
    },
  };
}

/** What is left of `source`: it has a record only if that had one. */
export function derivedFrom(source: Sequence, seed: Uint32Array, entries: readonly Step[]): StepSequence {
  return source.origin ? withOrigin(seed, entries) : { entries };
}

/** Throws if the sequence says that it is for another seed, or from a later version of the format. */
export function checkOrigin({ origin }: Sequence, seed: Uint32Array, seedName: string): void {
  if (!origin) return;
  if (origin.formatVersion > SEQUENCE_FORMAT_VERSION) {
    throw new InputError(`written in format version ${origin.formatVersion}, which needs a newer spvmorph`);
  }
  if (origin.seedSha256 === hashOf(seed)) return;
  const [wanted, given] = [origin.seedSha256, hashOf(seed)].map((hash) => hash.slice(0, 12));
  throw new InputError(
    `wrong seed: it was made for a different shader (SHA-256 ${wanted}…) than ${seedName} (${given}…)`,
  );
}
