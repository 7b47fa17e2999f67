// One run: makes a variant, tries it on every target, and decides whose fault each failure is.

import { withOrigin } from '../../case/origin.ts';
import { pack, packFiles } from '../../case/packing.ts';
import { InputError, messageOf } from '../../files/input-error.ts';
import type { Guidance } from '../../fuzz/guidance.ts';
import type { Generated } from '../../fuzz/variants/generate.ts';
import { type Likeness, likenessToSeed } from '../../judge/meaning.ts';
import { encodeSequence } from '../../proto/binary-codec.ts';
import type { Kind } from '../../proto/schema.ts';
import { type Configuration, type Failure, isFailure, type Subject } from '../../targets/target.ts';
import type { RunResult, Symptom, Trial } from '../tasks.ts';
import { CONFIRMING, type Rig, seedFiles } from './rig.ts';

class FaultyVariant extends Error {}

function symptomOf({ kind, signature, generic = false }: Failure): Symptom {
  return { kind, signature, generic };
}

class Run {
  private readonly subject: Subject;
  private likeness: Likeness | undefined;

  constructor(
    private readonly rig: Rig,
    private readonly index: number,
    private readonly variant: Generated,
  ) {
    this.subject = { seed: rig.seedOf(index), words: variant.words };
  }

  async trials(): Promise<Trial[]> {
    const trials: Trial[] = [];
    for (const { name } of this.rig.plan.targets) {
      for (const [at, configuration] of this.rig.configurationsOf(this.index, name).entries())
        trials.push(await this.judge(name, configuration, at));
    }
    return trials;
  }

  /** Most variants never fail, so they are validated and interpreted only when one does. */
  private vet(): Likeness {
    const { words, seed } = this.subject;
    if (this.likeness) return this.likeness;
    const complaint = this.rig.validate(words, seed.validation);
    if (complaint) throw new FaultyVariant(`the variant is invalid: ${complaint}`);
    const likeness = likenessToSeed(seed, this.variant);
    if (likeness.kind === 'differs') throw new FaultyVariant(`the variant differs from its seed: ${likeness.message}`);
    this.likeness = likeness;
    return likeness;
  }

  private async judge(target: string, configuration: Configuration, configurationIndex: number): Promise<Trial> {
    const { rig, subject } = this;
    const first = await rig.probe(target, subject, configuration, { untraced: true });
    if (first.kind === 'pass') return { target, verdict: 'pass' };
    if (first.kind === 'skip') return { target, verdict: 'skip', reason: first.reason };
    if (this.vet().kind !== 'same' && first.kind === 'wrong-result')
      return { target, verdict: 'skip', reason: 'the interpreter cannot vouch for the variant' };

    const onSeed = await rig.probeSeed(this.index, target, configuration, first.signature);
    if (onSeed.kind === 'skip') return { target, verdict: 'skip', reason: onSeed.reason };
    if (isFailure(onSeed)) {
      const { seed } = subject;
      const { command } = rig
        .target(target)
        .reproduction({ seed, words: seed.words }, configuration, `${seed.name}.spv`, onSeed.kind);
      return { target, verdict: 'seed-fails', symptom: symptomOf(onSeed), command };
    }

    const second = await rig.probe(target, subject, configuration, CONFIRMING);
    const isConfirmed = isFailure(second) && (second.kind !== 'wrong-result' || first.kind === 'wrong-result');
    if (isConfirmed) return { target, verdict: 'hit', symptom: symptomOf(second), configurationIndex, log: second.log };
    // A program that was only slow the first time has done nothing wrong.
    return first.kind === 'hang' && second.kind === 'pass' ? { target, verdict: 'pass' } : { target, verdict: 'flaky' };
  }
}

/** A fault of ours costs one run. An `InputError` from a target is trouble with the machine, and ends the campaign. */
export async function search(rig: Rig, index: number, guidance: Guidance | undefined): Promise<RunResult> {
  const seed = rig.seedOf(index);
  const sequenceOf = ({ steps }: Generated): Uint8Array => encodeSequence(withOrigin(seed.words, steps));
  let variant: Generated | undefined;
  try {
    variant = rig.variantOf(index, guidance);
    const trials = await new Run(rig, index, variant).trials();
    const steps: { [K in Kind]?: number } = {};
    for (const { kind } of variant.steps) steps[kind] = (steps[kind] ?? 0) + 1;
    const sequence = trials.some(({ verdict }) => verdict === 'hit') ? pack(sequenceOf(variant)) : undefined;
    return { index, shader: seed.name, steps, novelty: variant.novelty, trials, sequence };
  } catch (error) {
    if (variant && error instanceof InputError) throw error;
    const reason = error instanceof FaultyVariant ? error.message : ((error as Error).stack ?? messageOf(error));
    const made = variant && { 'variant.spv': variant.words, 'variant.transformations': sequenceOf(variant) };
    const discard = { reason, files: packFiles({ ...seedFiles(seed), ...made }) };
    return { index, shader: seed.name, steps: {}, trials: [], discard };
  }
}
