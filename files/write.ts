import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { STANDARD_STREAM } from './read.ts';
import { fileError } from './system-error.ts';

export type FileContent = string | Uint8Array | Uint32Array;

/** Contents by file name. */
export type Files = Readonly<Record<string, FileContent>>;

export function bufferOf(content: FileContent): Buffer {
  if (typeof content === 'string') return Buffer.from(content);
  return Buffer.from(content.buffer, content.byteOffset, content.byteLength);
}

/**
 * The file is never seen half written. It keeps its mode, and a link stays a link. `flush` is for what cannot be made
 * again, and waits for the disk.
 */
export function writeAtomically(path: string, content: FileContent, { flush = false } = {}): void {
  try {
    if (path === STANDARD_STREAM) process.stdout.write(bufferOf(content));
    // A rename would replace a device or a pipe.
    else if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(path, content);
    // The library's own write does not notice when a full disk takes only part of the content.
    else writeFileAtomic.sync(path, '', { fsync: flush, tmpfileCreated: (draft) => writeFileSync(draft, content) });
  } catch (error) {
    throw fileError(path, 'write', error);
  }
}

/** Writes a file in a folder whose names are ours, by way of `draft`. That is several times quicker than the above. */
export function writeViaDraft(path: string, content: FileContent, draft: string, { flush = false } = {}): void {
  try {
    writeFileSync(draft, content, { flush });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw fileError(path, 'write', error);
  }
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw fileError(path, 'create the folder', error);
  }
}
