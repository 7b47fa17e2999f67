import type { Step } from '../proto/sequence.ts';
import { hashOf } from './digest.ts';
import type { Seed } from './seed.ts';

export const SOURCES = ['corpus', 'generated', 'kept'] as const;

/** What every generated program is called. */
export const PROGRAM_NAME = 'program';

/** A seed and where it came from. Its content names it (`seedIdOf`); `name` is only for people. */
export interface NamedSeed extends Omit<Seed, 'inputs'> {
  readonly name: string;
  readonly source: (typeof SOURCES)[number];
}

/** The text of an inputs file that fixes every input, so it means the same to every version. */
export type InputSet = string;

/** One test: what is drawn, judged, made smaller and stored. No steps is a case too. */
export interface Case {
  readonly seed: NamedSeed;
  /** The variant computes what the seed does on each of these. There are none if the interpreter cannot run the seed. */
  readonly inputSets: readonly InputSet[];
  readonly steps: readonly Step[];
}

export function seedIdOf({ words }: Pick<Seed, 'words'>): string {
  return hashOf(words).slice(0, 16);
}

/** Whether the seed is a generated program, which a kept case's may be too. */
export function isProgram({ name, source }: { name: string; source?: NamedSeed['source'] | undefined }): boolean {
  return source === 'generated' || (source === 'kept' && name === PROGRAM_NAME);
}

export function withoutSteps(given: Case): Case {
  return given.steps.length === 0 ? given : { ...given, steps: [] };
}
