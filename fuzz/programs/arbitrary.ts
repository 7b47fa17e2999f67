import * as fc from 'fast-check';
import type { Case } from '../../case/case.ts';
import { hashOf } from '../../case/digest.ts';
import { referenceOf, referencesOf } from '../../case/reference.ts';
import { unlessBadInput } from '../../files/input-error.ts';
import type { Oracle } from '../../interpreter/oracle.ts';
import { passesFor } from '../../replay/reduce/passes.ts';
import { Schedule } from '../../replay/reduce/schedule.ts';
import { settingsIn } from '../../replay/reduce/settings.ts';
import { measure, type Reduced } from '../../replay/reduce/size.ts';
import type { Search } from '../../replay/search.ts';
import { checkModule } from '../../spirv/checker/check.ts';
import { readModule } from '../../spirv/read-module.ts';
import { findValidator } from '../../spirv/validator/validator.ts';
import { Chooser } from '../../transformations/engine/generation/chooser.ts';
import type { SeedSource } from '../sources.ts';
import { streamOf } from '../stream.ts';

/** Where shrinking stands: fast-check hands it back with the value that failed. */
interface Progress {
  readonly search: Search<Reduced>;
  /** The program as it was drawn. */
  readonly drawn: Case;
  /** The modules that passed on the way here, which need no second try. */
  readonly passed: ReadonlySet<string>;
}

/** A lone question mark stands for an undefined number. */
const storesUndefined = (reference: Oracle): boolean => /\s\?/.test(reference.describe());

/** A smaller module on the same inputs, less the resources that it has lost. Undefined unless it is well defined on all. */
function caseOfReduced(drawn: Case, words: Uint32Array): Case | undefined {
  const seed = { ...drawn.seed, words };
  // Reducing often leaves a loop with no end.
  const budget = Math.max(...referencesOf(drawn).map(({ budgetOfOthers }) => budgetOfOthers));
  const inputSets: string[] = [];
  for (const inputSet of drawn.inputSets) {
    const reference = unlessBadInput(() => referenceOf(seed, inputSet, budget));
    if (!reference || storesUndefined(reference)) return undefined;
    inputSets.push(reference.inputsJson());
  }
  return { seed, inputSets, steps: [] };
}

function planReducing(drawn: Case): Search<Reduced> {
  const { words, validation } = drawn.seed;
  const validate = findValidator({ inProcess: true });
  const module = readModule(words);
  const settings = settingsIn(module);
  const isSound = (candidateWords: Uint32Array): boolean => {
    const candidate = readModule(candidateWords);
    return (
      !checkModule(candidate, validation) &&
      [...settingsIn(candidate)].every((each) => settings.has(each)) &&
      !validate?.(candidateWords, validation) &&
      caseOfReduced(drawn, candidateWords) !== undefined
    );
  };
  return () => new Schedule(module, measure(words), passesFor(validate !== undefined), isSound).attempts();
}

/** Draws programs with no steps. A failing one is reduced, and stays valid and well defined. */
export class ProgramArbitrary extends fc.Arbitrary<Case> {
  constructor(private readonly source: SeedSource) {
    super();
  }

  generate(random: fc.Random): fc.Value<Case> {
    const drawn = this.source.draw(new Chooser(random), undefined);
    const progress: Progress = { search: () => planReducing(drawn)(), drawn, passed: new Set() };
    return new fc.Value(drawn, progress);
  }

  canShrinkWithoutContext(_value: unknown): _value is Case {
    return false;
  }

  shrink(_failing: Case, progress: unknown): fc.Stream<fc.Value<Case>> {
    return streamOf(this.candidates(progress as Progress));
  }

  private *candidates({ search, drawn, passed: passedBefore }: Progress): Generator<fc.Value<Case>> {
    const passed = new Set(passedBefore);
    for (const { candidate, next } of search()) {
      const hash = hashOf(candidate.words);
      const reduced = passed.has(hash) ? undefined : caseOfReduced(drawn, candidate.words);
      if (!reduced) continue;
      yield new fc.Value(reduced, { search: next, drawn, passed: new Set(passed) } satisfies Progress);
      passed.add(hash);
    }
  }
}
