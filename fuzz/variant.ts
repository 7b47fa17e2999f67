import { toStringMethod } from 'fast-check';
import type { Case } from '../case/case.ts';
import { sequenceOf } from '../case/origin.ts';
import { InputError } from '../files/input-error.ts';
import { encodeSequence } from '../proto/binary-codec.ts';
import { describeStepsOn } from '../replay/describe.ts';
import { moduleOf } from '../replay/variant-module.ts';
import { bytesOf } from '../spirv/binary.ts';
import { disassemble } from '../spirv/text/disassemble.ts';

/** The content of an `.inputs.json` file, parsed. */
export type ShaderInputs = Readonly<Record<string, unknown>>;

/** A shader that computes what its seed computes. */
export interface Variant {
  /** The content of a `.spv` file. */
  readonly binary: Uint8Array;
  /** The content of a `.transformations` file. Replaying it on the seed gives `binary`. */
  readonly transformations: Uint8Array;
  /** The kind of each entry, in order. */
  readonly kinds: readonly string[];
  /** The module that it was made from. */
  readonly seed: Uint8Array;
  /** The inputs on which the two are compared. Undefined if the interpreter cannot run the seed. */
  readonly inputs: ShaderInputs | undefined;
  /** The sequence, or a generated program's assembly, as a person would read it. fast-check prints it for a counterexample. */
  toString(): string;
}

const cases = new WeakMap<Variant, Case>();

/** The library's view of a case. */
export function variantOf(given: Case): Variant {
  const { seed, steps, inputSets } = given;
  const describe = (): string =>
    seed.source === 'generated' && steps.length === 0
      ? `program\n${disassemble(seed.words)}`
      : `variant of ${steps.length} ${steps.length === 1 ? 'step' : 'steps'}\n${describeStepsOn(seed, steps)}`;
  const variant = {
    binary: bytesOf(moduleOf(given).slice()),
    kinds: steps.map(({ kind }) => kind),
    get transformations(): Uint8Array {
      return encodeSequence(sequenceOf(given));
    },
    get seed(): Uint8Array {
      return bytesOf(seed.words.slice());
    },
    get inputs(): ShaderInputs | undefined {
      return inputSets.length > 0 ? JSON.parse(inputSets[0]) : undefined;
    },
  };
  cases.set(variant, given);
  return Object.defineProperties(variant, { toString: { value: describe }, [toStringMethod]: { value: describe } });
}

export function caseOf(variant: Variant): Case {
  const given = cases.get(variant);
  if (!given) throw new InputError('this is not a variant that spvmorph made');
  return given;
}
