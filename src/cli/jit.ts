import { setFlagsFromString } from 'node:v8';

/**
 * Tunes V8 for a job of seconds that spreads over thousands of small functions. With its defaults, the optimising
 * compiler takes more CPU time than the job itself. A V8 that lacks one of these flags only prints a notice.
 */
export function tuneForShortJob(): void {
  if (Number.parseInt(process.versions.v8, 10) !== 11) return;
  for (const flag of (process.env.JIT ?? '--no-turbo-inlining --interrupt-budget=500000').split(' '))
    setFlagsFromString(flag);
}
