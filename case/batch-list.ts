import { dirname, resolve } from 'node:path';
import { InputError } from '../files/input-error.ts';
import { parseJson } from '../files/json.ts';
import { noteInput } from '../files/output-guard.ts';
import { readParsed } from '../files/read.ts';
import { givenFilesOf } from './side-files.ts';

export interface BatchEntry {
  readonly seed: string;
  readonly case: string;
}

/** The entries of a list, their paths resolved against its folder. Other keys are left to the list's owner. */
export function readBatchList(path: string): BatchEntry[] {
  const list = readParsed(path, parseJson);
  if (!Array.isArray(list)) throw new InputError(`${path}: expected an array of {"seed", "case"} objects`);
  return list.map((row, index) => {
    if (typeof row?.seed !== 'string' || typeof row.case !== 'string') {
      throw new InputError(`${path}: entry ${index} needs a "seed" path and a "case" path`);
    }
    const entry = { seed: resolve(dirname(path), row.seed), case: resolve(dirname(path), row.case) };
    // They are read only when their turn comes, and an earlier entry's output must not replace them.
    for (const file of [entry.seed, entry.case, ...Object.values(givenFilesOf(entry.seed))]) noteInput(file);
    return entry;
  });
}
