// Reads a campaign's folder, whatever version wrote it and whatever has befallen it. Nothing here writes.
import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type PackedFiles, packFiles } from '../../case/packing.ts';
import { isFolder, listFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { readBytes } from '../../files/read.ts';
import { findingsOf } from '../findings/findings.ts';
import { type FindingRecord, RECORD_FILE, readRecord } from '../findings/record.ts';
import { adoptFinding } from './adoption.ts';
import { emptyLedger, enrolTarget } from './ledger.ts';
import { Migration } from './migration.ts';
import {
  hasStateFile,
  NewerFormat,
  STATE_VERSION,
  type State,
  type StoredSample,
  samplePath,
  statePaths,
  unseal,
} from './state.ts';

export interface Loaded {
  readonly state: State;
  /** The samples that had to be upgraded or rebuilt, and so differ from their files. */
  readonly changedSamples: Map<string, StoredSample>;
  /** The state files that could not be read. */
  readonly damaged: readonly string[];
  readonly migration?: Migration | undefined;
}

export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NewerFormat || !(error instanceof InputError)) throw error;
    return undefined;
  }
}

function recordsIn(folder: string): FindingRecord[] {
  const findings = join(folder, 'findings');
  return (isFolder(findings) ? listFolder(findings) : []).flatMap((id) => {
    const record = unlessDamaged(() => readRecord(join(findings, id)));
    return record?.id === id ? record : [];
  });
}

export function holdsCampaign(folder: string): boolean {
  return hasStateFile(folder) || (recordsIn(folder).length > 0 && existsSync(join(folder, 'summary.json')));
}

export function filesOfFinding(path: string): PackedFiles | undefined {
  const record = unlessDamaged(() => readRecord(path));
  if (!record) return undefined;
  const names = listFolder(path).filter(
    (name) => name !== RECORD_FILE && (!record.files || name in record.files) && statSync(join(path, name)).isFile(),
  );
  return packFiles(Object.fromEntries(names.map((name) => [name, readBytes(join(path, name))])));
}

/** The findings are all that is left. An empty identity lets the campaign resume with any settings. */
function stateFromFindings(folder: string): State {
  const records = recordsIn(folder).sort((a, b) => b.hits - a.hits);
  const ledger = emptyLedger();
  for (const record of records) {
    enrolTarget(ledger, { ...record.targetSpec, name: record.target });
    adoptFinding(ledger.buckets, record);
  }
  return {
    parts: [{ seed: records[0]?.campaignSeed ?? 0, shard: { index: 0, count: 1 }, identity: {} }],
    progress: { id: randomUUID(), steering: undefined, budgetStartMs: 0, issued: 0, open: [] },
    complete: false,
    known: [],
    signatureRules: records[0]?.signatureRules ?? [],
    ledger,
  };
}

/** Upgrades each sample of version 1, takes a damaged one from its finding, and drops it if it has none. */
function loadSamples(folder: string, state: State, migration: Migration | undefined): Loaded['changedSamples'] {
  const changed = new Map<string, StoredSample>();
  const ids = new Map(findingsOf(state).map(({ sample, record }) => [sample, record.id]));
  for (const bucket of Object.values(state.ledger.buckets)) {
    for (const sample of bucket.samples) {
      const read = unlessDamaged(() =>
        unseal<Parameters<Migration['upgradeSample']>[0]>(samplePath(folder, sample.name)),
      );
      if (read && migration && read.formatVersion < STATE_VERSION)
        changed.set(sample.name, migration.upgradeSample(read.content));
      if (read) continue;
      const files = ids.has(sample) ? filesOfFinding(join(folder, 'findings', ids.get(sample) as string)) : undefined;
      if (files && sample.analysis) {
        changed.set(sample.name, { files });
        if (sample.analysis.outcome === 'interrupted')
          sample.analysis = { ...sample.analysis, outcome: 'out-of-calls' };
      } else {
        bucket.samples = bucket.samples.filter((other) => other !== sample);
        state.ledger.notes.push(`the stored case of run ${sample.run} was damaged and is lost: ${bucket.signature}`);
      }
    }
  }
  return changed;
}

export function loadCampaign(folder: string): Loaded {
  if (!holdsCampaign(folder))
    throw new InputError(`${folder}: ${existsSync(folder) ? "not a campaign's folder" : 'there is no such folder'}`);
  const paths = statePaths(folder);
  const copies = paths.map((path) =>
    unlessDamaged(() => unseal<State & ConstructorParameters<typeof Migration>[0]>(path)),
  );
  const damaged = paths.filter((path, at) => !copies[at] && existsSync(path));
  const read = copies.find(Boolean);
  const migration = read && read.formatVersion < STATE_VERSION ? new Migration(read.content) : undefined;
  const state = migration?.state ?? read?.content ?? stateFromFindings(folder);
  if (!read)
    state.ledger.notes.push(
      'the state was damaged and is rebuilt from the findings; the counts of runs and calls, and the hits that were not filed, are lost',
    );
  else if (!copies[0])
    state.ledger.notes.push(`state/${basename(paths[0])} was damaged, so its copy is used; the last runs may be lost`);
  return { state, changedSamples: loadSamples(folder, state, migration), damaged, migration };
}

export function readSample(folder: string, name: string): StoredSample {
  return unseal<StoredSample>(samplePath(folder, name)).content;
}
