// No command replaces a file that it has read. Reading notes each file here, so a new command is covered as it is.
import { type BigIntStats, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from './input-error.ts';
import { fileError } from './system-error.ts';

/** By device and inode, which sees through links and other spellings of a path. */
const inputs = new Set<string>();

export function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const identityOf = (stats: BigIntStats | undefined): string | undefined =>
  stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;

/** Also for what a command uses without reading it, such as a test script. */
export function noteInput(path: string): void {
  const identity = identityOf(statOf(path));
  if (identity) inputs.add(identity);
}

export function isInput(path: string): boolean {
  return inputs.has(identityOf(statOf(path)) ?? '');
}

export function refusal(path: string, what: string): InputError {
  return new InputError(`${path}: the output would overwrite ${what}; choose another name, or give --overwrite`);
}

/** For a file that the command line names as an output. Call it once all inputs are read, and before any work. */
export function checkOutputPath(path: string, { mayReplaceInput = false } = {}): void {
  if (!mayReplaceInput && isInput(path)) throw refusal(path, 'this input');
  try {
    if (statOf(path)?.isDirectory()) throw new Error('it is a folder');
    statSync(dirname(path));
  } catch (error) {
    throw fileError(path, 'write', error);
  }
}
