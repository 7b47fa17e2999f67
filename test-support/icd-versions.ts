import { readFileSync } from 'node:fs';
import { basename } from 'node:path';

const versionOf = (icd: string): string => JSON.parse(readFileSync(icd, 'utf8')).ICD.api_version;
const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

export const newestFirst = (a: string, b: string): number => compareVersions(versionOf(b), versionOf(a));

/** One that offers Vulkan 1.4 has the mesh and ray tracing stages, which Debian 12's lacks. */
export function isCurrentLavapipe(icd: string): boolean {
  return basename(icd).startsWith('lvp') && compareVersions(versionOf(icd), '1.4') >= 0;
}
