// The public library. What is exported here stays, so it is kept small.
import type { Arbitrary } from 'fast-check';
import { checkOrigin } from './case/origin.ts';
import { parseSequence } from './case/sequence-files.ts';
import { readDonors } from './corpus/donors.ts';
import { seedOf } from './corpus/shader-source.ts';
import { VariantArbitrary } from './fuzz/arbitrary.ts';
import { type Variant, variantOf } from './fuzz/variant.ts';
import { checkSelection } from './fuzz/variants/swarm.ts';
import { kindsNamed } from './proto/schema.ts';
import { replay } from './replay/replayer.ts';
import type { ValidationOptions } from './spirv/environment.ts';

export { InputError } from './files/input-error.ts';
export type { ValidationOptions, Variant };

/** The path of a `.spv` or `.spvasm` file, with `NAME.facts` beside it if there are facts; or a binary module. */
export type ShaderSource = string | URL | Uint8Array | Uint32Array;

export type VariantOptions = ValidationOptions & {
  /** How many entries to aim for. By default each variant draws its own length. */
  readonly length?: number;
  /** Only these kinds, as `spvmorph list` names them, and the steps that enable them. */
  readonly only?: readonly string[];
  /** Never these kinds. */
  readonly except?: readonly string[];
  /** Only what spirv-fuzz can replay. */
  readonly portable?: boolean;
  /** A folder, a module or a list file to take functions from. The built-in corpus by default. */
  readonly donors?: string;
};

/**
 * A fast-check arbitrary over shaders that compute what `shader` computes. A failing variant shrinks until no step
 * can be removed. Throws `InputError` if the shader or an option is bad.
 *
 * @example fc.assert(fc.property(variantsOf('blur.spv'), (variant) => myCompiler(variant.binary)));
 */
export function variantsOf(shader: ShaderSource, options: VariantOptions = {}): Arbitrary<Variant> {
  const { length, only, except, portable, donors, ...validation } = options;
  const selection = { only: only && kindsNamed(only), except: except && kindsNamed(except), portable };
  checkSelection(selection);
  return new VariantArbitrary(seedOf(shader, validation), {
    ...selection,
    length,
    donors: readDonors(donors, validation),
  });
}

/** Applies the content of a `.transformations` file, binary or JSON, skipping the entries that do not apply. */
export function replayVariant(
  shader: ShaderSource,
  transformations: Uint8Array,
  options: ValidationOptions = {},
): Variant {
  const seed = seedOf(shader, options);
  const sequence = parseSequence(transformations);
  checkOrigin(sequence, seed.words, 'this one');
  const { words, applied } = replay(seed, sequence.entries);
  return variantOf(seed.words, { words, steps: applied });
}
