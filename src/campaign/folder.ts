// A campaign's folder. `state/` is the truth; findings and reports are written from it, and can be written again.
import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, naming } from '../files/input-error.ts';
import { parseJson, readText } from '../files/read.ts';
import { fileError } from '../files/system-error.ts';
import { makeFolder, writeAllAtomically, writeAtomically } from '../files/write.ts';
import { RECORD_FILE } from './finding-record.ts';
import type { Finding } from './findings.ts';
import type { KnownBug } from './known.ts';
import type { Ledger } from './ledger.ts';
import { type Lock, lockFolder } from './lock.ts';
import { digestOf, pack, type SignatureRule, unpack } from './plan.ts';
import type { Steering } from './steering.ts';
import type { Hit, PackedFiles } from './tasks.ts';

const FORMAT_VERSION = 1;

export interface Shard {
  /** From 0. */
  readonly index: number;
  readonly count: number;
}

/** What must stay the same for run i to be the same, by the name that an error gives it. */
export type Identity = Readonly<Record<string, unknown>>;

/** One campaign's share of a folder. A merged report has several. */
export interface Part {
  readonly seed: number;
  readonly shard: Shard;
  readonly identity: Identity;
}

/** How far a campaign has come. */
export interface Progress {
  /** Names its queue on a farm. */
  readonly id: string;
  /** Absent without guidance. */
  readonly steering: Steering | undefined;
  /** The elapsed time at which the current `--time` began. */
  budgetStartMs: number;
}

export interface State {
  readonly parts: readonly Part[];
  /** Absent in a merged report. */
  readonly progress: Progress | undefined;
  /** Whether the budget was used up. */
  complete: boolean;
  known: readonly KnownBug[];
  readonly signatureRules: readonly SignatureRule[];
  readonly ledger: Ledger;
}

/** A sample's file: the hit and, once it is shrunk, the files of its finding. */
interface StoredSample {
  readonly hit: Hit;
  readonly files?: PackedFiles;
}

const statePath = (folder: string): string => join(folder, 'state', 'campaign.json');
const samplePath = (folder: string, name: string): string => join(folder, 'state', 'samples', `${name}.json`);

/** Names may come from another machine. */
const isPlainName = (name: string): boolean => /^\w[\w.+-]*$/.test(name);

function seal(content: unknown): string {
  return JSON.stringify({ formatVersion: FORMAT_VERSION, digest: digestOf(content), content });
}

function unseal<T>(path: string): T {
  const text = readText(path);
  return naming(path, () => {
    const { formatVersion, digest, content } = Object(parseJson(text));
    if (formatVersion > FORMAT_VERSION) throw new InputError(`format version ${formatVersion} needs a newer spvmorph`);
    if (content === undefined || digest !== digestOf(content))
      throw new InputError('the file is damaged or was edited');
    return content;
  });
}

export function holdsCampaign(folder: string): boolean {
  return existsSync(statePath(folder));
}

export function readState(folder: string): State {
  if (holdsCampaign(folder)) return unseal(statePath(folder));
  throw new InputError(`${folder}: ${existsSync(folder) ? "not a campaign's folder" : 'there is no such folder'}`);
}

export function readSample(folder: string, name: string): StoredSample {
  return unseal(samplePath(folder, name));
}

/** A folder that this process may write. Each change is a rename, so being killed leaves nothing half written. */
export class CampaignFolder {
  private readonly lock: Lock;
  private readonly drafts: string;
  /** The text of each finding's record as last written. */
  private readonly published = new Map<string, string>();

  constructor(readonly path: string) {
    const state = join(path, 'state');
    makeFolder(join(state, 'samples'));
    this.lock = lockFolder(state, path);
    this.drafts = join(state, 'drafts');
    makeFolder(join(path, 'findings'));
    rmSync(this.drafts, { recursive: true, force: true });
    for (const folder of [
      path,
      state,
      join(state, 'samples'),
      ...this.findingIds().map((id) => this.findingPath(id)),
    ]) {
      for (const name of readdirSync(folder)) if (/\.\d+-\d+\.tmp$/.test(name)) rmSync(join(folder, name));
    }
  }

  findingPath(id: string): string {
    return join(this.path, 'findings', id);
  }

  saveState(state: State): void {
    this.lock.check();
    writeAtomically(statePath(this.path), seal(state));
  }

  saveSample(name: string, sample: StoredSample): void {
    if (!isPlainName(name)) throw new InputError(`${this.path}: "${name}" cannot name a sample`);
    writeAtomically(samplePath(this.path, name), seal(sample));
  }

  saveDiscard(name: string, files: PackedFiles): void {
    makeFolder(join(this.path, 'discarded'));
    if (isPlainName(name)) this.replaceFolder(join(this.path, 'discarded', name), files);
  }

  /** Makes `findings/` hold these findings. A folder is rewritten only if it shows another sample than before. */
  publishFindings(findings: readonly Finding[]): void {
    this.lock.check();
    for (const { record, sample } of findings) {
      const folder = this.findingPath(record.id);
      const text = `${JSON.stringify(record, null, 2)}\n`;
      if (this.published.get(record.id) === text && existsSync(folder)) continue;
      const old = this.storedRecord(record.id);
      const isCurrent = (['campaignSeed', 'run', 'calls', 'shrunk'] as const).every(
        (key) => old?.[key] === record[key],
      );
      if (isCurrent) writeAtomically(join(folder, RECORD_FILE), text);
      else this.replaceFolder(folder, { ...readSample(this.path, sample).files, [RECORD_FILE]: pack(text) });
      this.published.set(record.id, text);
    }
  }

  /** Takes away findings of ours that the state no longer has, such as one that shrinking gave another signature. */
  withdrawFindings(ids: readonly string[]): void {
    for (const id of ids) this.moveAway(this.findingPath(id));
  }

  close(): void {
    rmSync(this.drafts, { recursive: true, force: true });
    this.lock.release();
  }

  private findingIds(): string[] {
    return readdirSync(join(this.path, 'findings')).filter((id) =>
      statSync(this.findingPath(id), { throwIfNoEntry: false })?.isDirectory(),
    );
  }

  private storedRecord(id: string): Partial<Finding['record']> | undefined {
    try {
      return JSON.parse(readText(join(this.findingPath(id), RECORD_FILE)));
    } catch {
      return undefined;
    }
  }

  private moveAway(folder: string): void {
    if (!existsSync(folder)) return;
    const old = join(this.drafts, 'old');
    makeFolder(this.drafts);
    renameSync(folder, old);
    rmSync(old, { recursive: true });
  }

  private replaceFolder(folder: string, files: PackedFiles): void {
    const draft = join(this.drafts, 'new');
    makeFolder(draft);
    const names = Object.keys(files).filter(isPlainName);
    writeAllAtomically(names.map((name) => [join(draft, name), unpack(files[name])]));
    try {
      this.moveAway(folder);
      renameSync(draft, folder);
    } catch (error) {
      throw fileError(folder, 'write', error);
    }
  }
}
