import { readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, normalize, resolve, sep } from 'node:path';
import { walkSync } from '@nodelib/fs.walk';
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

export function isInside(path: string, folder: string): boolean {
  return `${resolve(path)}${sep}`.startsWith(join(resolve(folder), sep));
}

/**
 * The files in and below a folder whose names match, sorted. Links are followed, but not in circles. A folder that
 * cannot be read stands for itself, so that whoever reads it says why.
 */
export function findFiles(folder: string, pattern: RegExp): string[] {
  const unreadable: string[] = [];
  const found = walkSync(folder, {
    followSymbolicLinks: true,
    throwErrorOnBrokenSymbolicLink: false,
    deepFilter: ({ path }) => !leadsBack(path, folder),
    entryFilter: ({ name, dirent }) => !dirent.isDirectory() && pattern.test(name),
    errorFilter: ({ path = folder }) => unreadable.push(path) > 0,
  });
  return [...found.map(({ path }) => path), ...unreadable].map(normalize).sort();
}

/** Whether a folder is one that the walk from `top` has passed through to reach it. */
function leadsBack(path: string, top: string): boolean {
  const real = realpathSync(path);
  for (let above = dirname(path); realpathSync(above) !== real; above = dirname(above))
    if (resolve(above) === resolve(top)) return false;
  return true;
}
