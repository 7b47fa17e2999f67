import { dirname, resolve } from 'node:path';
import { InputError } from '../files/input-error.ts';
import { parseJson } from '../files/json.ts';
import { readParsed } from '../files/read.ts';

interface BatchCase {
  readonly seed: string;
  readonly case: string;
}

/** The cases of a list, their paths resolved against its folder. Other keys are left to the list's owner. */
export function readBatchList(path: string): BatchCase[] {
  const list = readParsed(path, parseJson);
  if (!Array.isArray(list)) throw new InputError(`${path}: expected an array of {"seed", "case"} objects`);
  return list.map((row, index) => {
    if (typeof row?.seed !== 'string' || typeof row.case !== 'string') {
      throw new InputError(`${path}: entry ${index} needs a "seed" path and a "case" path`);
    }
    return { seed: resolve(dirname(path), row.seed), case: resolve(dirname(path), row.case) };
  });
}
