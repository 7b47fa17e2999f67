// Brings the state of format version 1 up to date. Nothing else in the program knows that format.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from 'fast-check';
import { xorshift128plus } from 'pure-rand/generator/xorshift128plus';
import { pack, packCase, unpack } from '../../case/packing.ts';
import { readBytes } from '../../files/read.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Guidance } from '../../fuzz/guidance.ts';
import { type Symptom, symptomOf } from '../../judge/outcome.ts';
import { maskSignature } from '../../judge/signature.ts';
import { decodeSequence } from '../../proto/binary-codec.ts';
import { Secrets } from '../../targets/secrets.ts';
import { describeTarget, type TargetSpec } from '../../targets/spec.ts';
import type { Configuration } from '../../targets/target.ts';
import { areAlike, type Family, familyOf, signatureOf } from '../findings/family.ts';
import { findingsOf } from '../findings/findings.ts';
import { maskKnown } from '../findings/known.ts';
import type { Plan } from '../plan.ts';
import type { Analysis, PackedHit } from '../tasks.ts';
import { openCorpusShader } from '../worker/drawing.ts';
import { type Bucket, bucketFor, bucketKeyOf, tallyOfCause } from './buckets.ts';
import { type Ledger, samplesOf, type TargetTally, tallyOf } from './ledger.ts';
import type { Sample } from './samples.ts';
import type { State, StoredSample } from './state.ts';

interface ReleasedHit extends Symptom {
  readonly run: number;
  readonly target: string;
  readonly configurationIndex: number;
  readonly sequence: string;
  readonly log: string;
}

interface ReleasedState extends Omit<State, 'progress' | 'ledger'> {
  readonly progress?: { id: string; budgetStartMs: number; steering?: { upcoming: Guidance } };
  readonly ledger: Omit<Ledger, 'targets'> & {
    readonly targets: (Pick<TargetTally, 'outcomes' | 'skips'> & { spec: Omit<TargetSpec, 'publicEnv'> })[];
    readonly seedFailures: Record<string, Symptom & { target: string; hits: number; shaders: string[] }>;
  };
}

/** It counted calls and not cases, so the cases are shared out as the calls were. */
function upgradeTally(
  { spec, outcomes, skips }: ReleasedState['ledger']['targets'][number],
  runs: number,
): TargetTally {
  const calls = Object.values(outcomes).reduce((sum, count) => sum + count, 0) || 1;
  const [skipped, masked] = [outcomes.skip, outcomes['seed-fails']].map((count) => Math.floor((runs * count) / calls));
  const cases = { all: runs, compared: 0, crashOnly: runs - skipped - masked, masked };
  return { spec: describeTarget({ ...spec, publicEnv: [] }), outcomes, skips, cases, recentCases: { ...cases } };
}

/** It told the hits of a generic signature apart by their families, and counted the rest for the first. */
function nameCauses(bucket: Bucket): void {
  const groups: { sample: Sample; family: Family | undefined; hits: number }[] = [];
  const filed = bucket.samples.flatMap((sample) =>
    sample.analysis ? { sample, family: familyOf(bucket, sample.analysis) } : [],
  );
  for (const { sample, family } of filed.sort((a, b) => Number(!a.family) - Number(!b.family))) {
    const alike = family ? groups.find((group) => group.family && areAlike(group.family, family)) : groups[0];
    if (alike) alike.hits++;
    else groups.push({ sample, family, hits: 1 });
  }
  if (groups.length === 0) return;
  // Those that wait are counted once they have been examined.
  bucket.attributed = bucket.hits - (bucket.samples.length - filed.length);
  groups[0].hits = Math.max(
    1,
    groups.slice(1).reduce((rest, { hits }) => rest - hits, bucket.attributed),
  );
  for (const { sample, family, hits } of groups) {
    const key = family ? signatureOf(family) : bucket.signature;
    sample.analysis = { ...(sample.analysis as Analysis), cause: { key, signature: key } };
    tallyOfCause(bucket, key).hits = hits;
  }
  bucket.samples = bucket.samples.filter(
    (sample) => !sample.analysis || groups.some((group) => group.sample === sample),
  );
}

export class Migration {
  readonly state: State;
  /** Version 1 stored them in the clear. */
  private readonly secrets: Secrets;

  constructor({ progress, ledger: old, ...rest }: ReleasedState) {
    this.secrets = new Secrets(...old.targets.map(({ spec }) => ({ ...spec, publicEnv: [] })));
    const { seedFailures, ...counts } = old;
    const targets = old.targets.map((tally) => upgradeTally(tally, old.runs - old.discarded));
    const ledger: Ledger = { ...counts, targets, earlyHits: {}, notes: [] };
    const upcoming = progress?.steering?.upcoming;
    const steering = upcoming && {
      guidance: { bias: upcoming.bias, seedBias: {}, tried: upcoming.tried },
      reports: [],
    };
    this.state = { ...rest, ledger, progress: progress && { ...progress, steering, issued: old.runs, open: [] } };
    for (const { target, samples } of Object.values(ledger.buckets)) {
      const targetSpec = targets.find(({ spec }) => spec.name === target)?.spec;
      const added = { instructions: [], rate: 1, source: 'corpus', donors: [], targetSpec };
      for (const sample of samples) sample.analysis &&= { ...sample.analysis, ...added } as Analysis;
    }
    for (const bucket of Object.values(ledger.buckets)) if (bucket.mixed) nameCauses(bucket);
    // It filed no seed that failed by itself. These are filed when they are next met.
    for (const { target, hits, shaders, ...symptom } of Object.values(seedFailures)) {
      bucketFor(ledger.buckets, target, symptom).hits += hits;
      ledger.notes.push(`${target} fails on ${shaders.join(', ')} with no steps applied: ${symptom.signature}`);
    }
    this.maskState();
  }

  upgradeSample({ hit, files }: { hit: ReleasedHit; files?: StoredSample['files'] }): StoredSample {
    const { secrets } = this;
    const [target, log] = [secrets.mask(hit.target), secrets.mask(hit.log)];
    const masked = Object.entries(files ?? {}).map(([name, text]) => [name, pack(this.maskFile(name, unpack(text)))]);
    return {
      releasedHit: { ...hit, target, log, signature: maskSignature(hit.signature, secrets) },
      files: files && Object.fromEntries(masked),
    };
  }

  /** Masks the files of a finding where they lie, which keeps whatever else a user has written in them. */
  maskFinding(folder: string, names: readonly string[]): void {
    for (const name of names.filter((name) => existsSync(join(folder, name)))) {
      const before = Buffer.from(readBytes(join(folder, name)));
      const after = this.maskFile(name, before);
      if (!after.equals(before)) writeAtomically(join(folder, name), after, { flush: true });
    }
  }

  private maskFile(name: string, bytes: Buffer): Buffer {
    return /^(README\.md|target\.log|output\.)/.test(name) ? this.secrets.maskFile(bytes) : bytes;
  }

  private maskState(): void {
    const { state, secrets } = this;
    const { ledger } = state;
    const mask = (text: string): string => secrets.mask(text);
    const idsBefore = new Map(findingsOf(state).map(({ sample, record }) => [sample, record.id]));
    state.known = maskKnown(state.known, secrets);
    // Its default donors were the corpus, so they cannot be held to being the same.
    state.parts = state.parts.map(({ identity: { donors: _, ...identity }, ...part }) => ({
      ...part,
      identity: { ...identity, targets: (identity.targets as string[]).map(mask) },
    }));
    ledger.notes.splice(0, ledger.notes.length, ...ledger.notes.map(mask));
    for (const tally of ledger.targets) {
      Object.assign(tally.spec, { name: mask(tally.spec.name) });
      for (const skip of tally.skips) Object.assign(skip, { reason: maskSignature(skip.reason, secrets) });
    }
    for (const [oldKey, old] of Object.entries(ledger.buckets)) {
      const bucket: Bucket = { ...old, target: mask(old.target), signature: maskSignature(old.signature, secrets) };
      delete ledger.buckets[oldKey];
      const twin = ledger.buckets[bucketKeyOf(bucket.target, bucket)];
      if (twin) Object.assign(twin, { hits: twin.hits + bucket.hits, samples: [...twin.samples, ...bucket.samples] });
      else ledger.buckets[bucketKeyOf(bucket.target, bucket)] = bucket;
    }
    for (const { analysis } of samplesOf(ledger)) {
      if (!analysis) continue;
      const { command, configuration, versions } = analysis;
      Object.assign(analysis, {
        command: mask(command),
        configuration: configuration.map(mask),
        versions: versions.map(mask),
      });
    }
    for (const { sample, record } of findingsOf(state))
      if (record.id !== idsBefore.get(sample)) sample.findingId = idsBefore.get(sample);
  }
}

const words = (text: string): string[] => text.split(/\s+/).map((name) => `--${name}`);
const OPENING = words('wrap-opkill eliminate-dead-branches merge-return inline-entry-points-exhaustive ssa-rewrite');
const PASSES = words(`ccp cfg-cleanup code-sink combine-access-chains compact-ids convert-local-access-chains
  copy-propagate-arrays eliminate-dead-branches eliminate-dead-code-aggressive eliminate-dead-const
  eliminate-dead-functions eliminate-dead-inserts eliminate-dead-variables eliminate-local-single-block
  eliminate-local-single-store fix-func-call-param flatten-decorations fold-spec-const-op-composite if-conversion
  inline-entry-points-exhaustive local-redundancy-elimination loop-fission=4 loop-fusion=64 loop-invariant-code-motion
  loop-peeling loop-unroll loop-unroll-partial=2 loop-unswitch merge-blocks merge-return private-to-local
  reduce-load-size redundancy-elimination remove-duplicates remove-unused-interface-variables scalar-replacement
  simplify-instructions ssa-rewrite strength-reduction strip-debug unify-const vector-dce wrap-opkill`);

function releasedRandom(seed: number, index: number): Random {
  const mix = (value: number): number => {
    const bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
    const more = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return more ^ (more >>> 15);
  };
  const random = new Random(xorshift128plus(mix(mix(mix(seed % 2 ** 32) ^ Math.floor(seed / 2 ** 32)) + index)));
  for (let warmUp = 0; warmUp < 8; warmUp++) random.nextInt();
  return random;
}

/** A hit named its configuration by its place in a draw, which is made here as it was made then. */
function releasedConfigurations({ type, args }: TargetTally['spec'], randomSeed: number, run: number): Configuration[] {
  const random = releasedRandom(randomSeed, -1 - run);
  if (type === 'cmd' || type === 'vulkan') return [[]];
  if (args) return [args];
  if (type === 'spirv-cross') {
    const options = words('force-temporary force-zero-initialized-variables').filter(() => random.nextInt(1, 8) === 1);
    const backEnds = [
      '--vulkan-semantics --version 460 --no-es',
      '--hlsl --shader-model 60',
      '--msl --msl-version 20300',
    ];
    return backEnds.map((flags) => [...flags.split(' '), ...options]);
  }
  const randomPasses = (): Configuration => [
    ...(random.nextInt(0, 1) === 0 ? [] : OPENING.filter(() => random.nextInt(0, 4) > 0)),
    ...Array.from({ length: random.nextInt(1, 24) }, () => PASSES[random.nextInt(0, PASSES.length - 1)]),
  ];
  return [['-O'], ['-Os'], randomPasses(), randomPasses()];
}

/** A hit named its seed by its run's index: run i was on shader i, going round the corpus. */
export function hitFromReleased(stored: StoredSample, plan: Plan, ledger: Ledger): PackedHit {
  const hit = stored.releasedHit as ReleasedHit;
  const { target, log, run } = hit;
  const { spec } = tallyOf(ledger, target);
  const shader = plan.corpus[run % plan.corpus.length];
  const text = (name: string): string | undefined => stored.files?.[name] && unpack(stored.files[name]).toString();
  const start = openCorpusShader({ ...shader, inputs: text('seed.inputs.json') ?? shader.inputs });
  const steps = decodeSequence(unpack(hit.sequence)).entries.filter((entry) => entry.kind !== undefined);
  const configuration = releasedConfigurations(spec, plan.randomSeed, run)[hit.configurationIndex];
  return { ...symptomOf(hit), target, log, configuration, case: packCase({ ...start, steps }), rate: 1, donors: [] };
}
