import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { PackedFiles } from '../../case/packing.ts';
import { pack, unpack } from '../../case/packing.ts';
import { isFolder, isInside } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { readText } from '../../files/read.ts';
import { fileError } from '../../files/system-error.ts';
import { makeFolder, writeAtomically } from '../../files/write.ts';
import type { Finding } from '../findings/findings.ts';
import { RECORD_FILE } from '../findings/record.ts';
import { lock } from './lock.ts';
import { readSample, type State, type StoredSample, samplePath, seal, statePath } from './state.ts';

/** Names may come from another machine. */
const isPlainName = (name: string): boolean => /^\w[\w.+-]*$/.test(name);

/** Whether a file lies where a campaign in `folder` puts modules of its own. */
export function isFiledIn(folder: string, path: string): boolean {
  return ['findings', 'discarded', 'state'].some((name) => isInside(path, join(folder, name)));
}

/** A campaign's folder, locked for this process to write. Each change is a rename, so being killed leaves nothing half written. */
export class CampaignFolder {
  private readonly unlock: () => void;
  private readonly drafts: string;
  /** The text of each finding's record as last written. */
  private readonly published = new Map<string, string>();

  constructor(readonly path: string) {
    const state = join(path, 'state');
    makeFolder(join(state, 'samples'));
    this.unlock = lock(join(state, 'owner'), path);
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
    this.unlock();
  }

  private findingIds(): string[] {
    return readdirSync(join(this.path, 'findings')).filter((id) => isFolder(this.findingPath(id)));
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
    for (const name of names) writeAtomically(join(draft, name), unpack(files[name]));
    try {
      this.moveAway(folder);
      renameSync(draft, folder);
    } catch (error) {
      throw fileError(folder, 'write', error);
    }
  }
}
