// Tells a failure that a module causes from one that strikes by chance, by calling the target on it and on the control.
import { randomFor } from '../fuzz/random.ts';
import type { Control } from './control.ts';
import { type Failure, isFailure, type Outcome } from './outcome.ts';

/** A failure that comes every time reaches this in 11 rounds. A night has many thousand failures to be wrong about. */
const CHANCE = 2e-6;
/** A hang costs its time limit in every round, so it gets 7. */
const CHANCE_OF_HANG = 1e-3;
/** A failure that does not come again in this many calls is too rare to shrink. */
const SECOND_SIGHTING = 30;
const MAX_ROUNDS = 250;

export interface Confirmed {
  /** The commonest form of it. */
  readonly failure: Failure;
  /** The share of calls that showed it. */
  readonly rate: number;
}

/** Fisher's exact test: how likely it is that chance alone gives the module so many of the failures. */
function chanceOf(onModule: number, onControl: number, rounds: number): number {
  const ways = (of: number, taken: number): number => (taken <= 0 ? 1 : (ways(of - 1, taken - 1) * of) / taken);
  const all = onModule + onControl;
  let sum = 0;
  for (let count = onModule; count <= Math.min(all, rounds); count++)
    sum += ways(rounds, count) * ways(rounds, all - count);
  return sum / ways(2 * rounds, all);
}

function commonestOf(failures: readonly Failure[]): Failure {
  const countOf = ({ signature }: Failure): number => failures.filter((other) => other.signature === signature).length;
  return failures.reduce((best, failure) => (countOf(failure) > countOf(best) ? failure : best));
}

/** Undefined if the module is not the cause. */
export async function confirm(
  first: Failure,
  onModule: () => Promise<Outcome>,
  onControl: () => Promise<Outcome>,
  control: Pick<Control, 'isNoise'>,
): Promise<Confirmed | undefined> {
  const shows = (outcome: Outcome): outcome is Failure =>
    isFailure(outcome) &&
    outcome.kind === first.kind &&
    (outcome.signature === first.signature || !control.isNoise(outcome));
  // What the control has shown too counts only if the module shows it every time.
  const isSuspect = control.isNoise(first);
  for (let left = isSuspect ? 1 : SECOND_SIGHTING; !shows(await onModule()); ) if (--left === 0) return undefined;

  // The order within a round is drawn, as a target may fail on every second call.
  const order = randomFor(0);
  const seen: Failure[] = [];
  for (let rounds = 1, controlFailures = 0; rounds <= MAX_ROUNDS; rounds++) {
    for (const isModule of order.nextBoolean() ? [true, false] : [false, true]) {
      const outcome = await (isModule ? onModule() : onControl());
      if (shows(outcome) && isModule) seen.push(outcome);
      else if (shows(outcome)) controlFailures++;
    }
    if (chanceOf(seen.length, controlFailures, rounds) < (first.kind === 'hang' ? CHANCE_OF_HANG : CHANCE))
      return { failure: commonestOf(seen), rate: seen.length / rounds };
    const isLikeControl = control.isNoise(first) && (seen.length < rounds - 1 || controlFailures > rounds / 2 + 2);
    if (isLikeControl || (controlFailures > 1 && seen.length <= 2 * controlFailures)) return undefined;
  }
  return undefined;
}

/** How many calls it takes to see, 19 times in 20, a failure that comes at this rate. */
export function callsToSee(rate: number): number {
  return rate >= 1 ? 1 : Math.ceil(Math.log(0.05) / Math.log(1 - rate));
}
