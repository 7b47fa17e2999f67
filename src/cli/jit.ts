// Tunes V8 for work that spreads over thousands of small functions: with its defaults, the optimising compiler takes
// more CPU time than the work itself. The flags are those of Node 20's V8; later ones have a cheaper compiler tier.
import { setFlagsFromString } from 'node:v8';

function setFlags(...flags: readonly string[]): void {
  // A code cache is only good for the flags that it was made under.
  if (Number.parseInt(process.versions.v8, 10) !== 11 || process.env.SPVMORPH_FILL_CODE_CACHE) return;
  for (const flag of flags) setFlagsFromString(flag);
}

/** Call it once Node's own modules are loaded, as they too start from a code cache. */
export function optimiseLater(): void {
  setFlags('--interrupt-budget=400000');
}

/** Call it before any code is hot: V8 aborts if an inlining limit changes under a running compilation. */
export function tuneForManyVariants(): void {
  setFlags('--max-inlined-bytecode-size=60', '--max-inlined-bytecode-size-cumulative=100');
  // A variant dies young, with all that it holds.
  setFlags('--semi-space-growth-factor=16', '--no-allocation-site-pretenuring', '--no-parallel-scavenge');
}
