// The pass lists that spirv-opt is given.
import type { RandomSource } from '../transformations/engine/generation/chooser.ts';
import type { Configuration } from './target.ts';

/** Passes that keep a module's meaning, interface and precision, in any order. */
export const PASSES = `ccp cfg-cleanup code-sink combine-access-chains compact-ids convert-local-access-chains
  copy-propagate-arrays eliminate-dead-branches eliminate-dead-code-aggressive eliminate-dead-const
  eliminate-dead-functions eliminate-dead-inserts eliminate-dead-variables eliminate-local-single-block
  eliminate-local-single-store fix-func-call-param flatten-decorations fold-spec-const-op-composite if-conversion
  inline-entry-points-exhaustive local-redundancy-elimination loop-fission=4 loop-fusion=64 loop-invariant-code-motion
  loop-peeling loop-unroll loop-unroll-partial=2 loop-unswitch merge-blocks merge-return private-to-local
  reduce-load-size redundancy-elimination remove-duplicates remove-unused-interface-variables scalar-replacement
  simplify-instructions ssa-rewrite strength-reduction strip-debug unify-const vector-dce wrap-opkill`
  .split(/\s+/)
  .map((name) => `--${name}`);

/** Most passes have little to do until calls are inlined and variables are values, so half the lists start so. */
const OPENING = [
  '--wrap-opkill',
  '--eliminate-dead-branches',
  '--merge-return',
  '--inline-entry-points-exhaustive',
  '--ssa-rewrite',
];
const LONGEST_LIST = 24;
const EXHAUSTIVE_LISTS = 24;

/** Passes whose documentation asks for another to be run just before them. */
const PRECONDITIONS: Readonly<Record<string, string>> = { '--merge-return': '--eliminate-dead-branches' };

function lacksPrecondition(pass: string, at: number, passes: Configuration): boolean {
  return pass in PRECONDITIONS && passes[at - 1] !== PRECONDITIONS[pass];
}

export function meetsPreconditions(passes: Configuration): boolean {
  return !passes.some(lacksPrecondition);
}

function withPreconditions(passes: Configuration): Configuration {
  return passes.flatMap((pass, at) => (lacksPrecondition(pass, at, passes) ? [PRECONDITIONS[pass], pass] : pass));
}

export function randomPasses(random: RandomSource): Configuration {
  const opening = random.nextInt(0, 1) === 0 ? [] : OPENING.filter(() => random.nextInt(0, 4) > 0);
  const length = random.nextInt(1, LONGEST_LIST);
  return withPreconditions([...opening, ...Array.from({ length }, () => PASSES[random.nextInt(0, PASSES.length - 1)])]);
}

/** Each pass by itself, and many random lists. */
export function exhaustiveLists(random: RandomSource): Configuration[] {
  const lists = Array.from({ length: EXHAUSTIVE_LISTS }, () => randomPasses(random));
  return [...PASSES.map((pass) => withPreconditions([pass])), ...lists];
}
