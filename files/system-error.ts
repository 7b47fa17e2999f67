import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from './input-error.ts';

/** Turns a failed file operation into a message that names the path and the cause. */
export function fileError(path: string, action: string, error: unknown): InputError {
  const { errno } = error as NodeJS.ErrnoException;
  const cause = (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || messageOf(error);
  return new InputError(`${path}: cannot ${action}: ${cause}`, { cause: error });
}
