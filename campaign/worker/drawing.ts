// The case of each run: a function of the random seed, the run's index and a snapshot of guidance.
import { LRUCache } from 'lru-cache';
import { type Case, type NamedSeed, seedIdOf } from '../../case/case.ts';
import { withMoreInputSets } from '../../case/more-inputs.ts';
import { unpack, unpackCase, unpackSeed } from '../../case/packing.ts';
import { bareCaseOf, type GivenSeed } from '../../case/reference.ts';
import { CaseArbitrary } from '../../fuzz/arbitrary.ts';
import type { Guidance, Novelty } from '../../fuzz/guidance.ts';
import { randomFor, sampleAt } from '../../fuzz/random.ts';
import { type CorpusEntry, corpusSource } from '../../fuzz/sources.ts';
import type { Generated } from '../../fuzz/variants/generate.ts';
import { overridesFromJson } from '../../interpreter/inputs-json.ts';
import { wordsOf } from '../../spirv/binary.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { Chooser } from '../../transformations/engine/generation/chooser.ts';
import type { CorpusShader, Plan } from '../plan.ts';

const STAND_INS = 2;

export interface Drawn {
  readonly case: Case;
  readonly novelty?: Novelty | undefined;
  /** Those of a generated program. */
  readonly capabilities?: readonly string[] | undefined;
  /** The user's own shaders that its steps took code from. */
  readonly donors: readonly string[];
}

function givenSeedOf(shader: CorpusShader): GivenSeed {
  const { inputs, name } = shader;
  const overrides = inputs === undefined ? undefined : overridesFromJson(inputs, `${name}.inputs.json`);
  return { ...unpackSeed(shader), overrides };
}

/** With its first input set alone, and every fact that is learnt from that. */
export function openCorpusShader(shader: CorpusShader): Case {
  return bareCaseOf(givenSeedOf(shader), { learn: true });
}

function openWithAllSets(shader: CorpusShader): Case {
  return withMoreInputSets(openCorpusShader(shader), givenSeedOf(shader));
}

export class Drawing {
  private readonly corpus: readonly CorpusEntry[];
  /** In the order in which the first runs try them with no steps. */
  private readonly shuffled: readonly CorpusEntry[];
  private readonly donorNames: Map<Module, string | undefined>;

  constructor(private readonly plan: Plan) {
    const opened = new LRUCache<CorpusShader, Case>({ max: 256, memoMethod: openWithAllSets });
    this.corpus = plan.corpus.map((shader) => ({
      id: seedIdOf({ words: wordsOf(unpack(shader.module)) }),
      open: () => opened.memo(shader),
    }));
    this.shuffled = new Chooser(randomFor(plan.randomSeed, -1)).shuffled(this.corpus);
    this.donorNames = new Map(plan.donors.map(({ name, module }) => [readModule(wordsOf(unpack(module))), name]));
  }

  /** Control modules for a target that takes no idle one. */
  get standIns(): NamedSeed[] {
    const { cases, corpus } = this.plan;
    return (cases?.map(({ seed }) => seed) ?? corpus).slice(0, STAND_INS).map(unpackSeed);
  }

  get hasGivenCases(): boolean {
    return this.plan.cases !== undefined;
  }

  draw(run: number, guidance: Guidance | undefined): Drawn {
    const { plan, donorNames } = this;
    if (plan.cases) return { case: unpackCase(plan.cases[run]), donors: [] };
    const made: Generated[] = [];
    const arbitrary = new CaseArbitrary([corpusSource(this.corpus)], {
      ...plan.generation,
      donors: [...donorNames.keys()],
      guidance,
      pinInputs: true,
      onDrawn: (generated) => made.push(generated),
    });
    const drawn = sampleAt(arbitrary, plan.randomSeed, run);
    const [{ novelty, donorsDrawnOn }] = made;
    return { case: drawn, novelty, donors: [...donorsDrawnOn].flatMap((donor) => donorNames.get(donor) ?? []) };
  }

  /** Steps can hide a bug that their seed shows, so each of the first runs also tries one seed as it is. */
  bareSeedFor(run: number): Case | undefined {
    return this.shuffled[run]?.open();
  }
}
