import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf } from '../../case/digest.ts';
import { type PackedFiles, unpack } from '../../case/packing.ts';
import { isFolder, isInside, listFolder } from '../../files/folders.ts';
import { InputError } from '../../files/input-error.ts';
import { formatJson } from '../../files/json.ts';
import { fileError } from '../../files/system-error.ts';
import { type FileContent, makeFolder, writeViaDraft } from '../../files/write.ts';
import type { Guidance } from '../../fuzz/guidance.ts';
import { findingsOf } from '../findings/findings.ts';
import { samplesOf } from './ledger.ts';
import { holdsCampaign, type Loaded, loadCampaign, readSample } from './loading.ts';
import { lock } from './lock.ts';
import { type State, type StoredSample, samplePath, seal, statePaths } from './state.ts';

export const REPORT_FILES = ['summary.json', 'summary.md', 'junit.xml', 'report.html'] as const;
const OWN_FOLDERS = ['findings', 'discarded', 'state'];
const DRAFTS = 'spvmorph-drafts';
const OWNER = 'spvmorph-owner';

/** Names may come from another machine. */
export const isPlainName = (name: string): boolean => /^\w[\w.+-]*$/.test(name);

/** Whether a file lies where a campaign in `folder` puts files of its own. */
export function isFiledIn(folder: string, path: string): boolean {
  return [...OWN_FOLDERS, ...REPORT_FILES].some((name) => isInside(path, join(folder, name)));
}

/** A folder may hold anything beside a campaign, but nothing of someone else's under the names that a campaign uses. */
function refuseForeign(folder: string): void {
  if (!existsSync(folder) || holdsCampaign(folder) || existsSync(join(folder, 'state', OWNER))) return;
  const taken = [...REPORT_FILES, ...OWN_FOLDERS].find((name) => {
    const path = join(folder, name);
    return isFolder(path) ? listFolder(path).length > 0 : existsSync(path);
  });
  if (taken)
    throw new InputError(`${folder}: it is no campaign's folder, and has a ${taken} of its own; choose another --out`);
}

/** A campaign's folder, locked for this process to write. Each change is flushed and then renamed into place. */
export class CampaignFolder {
  private readonly unlock: () => void;
  private readonly drafts: string;

  constructor(readonly path: string) {
    refuseForeign(path);
    makeFolder(join(path, 'state'));
    this.unlock = lock(join(path, 'state', OWNER), path);
    this.drafts = join(path, 'state', DRAFTS);
    rmSync(this.drafts, { recursive: true, force: true });
    for (const folder of [this.drafts, join(path, 'state', 'samples'), join(path, 'findings')]) makeFolder(folder);
  }

  /** The state that is there, if any, with its upgrade or repair written back. */
  load(): State | undefined {
    if (!holdsCampaign(this.path)) return undefined;
    const loaded = loadCampaign(this.path);
    if (loaded.migration || loaded.damaged.length + loaded.changedSamples.size > 0) this.writeBack(loaded);
    return loaded.state;
  }

  findingPath(id: string): string {
    return join(this.path, 'findings', id);
  }

  saveState(state: State): void {
    const text = seal(state);
    for (const path of statePaths(this.path)) this.write(path, text);
  }

  readSample(name: string): StoredSample {
    return readSample(this.path, name);
  }

  saveSample(name: string, sample: StoredSample): void {
    if (!isPlainName(name)) throw new InputError(`${this.path}: "${name}" cannot name a sample`);
    this.write(samplePath(this.path, name), seal(sample));
  }

  /** Only for a sample that the saved state does not name. */
  dropSample(name: string): void {
    if (isPlainName(name)) rmSync(samplePath(this.path, name), { force: true });
  }

  /** Logs what a snapshot gives to the draw of a case, and answers its name. */
  logGuidance({ tried: _, ...steering }: Guidance): string {
    const name = digestOf(steering, 12);
    makeFolder(join(this.path, 'state', 'guidance'));
    this.write(join(this.path, 'state', 'guidance', `${name}.json`), formatJson({ formatVersion: 1, ...steering }));
    return name;
  }

  saveDiscard(name: string, files: PackedFiles): void {
    this.keepFolder(join(this.path, 'discarded'), name, files);
  }

  /** One that is there already stays as it is. */
  keepFolder(parent: string, name: string, files: PackedFiles): void {
    makeFolder(parent);
    if (isPlainName(name) && !existsSync(join(parent, name))) this.addFolder(join(parent, name), files);
  }

  /** It goes whole or not at all. */
  dropFolder(parent: string, name: string): void {
    if (!isPlainName(name) || !existsSync(join(parent, name))) return;
    const draft = join(this.drafts, 'dropped');
    renameSync(join(parent, name), draft);
    rmSync(draft, { recursive: true });
  }

  write(path: string, content: FileContent): void {
    writeViaDraft(path, content, join(this.drafts, 'file'), { flush: true });
    // The new name must be on the disk too, before anything that relies on it.
    const folder = openSync(dirname(path), 'r');
    fsyncSync(folder);
    closeSync(folder);
  }

  /** The folder appears whole or not at all. */
  addFolder(path: string, files: PackedFiles): void {
    const draft = join(this.drafts, 'folder');
    makeFolder(draft);
    try {
      for (const name of Object.keys(files).filter(isPlainName))
        writeFileSync(join(draft, name), unpack(files[name]), { flush: true });
      renameSync(draft, path);
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      throw fileError(path, 'write', error);
    }
  }

  close(): void {
    rmSync(this.drafts, { recursive: true, force: true });
    this.unlock();
  }

  /** The state goes last, so that whatever is cut short is done again. */
  private writeBack({ state, changedSamples, damaged, migration }: Loaded): void {
    for (const [name, sample] of changedSamples) this.saveSample(name, sample);
    for (const path of damaged) renameSync(path, `${path}.damaged`);
    if (migration) {
      for (const { record, sample } of findingsOf(state))
        migration.maskFinding(this.findingPath(record.id), Object.keys(this.readSample(sample.name).files ?? {}));
      this.dropSamplesBeside(state);
    }
    this.saveState(state);
  }

  /** Deletes the samples that the state no longer names. */
  dropSamplesBeside({ ledger }: State): void {
    const kept = new Set(samplesOf(ledger).map(({ name }) => `${name}.json`));
    const folder = join(this.path, 'state', 'samples');
    for (const name of listFolder(folder))
      if (/^[\da-f]{16}-[\w-]+\.json$/.test(name) && !kept.has(name)) rmSync(join(folder, name));
  }
}
