// The C library of this process, for the few calls that Node lacks. Loading koffi takes time, so it waits until one is made.
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';

export const loadKoffi = (): typeof Koffi => createRequire(import.meta.url)('koffi');

export const loadLibc = (): ReturnType<typeof Koffi.load> => loadKoffi().load(null);
