// Our time is spread over thousands of warm functions, and V8's defaults spend nearly half of a batch on optimising them.
import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  '--interrupt-budget=500000',
  '--max-inlined-bytecode-size-cumulative=100',
  '--semi-space-growth-factor=16',
  '--no-parallel-scavenge',
  // A variant that outlives one collection would send the instructions of all later ones straight to the old generation.
  '--no-allocation-site-pretenuring',
];

/** For a process of our own that is about to make many variants. These flags are those of Node 20's V8, and go with it. */
export function tuneEngineForBatches(): void {
  if (process.versions.v8.startsWith('11.')) setFlagsFromString(FLAGS.join(' '));
}
