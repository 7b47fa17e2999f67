import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { threadId } from 'node:worker_threads';
import { fileError } from './system-error.ts';

export type FileContent = string | Uint8Array | Uint32Array;

/** Writes a group of files so that none is ever seen half written, and none is replaced until all are on disk. */
export function writeAllAtomically(files: readonly (readonly [path: string, content: FileContent])[]): void {
  const draftOf = (path: string): string => `${path}.${process.pid}-${threadId}.tmp`;
  let current = '';
  try {
    for (const [path, content] of files) {
      current = path;
      writeFileSync(draftOf(path), content);
    }
    for (const [path] of files) {
      current = path;
      renameSync(draftOf(path), path);
    }
  } catch (error) {
    for (const [path] of files) discard(draftOf(path));
    throw fileError(current, 'write', error);
  }
}

export function writeAtomically(path: string, content: FileContent): void {
  writeAllAtomically([[path, content]]);
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw fileError(path, 'create the folder', error);
  }
}

function discard(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // The failure that brought us here is the one to report.
  }
}
