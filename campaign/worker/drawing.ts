// The case of each run: a function of the random seed, the run's index and a snapshot of guidance.
import { LRUCache } from 'lru-cache';
import { type Case, isProgram, type NamedSeed, seedIdOf } from '../../case/case.ts';
import { withMoreInputSets } from '../../case/more-inputs.ts';
import { unpack, unpackCase, unpackSeed } from '../../case/packing.ts';
import { bareCaseOf, type GivenSeed } from '../../case/reference.ts';
import { CaseArbitrary } from '../../fuzz/arbitrary.ts';
import type { DialectName } from '../../fuzz/dialects.ts';
import type { Guidance, Novelty } from '../../fuzz/guidance.ts';
import { beginningOf, type Change, drawChange } from '../../fuzz/kept.ts';
import { leaningTo, type Trait } from '../../fuzz/leanings.ts';
import type { Policy } from '../../fuzz/programs/policy.ts';
import { programSource } from '../../fuzz/programs/source.ts';
import { randomFor, sampleAt } from '../../fuzz/random.ts';
import { type CorpusEntry, corpusSource, onlySeed, type SeedSource } from '../../fuzz/sources.ts';
import type { Generated } from '../../fuzz/variants/generate.ts';
import { overridesFromJson } from '../../interpreter/inputs-json.ts';
import { moduleOf } from '../../replay/variant-module.ts';
import { decodeInstructions, wordsOf } from '../../spirv/binary.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { enumerantName } from '../../spirv/grammar.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { Chooser } from '../../transformations/engine/generation/chooser.ts';
import type { CorpusShader, Plan } from '../plan.ts';

const STAND_INS = 2;
/** A program costs a fraction of what a variant of the corpus does. */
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
  /** How it comes of a kept case, if it does. */
  readonly change?: Change | undefined;
  readonly traits?: readonly Trait[] | undefined;
}

/** A kept case, as a run starts from it. */
export interface Lineage {
  readonly case: Case;
  /** The user's own shaders that it holds code of, beside its seed. */
  readonly donors: readonly string[];
  readonly hasPasses: boolean;
  readonly isRetried: boolean;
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

  /** With a parent, the case comes of that kept one. */
  draw(run: number, guidance: Guidance | undefined, parent?: Lineage): Drawn {
    const { plan, donorNames, dialects } = this;
    if (plan.cases) return { case: unpackCase(plan.cases[run]), donors: [] };
    const made: Generated[] = [];
    const policies = new Map<Uint32Array, Policy>();
    const { generation } = plan;
    const isShaped = generation.length !== undefined || generation.only !== undefined;
    const choose = new Chooser(randomFor(~plan.randomSeed >>> 0, run));
    // It is drawn, as a shard has only every so-manyth index.
    const dialect = choose.oneOf(dialects);
    const yields = guidance?.yields;
    const corpus = { ...this.corpus, weight: leaningTo('source corpus', yields) };
    const weight = PROGRAMS_PER_SEED * leaningTo('source generated', yields);
    const onPolicy = (words: Uint32Array, policy: Policy): void => void policies.set(words, policy);
    const programs = plan.programs && programSource({ ...plan.programs, weight, dialect, onPolicy });
    const change =
      parent &&
      (parent.isRetried
        ? 'passes'
        : drawChange(choose, parent.case, { hasPasses: parent.hasPasses, mayDonate: plan.donors.length > 0 }, yields));
    const offspring = parent && change && change !== 'donor' ? beginningOf(parent.case, change, choose) : undefined;
    const lender = parent && change === 'donor' ? readModule(moduleOf(parent.case)) : undefined;
    const fresh = programs && !lender ? [corpus, programs] : [corpus];
    const arbitrary = new CaseArbitrary(offspring ? [onlySeed(offspring.start)] : fresh, {
      ...generation,
      dialect,
      lengthFor: offspring ? () => offspring.length : isShaped ? undefined : lengthFor,
      donors: lender ? [lender] : [...donorNames.keys()],
      drawsDonors: lender || plan.donors.some(({ name }) => name) ? undefined : programs,
      guidance,
      pinInputs: true,
      onDrawn: (generated) => made.push(generated),
    });
    const drawn = sampleAt(arbitrary, plan.randomSeed, run);
    const { novelty, donorsDrawnOn }: Partial<Generated> = made[0] ?? {};
    const own = [...(donorsDrawnOn ?? [])].flatMap((donor) => donorNames.get(donor) ?? []);
    const lent = parent && lender && !isProgram(parent.case.seed) ? [parent.case.seed.name] : [];
    const donors = [...new Set([...(parent?.donors ?? []), ...lent, ...own])];
    const capabilities = drawn.seed.source === 'generated' ? capabilitiesIn(drawn.seed.words) : undefined;
    const policy = policies.get(drawn.seed.words);
    const traits: Trait[] = change ? ['source kept', `change ${change}`] : [`source ${drawn.seed.source}`];
    if (policy) traits.push(`lead ${policy.lead}`, `theme ${policy.theme}`);
    return { case: drawn, novelty, capabilities, donors, change, traits: plan.coverage ? traits : undefined };
  }

  /** Steps can hide a bug that their seed shows, so each of the first runs also tries one seed as it is. */
  bareSeedFor(run: number): Case | undefined {
    return this.shuffled[run]?.open();
  }
}
