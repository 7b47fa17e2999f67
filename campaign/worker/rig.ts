import { unpack } from '../../case/packing.ts';
import type { Shader } from '../../corpus/shader.ts';
import type { Guidance } from '../../fuzz/guidance.ts';
import { randomFor } from '../../fuzz/random.ts';
import { type Generated, generate } from '../../fuzz/variants/generate.ts';
import { prepareOracle } from '../../interpreter/oracle.ts';
import { withSignatureRules } from '../../judge/signature-rules.ts';
import { factsToJson } from '../../proto/json-codec.ts';
import { wordsOf } from '../../spirv/binary.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import type { Validate } from '../../spirv/validator/validator.ts';
import { openTarget, type TargetSpec } from '../../targets/spec.ts';
import {
  type Attempt,
  type Configuration,
  type Files,
  isFailure,
  type Outcome,
  type Subject,
  type Target,
} from '../../targets/target.ts';
import { pinInputs } from '../../transformations/kinds/execution/pinning.ts';
import { type Plan, unpackShader } from '../plan.ts';

/** A second try gets this much more time, so that a busy machine does not look like a hang. */
export const CONFIRMING: Attempt = { patience: 2 };
const MAX_SEED_OUTCOMES = 2000;

/** A plan, unpacked, with this machine's targets. */
export class Rig {
  private readonly targets = new Map<string, Target>();
  private readonly shaders = new Map<number, Shader>();
  private readonly seedOutcomes = new Map<string, Outcome>();
  private readonly donors: Module[];

  /** `specs` are in the order of the plan's targets. */
  constructor(
    readonly plan: Plan,
    readonly specs: readonly TargetSpec[],
    readonly validate: Validate,
  ) {
    for (const [at, { name }] of plan.targets.entries()) this.targets.set(name, openTarget(specs[at], validate));
    this.donors = plan.donors.map((donor) => readModule(wordsOf(unpack(donor))));
  }

  target(name: string): Target {
    return this.targets.get(name) as Target;
  }

  seedOf(run: number): Shader {
    const position = run % this.plan.shaders.length;
    const shader = this.shaders.get(position) ?? pinInputs(unpackShader(this.plan.shaders[position]));
    this.shaders.set(position, shader);
    return shader;
  }

  variantOf(run: number, guidance: Guidance | undefined): Generated {
    const { donors, plan } = this;
    return generate(this.seedOf(run), randomFor(plan.seed, run), { ...plan.generation, donors, guidance });
  }

  configurationsOf(run: number, target: string): Configuration[] {
    return this.target(target).configurations(randomFor(this.plan.seed, -1 - run));
  }

  async probe(target: string, subject: Subject, configuration: Configuration, attempt?: Attempt): Promise<Outcome> {
    return withSignatureRules(await this.target(target).run(subject, configuration, attempt), this.plan.signatures);
  }

  /**
   * What the target does with the run's seed. The answer is kept for one signature only, so a compiler that breaks
   * during the night is not blamed on a variant.
   */
  async probeSeed(run: number, target: string, configuration: Configuration, signature: string): Promise<Outcome> {
    const key = JSON.stringify([run % this.plan.shaders.length, target, configuration, signature]);
    const seed = this.seedOf(run);
    const outcome =
      this.seedOutcomes.get(key) ??
      (await this.probe(target, { seed, words: seed.words }, configuration, { ...CONFIRMING, untraced: true }));
    if (this.seedOutcomes.size >= MAX_SEED_OUTCOMES) this.seedOutcomes.clear();
    this.seedOutcomes.set(key, isFailure(outcome) ? { ...outcome, log: '', files: undefined } : outcome);
    return outcome;
  }
}

/** A seed as files that `replay` and `run` read. */
export function seedFiles(seed: Shader): Files {
  const oracle = prepareOracle(seed);
  const inputs = oracle.kind === 'ready' && { 'seed.inputs.json': oracle.inputsJson() };
  return { 'seed.spv': seed.words, 'seed.facts': factsToJson(seed.facts), ...inputs };
}
