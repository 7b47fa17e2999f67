import type { Inputs } from '../interpreter/inputs.ts';
import type { Fact } from '../proto/messages.generated.ts';
import type { ValidationOptions } from '../spirv/environment.ts';

/** What a sequence is applied to. */
export interface Seed {
  /** The module, in this machine's byte order. */
  readonly words: Uint32Array;
  readonly facts: readonly Fact[];
  /** The rules that the seed meets and its variants must meet. */
  readonly validation: ValidationOptions;
  /** Set where variants will only ever be run on these input sets, one or more, so that steps may use facts from execution. */
  readonly inputs?: readonly Inputs[] | undefined;
}
