// Writes the report of one campaign again, or one report for several campaigns or shards.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { SOURCES } from '../../case/case.ts';
import { digestOf } from '../../case/digest.ts';
import { packFiles } from '../../case/packing.ts';
import { isFolder, listFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { readBytes } from '../../files/read.ts';
import type { Kind } from '../../proto/schema.ts';
import { earlierPath } from '../findings/earlier.ts';
import { FindingFolders } from '../findings/finding-folders.ts';
import { findingsOf } from '../findings/findings.ts';
import type { KnownBug } from '../findings/known.ts';
import { mergedBucket } from '../state/buckets.ts';
import { addSeedTally, countReason, type SeedTally } from '../state/depth.ts';
import { CampaignFolder } from '../state/folder.ts';
import {
  emptyLedger,
  enrolTarget,
  type KindTally,
  kindTallyOf,
  type Ledger,
  MAX_DISCARDS,
  samplesOf,
} from '../state/ledger.ts';
import { holdsCampaign, type Loaded, loadCampaign, readSample } from '../state/loading.ts';
import type { Part, State } from '../state/state.ts';
import { publish } from './publish.ts';
import type { Summary } from './summary.ts';

interface Source extends Loaded {
  readonly path: string;
}

export interface ReportOptions {
  /** For this report alone, in place of the lists that the campaigns ran with. */
  readonly known?: readonly KnownBug[] | undefined;
  /** Lets it replace a report of other campaigns. */
  readonly overwrite?: boolean | undefined;
}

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
    sum.notes.push(...ledger.notes);
    if (ledger.unread) sum.unread = [...(sum.unread ?? []), ...ledger.unread];
    addCounts(sum.cpu, ledger.cpu);
    for (const { spec, outcomes, skips, cases, recentCases, outage, seeds = {}, edges } of ledger.targets) {
      const tally = enrolTarget(sum, spec);
      addCounts(tally.outcomes, outcomes);
      addCounts(tally.cases, cases);
      addCounts(tally.recentCases, recentCases);
      tally.outage ??= outage;
      for (const { reason, count } of skips) countReason(tally.skips, reason, count);
      tally.seeds ??= {};
      for (const [name, seed] of Object.entries(seeds) as [`:${string}`, SeedTally][])
        addSeedTally(tally.seeds, name, seed);
      // Which edges they were is not known here, so the parts are taken to overlap.
      if (edges !== undefined) tally.edges = Math.max(tally.edges ?? 0, edges);
    }
    for (const [kind, tally] of Object.entries(ledger.kinds) as [Kind, KindTally][])
      addCounts(kindTallyOf(sum, kind), tally);
    for (const [key, bucket] of Object.entries(ledger.buckets))
      sum.buckets[key] = mergedBucket(sum.buckets[key], bucket);
    for (const source of SOURCES)
      sum.sources = { ...sum.sources, [source]: (sum.sources?.[source] ?? 0) + (ledger.sources?.[source] ?? 0) };
  }
  sum.timeline = Array.from({ length: TIMELINE_MARKS }, (_, at) => {
    const ms = (sum.elapsedMs * at) / TIMELINE_MARKS;
    const edges = ledgers.map(({ timeline }) => timeline.findLast(([time]) => time <= ms)?.[2] ?? 0);
    return [ms, ledgers.reduce((runs, ledger) => runs + runsAt(ledger, ms), 0), Math.max(...edges)];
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

function merged(sources: readonly Source[]): State {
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
    wasStoppedByHand: states.every(({ complete, wasStoppedByHand }) => complete || wasStoppedByHand),
    known: distinct(states.flatMap(({ known }) => known)),
    signatureRules: distinct(states.flatMap(({ signatureRules }) => signatureRules)),
    earlier: states.some(({ earlier }) => earlier)
      ? distinct(states.flatMap(({ earlier = [] }) => earlier))
      : undefined,
    baseline: states.find(({ baseline }) => baseline)?.baseline,
    ledger: mergeLedgers(states.map(({ ledger }) => ledger)),
  };
}

/** Campaigns with one random seed, as all of `check` have, give the same name to different samples. */
function copySamples(folder: CampaignFolder, { ledger }: State, sources: readonly Source[]): void {
  const kept = new Set(samplesOf(ledger));
  const names = new Set<string>();
  for (const { path, state, changedSamples } of sources) {
    for (const sample of samplesOf(state.ledger).filter((one) => kept.has(one))) {
      const stored = changedSamples.get(sample.name) ?? readSample(path, sample.name);
      if (names.has(sample.name)) Object.assign(sample, { name: `${sample.name}-${digestOf(stored, 8)}` });
      names.add(sample.name);
      folder.saveSample(sample.name, stored);
    }
  }
}

function copyFolders(folder: CampaignFolder, { ledger }: State, source: Source): void {
  const copy = (parentOf: (campaign: string) => string, name: string): void => {
    const from = join(parentOf(source.path), name);
    if (!isFolder(from)) return;
    const files = listFolder(from).map((file) => [file, readBytes(join(from, file))]);
    folder.keepFolder(parentOf(folder.path), name, packFiles(Object.fromEntries(files)));
  };
  for (const { name } of ledger.discards) copy((campaign) => join(campaign, 'discarded'), name);
  for (const { id } of source.state.earlier ?? []) copy(earlierPath, id);
}

/** A report is brought up to date by one that has all its campaigns, and is lost to any other. */
function refuseToReplace(out: string, combined: State, overwrite: boolean): void {
  if (!holdsCampaign(out)) return;
  const { state } = loadCampaign(out);
  if (state.progress) throw new InputError(`${out}: the report would overwrite this campaign; choose another --out`);
  const coming = new Set(combined.parts.map((part) => digestOf(part)));
  const ids = new Set(findingsOf(combined).map(({ record }) => record.id));
  const keepsAll =
    state.parts.every((part) => coming.has(digestOf(part))) &&
    Object.keys(state.ledger.buckets).every((key) => key in combined.ledger.buckets);
  if (overwrite || keepsAll || findingsOf(state).every(({ record }) => ids.has(record.id))) return;
  throw new InputError(`${out}: it holds the findings of other campaigns; choose another --out, or give --overwrite`);
}

export function writeReport(
  paths: readonly string[],
  out: string,
  { known, overwrite = false }: ReportOptions = {},
): Summary {
  const sources = paths.map((path) => ({ path, ...loadCampaign(path) }));
  const isSource = existsSync(out) && paths.some((path) => realpathSync(path) === realpathSync(out));
  if (isSource && paths.length > 1)
    throw new InputError(`${out}: the report would overwrite this campaign; choose another --out`);
  const combined = isSource ? undefined : merged(sources);
  if (combined) refuseToReplace(out, combined, overwrite);
  const folder = new CampaignFolder(out);
  try {
    const earlier = folder.load();
    const state = combined ?? (earlier as State);
    if (combined) {
      copySamples(folder, combined, sources);
      for (const source of sources) copyFolders(folder, combined, source);
      const kept = new Set(findingsOf(combined).map(({ record }) => record.id));
      const ids = earlier ? findingsOf(earlier).map(({ record }) => record.id) : [];
      new FindingFolders(folder).withdraw(ids.filter((id) => !kept.has(id)));
      folder.saveState(combined);
      folder.dropSamplesBeside(combined);
    }
    return publish(folder, { ...state, known: known ?? state.known });
  } finally {
    folder.close();
  }
}
