// Writes many variants into one folder, which then holds those of one run.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isFolder, listFolder } from '../files/folders.ts';
import { InputError } from '../files/input-error.ts';
import { isInput } from '../files/output-guard.ts';
import { makeFolder } from '../files/write.ts';
import { ModuleOutput, type Written } from './module-output.ts';
import { sideFilesOf } from './side-files.ts';

interface Batch {
  readonly folder: string;
  readonly count: number;
  stemOf(index: number): string;
  /** What the stems of any such run look like. */
  readonly pattern: RegExp;
  /** Such modules are told from a user's own by the stamp on their inputs. */
  readonly lacksSequences?: boolean;
  /** Undefined for one that cannot be made. It is called once for each index. */
  make(index: number): Written | undefined;
  readonly overwrite: boolean | undefined;
}

function removeVariant(path: string): void {
  for (const file of [path, ...Object.values(sideFilesOf(path))]) if (!isInput(file)) rmSync(file, { force: true });
}

/** A run that is repeated to the byte changes nothing. Any other is refused before a file is written. */
export function writeBatch({ folder, count, stemOf, pattern, lacksSequences, make, overwrite }: Batch): void {
  const present = new Set(isFolder(folder) ? listFolder(folder) : []);
  const presentStems = new Set(
    [...present].map((name) => name.replace(/\.(spv|transformations|facts|inputs\.json)$/, '')),
  );
  const occupied = new Map<string, number>();
  for (let index = 0; index < count && present.size > 0; index++)
    if (presentStems.has(stemOf(index))) occupied.set(stemOf(index), index);
  const pathOf = (stem: string): string => join(folder, `${stem}.spv`);
  const isLeftOver = (name: string): boolean => present.has(name) && !isInput(join(folder, name));
  const isEarlierVariant = (stem: string): boolean =>
    isLeftOver(`${stem}.spv`) &&
    (lacksSequences ? new ModuleOutput(pathOf(stem)).hasOurStamp : isLeftOver(`${stem}.transformations`));
  const strays = [...presentStems]
    .filter((stem) => pattern.test(stem) && !occupied.has(stem) && isEarlierVariant(stem))
    .map(pathOf);
  if (strays.length > 0 && !overwrite)
    throw new InputError(
      `${strays[0]}: the folder holds variants of another run; choose another --out, or give --overwrite`,
    );

  const outputAt = (index: number): ModuleOutput =>
    new ModuleOutput(pathOf(stemOf(index)), { overwrite, isInBatch: true });
  const checked = new Map((overwrite ? [] : [...occupied.values()]).map((index) => [index, make(index)]));
  for (const [index, written] of checked) if (written) outputAt(index).check(written);
  for (const path of strays) removeVariant(path);
  makeFolder(folder);
  for (let index = 0; index < count; index++) {
    const written = checked.has(index) ? checked.get(index) : make(index);
    if (written && occupied.has(stemOf(index))) outputAt(index).write(written);
    else if (written) outputAt(index).writeNew(written);
    else if (overwrite && isEarlierVariant(stemOf(index))) removeVariant(pathOf(stemOf(index)));
  }
}
