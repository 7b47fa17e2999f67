import { bareCaseOf, type GivenSeed } from '../case/reference.ts';
import { Examiner } from '../judge/examiner.ts';
import { type Subject, subjectOf } from '../judge/outcome.ts';
import { parseTarget, type TargetChoices } from '../targets/spec.ts';
import { validate } from './spirv-tools.ts';

export function examinerFor(target: string, choices?: TargetChoices, validator = validate): Examiner {
  return new Examiner(parseTarget(target, choices), { validate: validator, signatureRules: [] });
}

/** A module that should compute what `seed` does. */
export function subjectFor(seed: GivenSeed, words = seed.words): Subject {
  return { ...subjectOf(bareCaseOf(seed)), words };
}
