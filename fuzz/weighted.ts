import type { Chooser } from '../transformations/engine/generation/chooser.ts';

/** One of a list that is not empty, as often as its weight says. */
export function weighted<T>(choose: Chooser, items: readonly T[], weightOf: (item: T) => number): T {
  let total = 0;
  for (const item of items) total += weightOf(item);
  let left = choose.fraction() * total;
  for (const item of items) {
    left -= weightOf(item);
    if (left < 0) return item;
  }
  return items[0];
}

/** One of the keys, as often as its value says. */
export function weightedKey<Key extends string>(choose: Chooser, weights: Readonly<Record<Key, number>>): Key {
  return weighted(choose, Object.keys(weights) as Key[], (key) => weights[key]);
}
