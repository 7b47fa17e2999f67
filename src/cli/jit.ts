import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // With its defaults, the optimising compiler takes more CPU time than the job itself.
  '--max-inlined-bytecode-size=60',
  '--max-inlined-bytecode-size-cumulative=100',
  '--interrupt-budget=400000',
  // A variant dies young, with all that it holds.
  '--semi-space-growth-factor=16',
  '--no-allocation-site-pretenuring',
  '--no-parallel-scavenge',
];

/**
 * Tunes V8 for a job that spreads over thousands of small functions. The flags are those of Node 20's V8; later ones
 * have a cheaper compiler tier. Call it before any code is hot: V8 aborts if a limit changes under a running compilation.
 */
export function tuneJit(): void {
  if (Number.parseInt(process.versions.v8, 10) === 11) for (const flag of FLAGS) setFlagsFromString(flag);
}
