import type { Case } from '../case/case.ts';
import { replay } from './replayer.ts';
import type { Replayable } from './workbench.ts';

const modules = new WeakMap<Case, Uint32Array>();

/** The module that a case's steps make of its seed. */
export function moduleOf(given: Case): Uint32Array {
  const words = modules.get(given) ?? (given.steps.length > 0 ? replay(given.seed, given.steps) : given.seed).words;
  modules.set(given, words);
  return words;
}

/** The case with other steps, whose module is at hand and so need not be replayed. */
export function withSteps({ seed, inputSets }: Case, { steps, words }: Replayable): Case {
  const changed = { seed, inputSets, steps };
  modules.set(changed, words);
  return changed;
}
