import * as fc from 'fast-check';
import type { Case } from '../case/case.ts';
import { hashOf } from '../case/digest.ts';
import { pinnedSeedOf } from '../case/reference.ts';
import type { Search } from '../replay/search.ts';
import { planShrinking } from '../replay/shrink.ts';
import { withSteps } from '../replay/variant-module.ts';
import type { Replayable } from '../replay/workbench.ts';
import { readModule } from '../spirv/read-module.ts';
import { Chooser } from '../transformations/engine/generation/chooser.ts';
import { isInDialect } from './dialects.ts';
import type { SeedSource } from './sources.ts';
import { streamOf } from './stream.ts';
import { type Generated, type GenerationOptions, generate } from './variants/generate.ts';
import { weighted } from './weighted.ts';

export interface CaseOptions extends GenerationOptions {
  /** Also uses facts from execution, which hold only on the case's inputs. */
  readonly pinInputs?: boolean | undefined;
  /** How many entries to aim for on a seed, in place of `length`. With 0 the seed is the case. */
  readonly lengthFor?: ((start: Case, choose: Chooser) => number | undefined) | undefined;
  /** Now and then a seed from here is the only donor. */
  readonly drawsDonors?: SeedSource | undefined;
  /** Told how each drawn case with steps came about. */
  readonly onDrawn?: ((generated: Generated) => void) | undefined;
}

const DRAWN_DONORS = 0.25;
/** A corpus may hold nothing in the dialect, so the last of these is taken as it is. */
const DRAWS_FOR_A_DIALECT = 20;

/** Where shrinking stands: fast-check hands it back with the value that failed. */
interface Progress {
  readonly search: Search<Replayable>;
  /** The modules that passed on the way here, which need no second try. */
  readonly passed: ReadonlySet<string>;
}

/** Draws a seed, its inputs and steps, all from fast-check's `Random`, and shrinks as the command line does. */
export class CaseArbitrary extends fc.Arbitrary<Case> {
  constructor(
    private readonly sources: readonly SeedSource[],
    private readonly options: CaseOptions,
  ) {
    super();
  }

  generate(random: fc.Random): fc.Value<Case> {
    const { sources, options } = this;
    const choose = new Chooser(random);
    const source = weighted(choose, sources, ({ weight }) => weight);
    const start = this.drawFrom(source, choose);
    const length = options.lengthFor?.(start, choose) ?? options.length;
    if (options.lengthFor && length === 0) return new fc.Value(start, { search: () => [], passed: new Set() });
    const donor = options.drawsDonors && choose.chance(DRAWN_DONORS) && this.drawFrom(options.drawsDonors, choose);
    const donors = donor ? [readModule(donor.seed.words)] : options.donors;
    const generated = generate(options.pinInputs ? pinnedSeedOf(start) : start.seed, random, {
      ...options,
      length,
      prefix: start.steps,
      donors,
    });
    options.onDrawn?.(generated);
    const search: Progress['search'] = () => planShrinking(start.seed, generated.steps).search();
    return new fc.Value(withSteps(start, generated), { search, passed: new Set() });
  }

  canShrinkWithoutContext(_value: unknown): _value is Case {
    return false;
  }

  shrink(failing: Case, progress: unknown): fc.Stream<fc.Value<Case>> {
    return streamOf(this.candidates(failing, progress as Progress));
  }

  private drawFrom(source: SeedSource, choose: Chooser): Case {
    for (let left = DRAWS_FOR_A_DIALECT; ; ) {
      const start = source.draw(choose, this.options.guidance);
      if (--left === 0 || isInDialect(start.seed.words, this.options.dialect)) return start;
    }
  }

  private *candidates(failing: Case, { search, passed: passedBefore }: Progress): Generator<fc.Value<Case>> {
    const passed = new Set(passedBefore);
    for (const { candidate, next } of search()) {
      const hash = hashOf(candidate.words);
      if (passed.has(hash)) continue;
      yield new fc.Value(withSteps(failing, candidate), { search: next, passed: new Set(passed) });
      passed.add(hash);
    }
  }
}
