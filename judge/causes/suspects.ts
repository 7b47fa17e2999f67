// The passes that have been blamed for each symptom. Most hits are of a few common bugs, and two calls then do for a bisection.
import { LRUCache } from 'lru-cache';
import { keyOf, type Symptom } from '../outcome.ts';

/** A list may have a pass several times, and only one of them meets the code that it fails on. */
function placesIn(passes: readonly string[]): string[] {
  return passes.map((pass, at) => `${pass} ${passes.slice(0, at).filter((other) => other === pass).length}`);
}

export class Suspects {
  private readonly blames = new LRUCache<string, number>({ max: 4096 });

  /** For each pass of the list, how often it has been blamed. */
  recordsOf(symptom: Symptom, passes: readonly string[]): number[] {
    return placesIn(passes).map((place) => this.blames.get(`${keyOf(symptom)} ${place}`) ?? 0);
  }

  /** The last of `passes` was to blame. */
  note(symptom: Symptom, passes: readonly string[]): void {
    const key = `${keyOf(symptom)} ${placesIn(passes).at(-1)}`;
    this.blames.set(key, (this.blames.get(key) ?? 0) + 1);
  }
}
