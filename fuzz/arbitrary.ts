import { Arbitrary, type Random, Stream, Value } from 'fast-check';
import { hashOf } from '../case/origin.ts';
import type { Seed } from '../case/seed.ts';
import type { Step } from '../proto/sequence.ts';
import type { Search } from '../replay/search.ts';
import { planShrinking } from '../replay/shrink.ts';
import type { Replayable } from '../replay/workbench.ts';
import { type Variant, variantOf } from './variant.ts';
import { type GenerationOptions, generate } from './variants/generate.ts';

/** Where shrinking stands: fast-check hands it back with the value that failed. */
interface Progress {
  readonly search: Search<Replayable>;
  /** The modules that passed on the way here, which need no second try. */
  readonly passed: ReadonlySet<string>;
}

/** Variants of one seed. It draws from fast-check's `Random` and shrinks with the shrinker of the command line. */
export class VariantArbitrary extends Arbitrary<Variant> {
  constructor(
    private readonly seed: Seed,
    private readonly options: GenerationOptions,
  ) {
    super();
  }

  generate(random: Random): Value<Variant> {
    const generated = generate(this.seed, random, this.options);
    return new Value(variantOf(this.seed.words, generated), this.start(generated.steps));
  }

  canShrinkWithoutContext(_value: unknown): _value is Variant {
    return false;
  }

  shrink(_variant: Variant, progress: unknown): Stream<Value<Variant>> {
    return new Stream(this.candidates(progress as Progress));
  }

  private start(steps: readonly Step[]): Progress {
    return { search: () => planShrinking(this.seed, steps).search(), passed: new Set() };
  }

  private *candidates({ search, passed: passedBefore }: Progress): Generator<Value<Variant>> {
    const passed = new Set(passedBefore);
    for (const { candidate, next } of search()) {
      const hash = hashOf(candidate.words);
      if (passed.has(hash)) continue;
      yield new Value(variantOf(this.seed.words, candidate), { search: next, passed: new Set(passed) });
      passed.add(hash);
    }
  }
}
