import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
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
  const visit = (path: string, above: readonly string[]): string[] => {
    try {
      const real = realpathSync(path);
      if (above.includes(real)) return [];
      return readdirSync(path, { withFileTypes: true }).flatMap((entry) => {
        const inner = join(path, entry.name);
        if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(inner))) return visit(inner, [...above, real]);
        return pattern.test(entry.name) ? inner : [];
      });
    } catch {
      return [path];
    }
  };
  return visit(folder, []).sort();
}
