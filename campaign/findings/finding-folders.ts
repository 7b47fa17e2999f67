// Keeps `findings/` in step with the state. What a user has added to a finding, or edited in it, is never touched.
import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256Of } from '../../case/digest.ts';
import { type PackedFiles, pack, unpack } from '../../case/packing.ts';
import { isFolder, listFolder } from '../../files/folders.ts';
import { unlessBadInput } from '../../files/input-error.ts';
import { formatJson } from '../../files/json.ts';
import { readBytes } from '../../files/read.ts';
import { type CampaignFolder, isPlainName } from '../state/folder.ts';
import type { Finding } from './findings.ts';
import { type FindingRecord, RECORD_FILE, readRecord } from './record.ts';

type Digests = NonNullable<FindingRecord['files']>;

const digestOfFile = (bytes: Uint8Array): string => sha256Of(bytes).slice(0, 12);

function digestsOf(files: PackedFiles): Digests {
  const names = Object.keys(files).filter(isPlainName);
  return Object.fromEntries(names.map((name) => [name, digestOfFile(unpack(files[name]))]));
}

export class FindingFolders {
  /** The text of each finding's record as last written, without the digests. */
  private readonly published = new Map<string, string>();

  constructor(private readonly folder: CampaignFolder) {}

  publish(findings: readonly Finding[]): void {
    for (const { record, sample } of findings) {
      const path = this.folder.findingPath(record.id);
      const text = JSON.stringify(record);
      if (this.published.get(record.id) === text && existsSync(path)) continue;
      const { files = {} } = this.folder.readSample(sample.name);
      const digests = digestsOf(files);
      const recordText = formatJson({ ...record, files: digests });
      if (existsSync(path)) {
        this.update(path, files, digests);
        this.folder.write(join(path, RECORD_FILE), recordText);
      } else this.folder.addFolder(path, { ...files, [RECORD_FILE]: pack(recordText) });
      this.published.set(record.id, text);
    }
  }

  /** Takes away the findings that the state does not have, such as one that shrinking gave another signature. */
  withdraw(ids: readonly string[]): void {
    for (const path of ids.map((id) => this.folder.findingPath(id)).filter(isFolder)) {
      const ours = this.untouchedIn(path);
      for (const name of [RECORD_FILE, ...ours]) rmSync(join(path, name), { force: true });
      if (listFolder(path).length === 0) rmdirSync(path);
    }
  }

  hasUsersWork(id: string): boolean {
    const path = this.folder.findingPath(id);
    return isFolder(path) && listFolder(path).length > 1 + this.untouchedIn(path).length;
  }

  /** Where a user has edited a file that has changed since, ours goes beside it. */
  private update(path: string, files: PackedFiles, digests: Digests): void {
    const [before, ours] = [this.digestsIn(path), this.untouchedIn(path)];
    for (const name of ours) if (!(name in digests)) rmSync(join(path, name));
    for (const [name, digest] of Object.entries(digests)) {
      const isUsers = existsSync(join(path, name)) && !ours.includes(name);
      if (!isUsers && (before?.[name] !== digest || !ours.includes(name)))
        this.folder.write(join(path, name), unpack(files[name]));
      else if (isUsers && before && before[name] !== digest && digestOfFile(readBytes(join(path, name))) !== digest)
        this.folder.write(join(path, `new-${name}`), unpack(files[name]));
    }
  }

  private digestsIn(path: string): Digests | undefined {
    return unlessBadInput(() => readRecord(path).files);
  }

  /** The files that are as we wrote them. */
  private untouchedIn(path: string): string[] {
    const written = Object.entries(this.digestsIn(path) ?? {}).filter(([name]) => isPlainName(name));
    return written.flatMap(([name, digest]) =>
      existsSync(join(path, name)) && digestOfFile(readBytes(join(path, name))) === digest ? name : [],
    );
  }
}
