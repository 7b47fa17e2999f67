/** A fault in what the user gave us. It is shown without a stack trace and ends in exit status 2. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** Runs `read` and puts the file's name before any complaint about its content. */
export function naming<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${path}: ${error.message}`, { cause: error });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Undefined where `read` finds its input bad. */
export function unlessBadInput<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}
