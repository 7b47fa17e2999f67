// What the reference interpreter says about variants and about compilers' output.

import type { Seed } from '../case/seed.ts';
import { InputError } from '../files/input-error.ts';
import { interpret } from '../interpreter/execute.ts';
import { type Oracle, prepareOracle } from '../interpreter/oracle.ts';
import type { Comparison, Subject } from '../interpreter/verdict.ts';
import type { Step } from '../proto/sequence.ts';
import type { Failure, Files } from '../targets/target.ts';
import { findTransformation } from '../transformations/registry.ts';
import { picturesOfDifference } from './pictures.ts';

/** `unknown`: the interpreter does not model the module, or gave up on it. */
export type Likeness = { readonly kind: 'same' | 'unknown' } | { readonly kind: 'differs'; readonly message: string };

/** spirv-val accepts a few modules that we cannot read. They are no evidence either way. */
function compare(oracle: Oracle, words: Uint32Array, subject: Subject): Comparison {
  try {
    return oracle.compare(words, subject);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: 'unsupported', message: error.message };
  }
}

function likenessOf(comparison: Comparison): Likeness {
  if (comparison.kind === 'same') return comparison;
  if (comparison.kind === 'differs') return { kind: 'differs', message: comparison.message };
  if (comparison.kind !== 'undefined-behaviour') return { kind: 'unknown' };
  return { kind: 'differs', message: `undefined behaviour: ${comparison.message}` };
}

export function likenessToSeed(
  seed: Seed,
  variant: { readonly words: Uint32Array; readonly steps: readonly Step[] },
): Likeness {
  const oracle = prepareOracle(seed);
  if (oracle.kind !== 'ready') return { kind: 'unknown' };
  const isInexact = variant.steps.some(({ kind }) => findTransformation(kind)?.inexact);
  return likenessOf(compare(oracle, variant.words, isInexact ? 'inexact-variant' : 'variant'));
}

/**
 * How a valid module that a compiler made of a variant computes something else than the seed, if it does.
 * `throughSource` is for one that passed through a language in which `?:` and `&&` are branches: a variant may select on
 * an undefined value that nothing uses, so a branch on one is then no evidence.
 */
export function miscompilation(compiled: Uint32Array, seed: Seed, { throughSource = false } = {}): Failure | undefined {
  const oracle = prepareOracle(seed);
  if (oracle.kind !== 'ready') return undefined;
  const comparison = compare(oracle, compiled, 'compiled');
  const likeness = likenessOf(comparison);
  if (likeness.kind !== 'differs') return undefined;
  const culprit = comparison.kind === 'undefined-behaviour' ? comparison.instruction : undefined;
  if (throughSource && culprit?.includes('OpBranchConditional')) return undefined;
  const files = (): Files => {
    const actual = interpret(compiled, oracle.inputs);
    if (actual.kind !== 'done' || comparison.kind !== 'differs') return { 'expected.txt': oracle.describe() };
    return {
      'expected.txt': oracle.describe(),
      'actual.txt': oracle.describe(actual.outputs),
      ...picturesOfDifference(oracle, comparison.output, actual.outputs),
    };
  };
  return {
    kind: 'wrong-result',
    signature: comparison.kind === 'differs' ? 'wrong result' : 'undefined result',
    generic: true,
    log: `On seed.inputs.json, the compiled module does not compute what its input does: ${likeness.message}\n`,
    files,
  };
}
