// How a case that was kept for its coverage gives rise to another.
import type { Case } from '../case/case.ts';
import type { Chooser } from '../transformations/engine/generation/chooser.ts';
import { leaned, type Yields } from './leanings.ts';
import { weightedKey } from './weighted.ts';

/** With `passes` the case stays and its pass list changes. With `donor` it lends its code to another seed. */
const CHANGES = { extension: 3, tail: 2, passes: 3, donor: 1 };
export type Change = keyof typeof CHANGES;

const MOST_NEW_STEPS = 64;
/** A line of descent must not grow for ever. */
const LONGEST = 500;

export function drawChange(
  choose: Chooser,
  { steps }: Case,
  { hasPasses, mayDonate }: { readonly hasPasses: boolean; readonly mayDonate: boolean },
  yields: Yields | undefined,
): Change {
  const weights = {
    ...CHANGES,
    ...(steps.length >= LONGEST && { extension: 0 }),
    ...(steps.length === 0 && { tail: 0 }),
    ...(!hasPasses && { passes: 0 }),
    ...(!mayDonate && { donor: 0 }),
  };
  return weightedKey(choose, leaned('change', weights, yields));
}

/** The steps that an offspring begins with, and how many to aim for in all. */
export function beginningOf(
  parent: Case,
  change: Exclude<Change, 'donor'>,
  choose: Chooser,
): { start: Case; length: number } {
  const steps = change === 'tail' ? parent.steps.slice(0, choose.below(parent.steps.length)) : parent.steps;
  const start: Case = { ...parent, seed: { ...parent.seed, source: 'kept' }, steps };
  // Short changes keep what the parent reached, and long ones reach further, so each scale is as likely as the next.
  const more = change === 'passes' ? 0 : Math.ceil(4 * (MOST_NEW_STEPS / 4) ** choose.fraction());
  return { start, length: steps.length + more };
}
