// The case of each run: a function of the random seed, the run's index and a snapshot of guidance.
import { LRUCache } from 'lru-cache';
import { type Case, type NamedSeed, seedIdOf } from '../../case/case.ts';
import { withMoreInputSets } from '../../case/more-inputs.ts';
import { unpack, unpackCase, unpackSeed } from '../../case/packing.ts';
import { bareCaseOf, type GivenSeed } from '../../case/reference.ts';
import { CaseArbitrary } from '../../fuzz/arbitrary.ts';
import type { DialectName } from '../../fuzz/dialects.ts';
import type { Guidance, Novelty } from '../../fuzz/guidance.ts';
import { programSource } from '../../fuzz/programs/source.ts';
import { randomFor, sampleAt } from '../../fuzz/random.ts';
import { type CorpusEntry, corpusSource, type SeedSource } from '../../fuzz/sources.ts';
import type { Generated } from '../../fuzz/variants/generate.ts';
import { overridesFromJson } from '../../interpreter/inputs-json.ts';
import { decodeInstructions, wordsOf } from '../../spirv/binary.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { enumerantName } from '../../spirv/grammar.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { Chooser } from '../../transformations/engine/generation/chooser.ts';
import type { CorpusShader, Plan } from '../plan.ts';

const STAND_INS = 2;
/** A program costs a fraction of what a variant of the corpus does. See docs/programs.md for what these yield. */
const PROGRAMS_PER_SEED = 9;
const TRANSFORMED_PROGRAMS = 0.15;
const STEPS_ON_A_PROGRAM = [5, 60] as const;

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

function lengthFor({ seed }: Case, choose: Chooser): number | undefined {
  if (seed.source !== 'generated') return undefined;
  return choose.chance(TRANSFORMED_PROGRAMS) ? choose.between(...STEPS_ON_A_PROGRAM) : 0;
}

function capabilitiesIn(words: Uint32Array): string[] {
  const names: string[] = [];
  decodeInstructions(words, ({ opcode, operands }) => {
    if (opcode === Op.Capability) names.push(enumerantName('Capability', operands[0]) ?? '');
  });
  return names;
}

export class Drawing {
  private readonly corpus: SeedSource;
  /** Those of the targets. Each run is in one of them. */
  private readonly dialects: readonly DialectName[];
  /** In the order in which the first runs try them with no steps. */
  private readonly shuffled: readonly CorpusEntry[];
  private readonly donorNames: Map<Module, string | undefined>;

  constructor(private readonly plan: Plan) {
    const opened = new LRUCache<CorpusShader, Case>({ max: 256, memoMethod: openWithAllSets });
    const corpus = plan.corpus.map((shader) => ({
      id: seedIdOf({ words: wordsOf(unpack(shader.module)) }),
      open: () => opened.memo(shader),
    }));
    this.corpus = corpusSource(corpus);
    this.dialects = [...new Set(plan.targets.map(({ dialect = 'spir-v' }) => dialect))].sort();
    this.shuffled = new Chooser(randomFor(plan.randomSeed, -1)).shuffled(corpus);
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
    const { plan, donorNames, corpus, dialects } = this;
    if (plan.cases) return { case: unpackCase(plan.cases[run]), donors: [] };
    const made: Generated[] = [];
    const { generation } = plan;
    const isShaped = generation.length !== undefined || generation.only !== undefined;
    // It is drawn, as a shard has only every so-manyth index.
    const dialect =
      dialects.length > 1 ? new Chooser(randomFor(~plan.randomSeed >>> 0, run)).oneOf(dialects) : dialects[0];
    const programs = plan.programs && programSource({ ...plan.programs, weight: PROGRAMS_PER_SEED, dialect });
    const arbitrary = new CaseArbitrary(programs ? [corpus, programs] : [corpus], {
      ...generation,
      dialect,
      lengthFor: isShaped ? undefined : lengthFor,
      donors: [...donorNames.keys()],
      drawsDonors: plan.donors.some(({ name }) => name) ? undefined : programs,
      guidance,
      pinInputs: true,
      onDrawn: (generated) => made.push(generated),
    });
    const drawn = sampleAt(arbitrary, plan.randomSeed, run);
    const { novelty, donorsDrawnOn }: Partial<Generated> = made[0] ?? {};
    const donors = [...(donorsDrawnOn ?? [])].flatMap((donor) => donorNames.get(donor) ?? []);
    const capabilities = drawn.seed.source === 'generated' ? capabilitiesIn(drawn.seed.words) : undefined;
    return { case: drawn, novelty, capabilities, donors };
  }

  /** Steps can hide a bug that their seed shows, so each of the first runs also tries one seed as it is. */
  bareSeedFor(run: number): Case | undefined {
    return this.shuffled[run]?.open();
  }
}
