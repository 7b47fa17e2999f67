import { toStringMethod } from 'fast-check';
import { withOrigin } from '../case/origin.ts';
import { encodeSequence } from '../proto/binary-codec.ts';
import { describeSteps } from '../replay/describe.ts';
import type { Replayable } from '../replay/workbench.ts';
import { bytesOf } from '../spirv/binary.ts';

/** A shader that computes what its seed computes. */
export interface Variant {
  /** The content of a `.spv` file. */
  readonly binary: Uint8Array;
  /** The content of a `.transformations` file. Replaying it on the seed gives `binary`. */
  readonly transformations: Uint8Array;
  /** The kind of each entry, in order. */
  readonly kinds: readonly string[];
  /** The sequence as a person would read it. fast-check prints it for a counterexample. */
  toString(): string;
}

export function variantOf(seed: Uint32Array, { words, steps }: Replayable): Variant {
  const describe = (): string =>
    `variant of ${steps.length} ${steps.length === 1 ? 'step' : 'steps'}\n${describeSteps(steps)}`;
  const variant = {
    binary: bytesOf(words.slice()),
    kinds: steps.map(({ kind }) => kind),
    get transformations(): Uint8Array {
      return encodeSequence(withOrigin(seed, steps));
    },
  };
  return Object.defineProperties(variant, { toString: { value: describe }, [toStringMethod]: { value: describe } });
}
