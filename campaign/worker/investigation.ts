// Turns a hit into the files of a finding: shrinks its sequence and configuration, and reduces a crash.

import { hashOf, withOrigin } from '../../case/origin.ts';
import { packFiles, unpack } from '../../case/packing.ts';
import type { Shader } from '../../corpus/shader.ts';
import { productVersion } from '../../files/package-root.ts';
import { likenessToSeed } from '../../judge/meaning.ts';
import { decodeSequence, encodeSequence } from '../../proto/binary-codec.ts';
import { sequenceToJson } from '../../proto/json-codec.ts';
import type { Step } from '../../proto/sequence.ts';
import { reduce } from '../../replay/reduce/reduce.ts';
import { replay } from '../../replay/replayer.ts';
import type { SearchReport } from '../../replay/search.ts';
import { shrink } from '../../replay/shrink.ts';
import { readModule } from '../../spirv/read-module.ts';
import { disassemble } from '../../spirv/text/disassemble.ts';
import { OVER_MEMORY } from '../../targets/compiler.ts';
import { type Attempt, type Configuration, type Failure, isFailure } from '../../targets/target.ts';
import { bugReportFiles } from '../findings/bug-report.ts';
import type { Analysis, Dossier, Hit } from '../tasks.ts';
import { CONFIRMING, type Rig, seedFiles } from './rig.ts';

/** A hang is shrunk under this time limit, where the target's own is longer, and with a share of the calls. */
const HASTY_MS = 1000;
const HANG_SHARE = 0.2;
const UNTRACED: Attempt = { untraced: true };
/** How many shorter prefixes are tried in search of the last module that passes. */
const PREFIX_TRIES = 3;

interface Variant {
  readonly words: Uint32Array;
  readonly steps: readonly Step[];
}

class Investigation {
  private readonly seed: Shader;
  private readonly original: Variant;
  /** What each interesting module gave, under the current configuration. */
  private failures = new Map<string, Failure>();
  private best: Variant;
  private configuration: Configuration;
  private outcome: SearchReport['outcome'] = 'interrupted';
  private reduced: Uint32Array | undefined;
  private calls = 0;
  private callLimit = 0;

  constructor(
    private readonly rig: Rig,
    private readonly hit: Hit,
    private readonly signal: AbortSignal,
  ) {
    this.seed = rig.seedOf(hit.run);
    const { words, applied } = replay(this.seed, decodeSequence(unpack(hit.sequence)).entries);
    this.original = { words, steps: applied };
    this.best = this.original;
    this.configuration = rig.configurationsOf(hit.run, hit.target)[hit.configurationIndex] ?? [];
  }

  /** Waiting out a hang and tracing a crash are slow, so it first does without, and checks the result. */
  async minimise(): Promise<void> {
    const { rig, hit, configuration } = this;
    const { shrinkCalls } = rig.plan;
    if (hit.kind !== 'hang' && hit.kind !== 'crash') return this.minimiseWithin(shrinkCalls, {});
    const { timeMs } = rig.specs[rig.plan.targets.findIndex(({ name }) => name === hit.target)];
    const budget = hit.kind === 'hang' ? Math.ceil(shrinkCalls * HANG_SHARE) : shrinkCalls;
    await this.minimiseWithin(budget, hit.kind === 'hang' ? { patience: Math.min(1, HASTY_MS / timeMs) } : UNTRACED);
    if (this.outcome !== 'not-interesting' && (await this.shows(this.best.words, CONFIRMING))) return;
    this.best = this.original;
    this.configuration = configuration;
    this.failures = new Map();
    await this.minimiseWithin(budget, CONFIRMING);
  }

  /** A shorter pass list makes each call cheaper, and a shorter sequence may need still fewer passes. */
  private async minimiseWithin(calls: number, attempt: Attempt): Promise<void> {
    this.callLimit = this.calls + calls;
    await this.minimiseConfiguration(attempt);
    do {
      const { words, steps, outcome } = await shrink(
        this.seed,
        this.best.steps,
        (next) => this.isInteresting(next, attempt),
        {
          maxCalls: Math.max(0, this.callLimit - this.calls),
          signal: this.signal,
        },
      );
      if (outcome !== 'not-interesting') this.best = { words, steps };
      this.outcome = outcome;
    } while (this.outcome === 'complete' && (await this.minimiseConfiguration(attempt)));
  }

  /** Answers whether anything could be left out. The seed must still pass. */
  private async minimiseConfiguration(attempt: Attempt): Promise<boolean> {
    const { rig, hit, seed, best, configuration: before } = this;
    const failures = new Map<string, Failure>();
    const stillFails = async (candidate: Configuration): Promise<boolean> => {
      if (this.signal.aborted || this.calls >= this.callLimit) return false;
      const failure = await this.failureOf(best.words, candidate, attempt);
      if (!failure) return false;
      this.calls++;
      if ((await rig.probe(hit.target, { seed, words: seed.words }, candidate, UNTRACED)).kind !== 'pass') return false;
      failures.set(hashOf(best.words), failure);
      return true;
    };
    const after = (await rig.target(hit.target).minimise?.(before, stillFails)) ?? before;
    if (after.join('\0') === before.join('\0')) return false;
    this.configuration = after;
    this.failures = failures;
    return true;
  }

  private async isInteresting({ words, steps }: Variant, attempt: Attempt): Promise<boolean> {
    const { seed } = this;
    // The seed is known to pass.
    if (steps.length === 0 || this.rig.validate(words, seed.validation)) return false;
    if (!this.failures.has(hashOf(words)) && !(await this.shows(words, attempt))) return false;
    const { kind } = likenessToSeed(seed, { words, steps });
    return this.hit.kind === 'wrong-result' ? kind === 'same' : kind !== 'differs';
  }

  private async shows(words: Uint32Array, attempt: Attempt): Promise<boolean> {
    const failure = await this.failureOf(words, this.configuration, attempt);
    if (failure) this.failures.set(hashOf(words), failure);
    return failure !== undefined;
  }

  private async failureOf(
    words: Uint32Array,
    configuration: Configuration,
    attempt: Attempt,
  ): Promise<Failure | undefined> {
    const { hit, seed } = this;
    const crashesOnly = hit.kind !== 'invalid-output' && hit.kind !== 'wrong-result';
    this.calls++;
    const outcome = await this.rig.probe(hit.target, { seed, words }, configuration, { ...attempt, crashesOnly });
    if (!isFailure(outcome) || outcome.kind !== hit.kind) return undefined;
    // Without the debugger, a crash that was filed by its frames shows only its signal.
    const signal = attempt.untraced && /^SIG\w+(?=$| after: )/.exec(outcome.signature)?.[0];
    return outcome.signature === hit.signature || (signal && hit.signature.startsWith(`${signal} in `))
      ? outcome
      : undefined;
  }

  /** What is left when all that the crash does not need is deleted. */
  async reduceCrash(): Promise<void> {
    const { rig, hit, seed, best, configuration, signal } = this;
    const maxCalls = rig.plan.reduceCalls;
    const isCheapCrash = hit.kind === 'crash' && hit.signature !== OVER_MEMORY;
    if (!isCheapCrash || maxCalls === 0 || signal.aborted || readModule(best.words).hasUnknownOpcodes) return;
    const crashes = async (words: Uint32Array, attempt: Attempt): Promise<boolean> =>
      (await this.failureOf(words, configuration, attempt)) !== undefined;
    const options = { validate: rig.validate, validation: seed.validation, maxCalls, signal };
    const { words } = await reduce(best.words, (candidate) => crashes(candidate, UNTRACED), options);
    if (words.length < best.words.length && (await crashes(words, CONFIRMING))) this.reduced = words;
  }

  /** The longest prefix that passes, of the few that are tried; else the seed. */
  private async lastPassing(): Promise<Variant> {
    const { seed, best, hit } = this;
    const tries = this.outcome === 'complete' ? PREFIX_TRIES : 0;
    for (let length = best.steps.length - 1; length > 0 && length >= best.steps.length - tries; length--) {
      const steps = best.steps.slice(0, length);
      const { words } = replay(seed, steps);
      const outcome = await this.rig.probe(hit.target, { seed, words }, this.configuration, UNTRACED);
      if (outcome.kind === 'pass') return { words, steps };
    }
    return { words: seed.words, steps: [] };
  }

  async dossier(): Promise<Dossier> {
    const { rig, hit, seed, best, configuration, reduced } = this;
    const target = rig.target(hit.target);
    const lastPassing = await this.lastPassing();
    const failure = this.failures.get(hashOf(best.words));
    const subject = { seed, words: best.words };
    const reproduction = target.reproduction(subject, configuration, 'variant.spv', hit.kind);
    const sequence = withOrigin(seed.words, best.steps);
    const analysis: Analysis = {
      outcome: this.outcome,
      configuration,
      kinds: [...new Set(best.steps.map(({ kind }) => kind))].sort(),
      entries: best.steps.length,
      originalEntries: this.original.steps.length,
      calls: this.calls,
      shader: seed.name,
      validation: seed.validation,
      command: reproduction.command,
      versions: [...(await target.versions()), `spvmorph: ${productVersion()}`],
    };
    const files = {
      ...failure?.files?.(),
      ...reproduction.files,
      ...seedFiles(seed),
      'variant.spv': best.words,
      'variant.spvasm': disassemble(best.words),
      'variant.transformations': encodeSequence(sequence),
      'variant.transformations_json': sequenceToJson(sequence),
      'original.transformations': unpack(hit.sequence),
      'last-passing.spv': lastPassing.words,
      ...(reduced && { 'reduced.spv': reduced, 'reduced.spvasm': disassemble(reduced) }),
    };
    const log = failure?.log ?? hit.log;
    const report = bugReportFiles({
      hit,
      analysis,
      log,
      failing: best,
      lastPassing,
      reduced,
      fileNames: Object.keys(files),
    });
    return { analysis, files: packFiles({ ...files, ...report }) };
  }
}

/** Once `signal` fires, it files the best that it has. */
export async function investigate(rig: Rig, hit: Hit, signal: AbortSignal): Promise<Dossier> {
  const investigation = new Investigation(rig, hit, signal);
  if (!signal.aborted) await investigation.minimise();
  await investigation.reduceCrash();
  return investigation.dossier();
}
