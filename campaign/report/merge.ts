// Writes the report of one campaign again, or one report for several campaigns or shards.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, packFiles } from '../../case/packing.ts';
import { InputError } from '../../files/input-error.ts';
import { readBytes } from '../../files/read.ts';
import type { Kind } from '../../proto/schema.ts';
import { findingsOf } from '../findings/findings.ts';
import type { KnownBug } from '../findings/known.ts';
import { CampaignFolder } from '../state/folder.ts';
import {
  countSkip,
  emptyLedger,
  enrolTarget,
  type KindTally,
  kindTallyOf,
  type Ledger,
  MAX_DISCARDS,
  MAX_SHADER_NAMES,
  type Sample,
  samplesOf,
  wantsSample,
} from '../state/ledger.ts';
import { holdsCampaign, type Part, readSample, readState, type State } from '../state/state.ts';
import { publish } from './publish.ts';
import type { Summary } from './summary.ts';

const TIMELINE_MARKS = 100;

function addCounts<Key extends string>(sum: Record<Key, number>, more: Readonly<Record<Key, number>>): void {
  for (const key of Object.keys(more) as Key[]) sum[key] += more[key];
}

function runsAt({ timeline, elapsedMs, runs }: Ledger, ms: number): number {
  const marks = [...timeline, [elapsedMs, runs]];
  const next = marks.findIndex(([time]) => time > ms);
  if (next < 0) return runs;
  const [[from, before], [to, after]] = marks.slice(next - 1);
  return before + ((after - before) * (ms - from)) / (to - from);
}

/** The parts are taken to have run side by side. */
function mergeLedgers(ledgers: readonly Ledger[]): Ledger {
  const sum = emptyLedger();
  for (const ledger of ledgers) {
    sum.runs += ledger.runs;
    sum.discarded += ledger.discarded;
    sum.elapsedMs = Math.max(sum.elapsedMs, ledger.elapsedMs);
    sum.discards = [...sum.discards, ...ledger.discards].slice(0, MAX_DISCARDS);
    sum.skippedFiles = [...new Set([...sum.skippedFiles, ...ledger.skippedFiles])];
    addCounts(sum.cpu, ledger.cpu);
    for (const { spec, outcomes, skips } of ledger.targets) {
      const tally = enrolTarget(sum, spec);
      addCounts(tally.outcomes, outcomes);
      for (const { reason, count } of skips) countSkip(tally, reason, count);
    }
    for (const [kind, tally] of Object.entries(ledger.kinds) as [Kind, KindTally][])
      addCounts(kindTallyOf(sum, kind), tally);
    for (const [key, failure] of Object.entries(ledger.seedFailures)) {
      const { hits = 0, shaders = [] } = sum.seedFailures[key] ?? {};
      const names = [...new Set([...shaders, ...failure.shaders])].slice(0, MAX_SHADER_NAMES);
      sum.seedFailures[key] = { ...failure, hits: hits + failure.hits, shaders: names };
    }
    for (const [key, bucket] of Object.entries(ledger.buckets)) {
      const { hits = 0, samples = [] } = sum.buckets[key] ?? {};
      sum.buckets[key] = { ...bucket, hits: hits + bucket.hits, samples: [...samples, ...bucket.samples] };
    }
  }
  for (const bucket of Object.values(sum.buckets)) {
    // By run, as one machine would have met them; but one that a shard had no time to shrink comes last.
    const lateness = ({ analysis }: Sample): number => (!analysis ? 2 : analysis.outcome === 'interrupted' ? 1 : 0);
    const candidates = bucket.samples.sort(
      (a, b) => lateness(a) - lateness(b) || a.run - b.run || a.campaignSeed - b.campaignSeed,
    );
    bucket.samples = [];
    for (const sample of candidates) if (wantsSample(bucket, sample.run)) bucket.samples.push(sample);
  }
  sum.timeline = Array.from({ length: TIMELINE_MARKS }, (_, at) => {
    const ms = (sum.elapsedMs * at) / TIMELINE_MARKS;
    return [ms, ledgers.reduce((runs, ledger) => runs + runsAt(ledger, ms), 0)];
  });
  return sum;
}

/** Whether two parts of one campaign have run indexes in common. */
function overlap(a: Part, b: Part): boolean {
  const campaignOf = ({ identity }: Part): string => digestOf({ ...identity, shard: undefined });
  const divisor = (x: number, y: number): number => (y === 0 ? x : divisor(y, x % y));
  return (
    campaignOf(a) === campaignOf(b) && (a.shard.index - b.shard.index) % divisor(a.shard.count, b.shard.count) === 0
  );
}

function merged(sources: readonly { path: string; state: State }[]): State {
  for (const [at, { path, state }] of sources.entries()) {
    const twin = sources
      .slice(0, at)
      .find((other) => other.state.parts.some((a) => state.parts.some((b) => overlap(a, b))));
    if (twin) throw new InputError(`${path}: it holds the same runs as ${twin.path}, which would be counted twice`);
  }
  const states = sources.map(({ state }) => state);
  const distinct = <T>(items: readonly T[]): T[] => [...new Map(items.map((item) => [digestOf(item), item])).values()];
  return {
    parts: states.flatMap(({ parts }) => parts),
    progress: undefined,
    complete: states.every(({ complete }) => complete),
    known: distinct(states.flatMap(({ known }) => known)),
    signatureRules: distinct(states.flatMap(({ signatureRules }) => signatureRules)),
    ledger: mergeLedgers(states.map(({ ledger }) => ledger)),
  };
}

function copyEvidence(folder: CampaignFolder, { ledger }: State, source: { path: string; state: State }): void {
  const own = new Set(samplesOf(source.state.ledger));
  for (const sample of samplesOf(ledger))
    if (own.has(sample)) folder.saveSample(sample.name, readSample(source.path, sample.name));
  for (const { name } of ledger.discards) {
    const from = join(source.path, 'discarded', name);
    if (!existsSync(from)) continue;
    folder.saveDiscard(
      name,
      packFiles(Object.fromEntries(readdirSync(from).map((file) => [file, readBytes(join(from, file))]))),
    );
  }
}

/** `known` replaces the lists that the campaigns ran with. */
export function writeReport(paths: readonly string[], out: string, known: readonly KnownBug[] | undefined): Summary {
  const sources = paths.map((path) => ({ path, state: readState(path) }));
  const isSource = existsSync(out) && paths.some((path) => realpathSync(path) === realpathSync(out));
  const isInPlace = isSource && paths.length === 1;
  const combined = isInPlace ? undefined : merged(sources);
  if (!isInPlace && (isSource || (holdsCampaign(out) && readState(out).progress)))
    throw new InputError(`${out}: the report would overwrite this campaign; choose another --out`);
  const folder = new CampaignFolder(out);
  try {
    const state = combined ?? readState(out);
    state.known = known ?? state.known;
    const kept = new Set(findingsOf(state).map(({ record }) => record.id));
    const earlier = holdsCampaign(out) ? findingsOf(readState(out)).map(({ record }) => record.id) : [];
    if (combined) for (const source of sources) copyEvidence(folder, state, source);
    folder.withdrawFindings(earlier.filter((id) => !kept.has(id)));
    folder.saveState(state);
    return publish(folder, state);
  } finally {
    folder.close();
  }
}
