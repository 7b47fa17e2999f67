import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { hostname } from 'node:os';
import koffi from 'koffi';
import { InputError } from '../../files/input-error.ts';
import { fileError } from '../../files/system-error.ts';

const EXCLUSIVE = 2;
const WITHOUT_WAITING = 4;

const flock = koffi.load(null).func('int flock(int, int)');

/**
 * Takes the kernel's lock on a file, and answers how to give it back. The kernel frees it when this process ends, and
 * never while it lives, however long it is suspended.
 */
export function lock(path: string, shownAs: string): () => void {
  try {
    const file = openSync(path, constants.O_RDWR | constants.O_CREAT);
    if (flock(file, EXCLUSIVE | WITHOUT_WAITING) !== 0) {
      const isHeld = koffi.errno() === koffi.os.errno.EWOULDBLOCK;
      closeSync(file);
      if (!isHeld) throw new Error('its file system has no locks');
      throw new InputError(`${shownAs}: in use by another campaign (${readFileSync(path, 'utf8').trim()})`);
    }
    ftruncateSync(file);
    writeSync(file, `process ${process.pid} on ${hostname()}\n`);
    return () => {
      ftruncateSync(file);
      closeSync(file);
    };
  } catch (error) {
    throw error instanceof InputError ? error : fileError(shownAs, 'lock the folder', error);
  }
}
