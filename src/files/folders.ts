import { readdirSync, statSync } from 'node:fs';
import { fileError } from './system-error.ts';

/** False also for a path that cannot be looked at; whoever reads it next says why. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The names in a folder, sorted. */
export function listFolder(path: string): string[] {
  try {
    return readdirSync(path).sort();
  } catch (error) {
    throw fileError(path, 'read the folder', error);
  }
}
