import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  '--max-inlined-bytecode-size=60',
  '--max-inlined-bytecode-size-cumulative=100',
  '--interrupt-budget=400000',
  '--semi-space-growth-factor=16',
];

/**
 * Tunes V8 for a job that spreads over thousands of small functions. With its defaults, the optimising compiler takes
 * more CPU time than the job itself. The flags are those of Node 20's V8; later ones have a cheaper compiler tier.
 */
export function tuneJit(): void {
  if (Number.parseInt(process.versions.v8, 10) === 11) for (const flag of FLAGS) setFlagsFromString(flag);
}
