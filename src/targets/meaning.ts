// What the reference interpreter says about variants and about compilers' output.
import { interpret } from '../interpreter/execute.ts';
import { prepareOracle } from '../interpreter/oracle.ts';
import type { Comparison } from '../interpreter/verdict.ts';
import type { Step } from '../proto/sequence.ts';
import type { Seed } from '../transformations/context.ts';
import { findTransformation } from '../transformations/registry.ts';
import type { Failure, Files } from './target.ts';

/** `unknown`: the interpreter does not model the module, or gave up on it. */
export type Likeness = { readonly kind: 'same' | 'unknown' } | { readonly kind: 'differs'; readonly message: string };

function likenessOf(comparison: Comparison): Likeness {
  if (comparison.kind === 'same') return comparison;
  if (comparison.kind === 'differs') return { kind: 'differs', message: comparison.message };
  if (comparison.kind !== 'undefined-behaviour') return { kind: 'unknown' };
  const place = comparison.instruction ? ` (${comparison.instruction})` : '';
  return { kind: 'differs', message: `undefined behaviour: ${comparison.message}${place}` };
}

export function likenessToSeed(
  seed: Seed,
  variant: { readonly words: Uint32Array; readonly steps: readonly Step[] },
): Likeness {
  const oracle = prepareOracle(seed);
  if (oracle.kind !== 'ready') return { kind: 'unknown' };
  const isInexact = variant.steps.some(({ kind }) => findTransformation(kind)?.inexact);
  return likenessOf(oracle.compare(variant.words, isInexact ? 'inexact-variant' : 'variant'));
}

/** How a valid module that a compiler made of a variant computes something else than the seed, if it does. */
export function miscompilation(compiled: Uint32Array, seed: Seed): Failure | undefined {
  const oracle = prepareOracle(seed);
  if (oracle.kind !== 'ready') return undefined;
  const comparison = oracle.compare(compiled, 'compiled');
  const likeness = likenessOf(comparison);
  if (likeness.kind !== 'differs') return undefined;
  const files = (): Files => {
    const actual = interpret(compiled, oracle.inputs);
    if (actual.kind !== 'done' || comparison.kind !== 'differs') return { 'expected.txt': oracle.describe() };
    return { 'expected.txt': oracle.describe(), 'actual.txt': oracle.describe(actual.outputs) };
  };
  return {
    kind: 'wrong-result',
    signature: comparison.kind === 'differs' ? 'wrong result' : 'undefined result',
    generic: true,
    log: `On seed.inputs.json, the compiled module does not compute what its input does: ${likeness.message}\n`,
    files,
  };
}
