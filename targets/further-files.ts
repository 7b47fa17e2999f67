import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from '../files/system-error.ts';
import type { FileContent } from '../files/write.ts';

/** Gives a call a file in the folder of one of its others, and answers the path. */
export function writeBeside(other: string, name: string, content: FileContent): string {
  const path = join(dirname(other), name);
  try {
    writeFileSync(path, content);
  } catch (error) {
    throw fileError(path, 'write', error);
  }
  return path;
}
