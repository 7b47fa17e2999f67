// The answers of the interpreter and the oracle.

/** Why a run gave no outputs. `message` is a whole phrase for people. */
export type Stop =
  | {
      readonly kind: 'undefined-behaviour';
      readonly message: string;
      /** Such as `%12 = OpSDiv in block %5`; missing where an output is left undefined. */
      readonly instruction?: string;
    }
  | { readonly kind: 'unsupported'; readonly message: string }
  | { readonly kind: 'over-budget'; readonly message: string };

export interface Difference {
  readonly kind: 'differs';
  readonly message: string;
  /** The key in `Outputs`. */
  readonly output: string;
  /** The first place that differs, such as `location 0, pixel (1, 2), component 3`. */
  readonly where: string;
  readonly expected: string;
  readonly actual: string;
  /** How many numbers differ in all. */
  readonly count: number;
}

export type Comparison = { readonly kind: 'same' } | Difference | Stop;

/**
 * Where a module that is compared with the seed comes from:
 * - `variant`: ours, made of exact steps. Stable floats must be equal.
 * - `inexact-variant`: ours, with a step that may round differently.
 * - `compiled`: a compiler's work, which may also speculate a division, a vector index or a load.
 * - `translated`: the same, by way of a source language, in which a negative remainder need not be defined.
 */
export type Provenance = 'variant' | 'inexact-variant' | 'compiled' | 'translated';
