import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileError } from '../files/system-error.ts';
import type { FileContent } from '../files/write.ts';

/** Gives a call one more file in the folder of its input, and answers the path. */
export function writeBeside(input: string, name: string, content: FileContent): string {
  const path = join(dirname(input), name);
  try {
    writeFileSync(path, content);
  } catch (error) {
    throw fileError(path, 'write', error);
  }
  return path;
}
