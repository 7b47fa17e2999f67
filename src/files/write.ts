import { lstatSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fileError } from './system-error.ts';

export type FileContent = string | Uint8Array | Uint32Array;

/** Tells apart the drafts of processes, and of threads. */
const WRITER = `${process.pid}-${Math.floor(Math.random() * 1e9)}`;

/** The file that a link leads to, or undefined for a device or a pipe, which a rename would replace. */
function destinationOf(path: string): string | undefined {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found || found.isFile()) return path;
  const behind = statSync(path, { throwIfNoEntry: false });
  return !behind ? path : behind.isFile() ? realpathSync(path) : undefined;
}

/** Writes a group of files so that none is ever seen half written, and none is replaced until all are on disk. */
export function writeAllAtomically(files: readonly (readonly [path: string, content: FileContent])[]): void {
  const drafts: { path: string; draft: string; destination: string }[] = [];
  let current = '';
  try {
    for (const [path, content] of files) {
      current = path;
      const destination = destinationOf(path);
      const draft = `${destination}.${WRITER}.tmp`;
      if (destination !== undefined) drafts.push({ path, draft, destination });
      writeFileSync(destination === undefined ? path : draft, content);
    }
    for (const { path, draft, destination } of drafts) {
      current = path;
      renameSync(draft, destination);
    }
  } catch (error) {
    for (const { draft } of drafts) discard(draft);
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
