// The shared memory in which an instrumented program counts how often it takes each edge, a byte for each.
import { loadKoffi, loadLibc } from '../libc.ts';

/** The most that AFL++ uses. Pages that no program touches cost nothing. */
export const MAP_BYTES = 8 * 2 ** 20;
const IPC_PRIVATE = 0;
const IPC_RMID = 0;
const CREATE_FOR_OWNER = 0o1600;

export interface EdgeMap {
  readonly id: number;
  readonly counts: Uint8Array;
}

function create(): EdgeMap | false {
  const libc = loadLibc();
  const id = libc.func('int shmget(int, size_t, int)')(IPC_PRIVATE, MAP_BYTES, CREATE_FOR_OWNER);
  if (id < 0) return false;
  const address = libc.func('void *shmat(int, void *, int)')(id, null, 0);
  // Linux still lets others attach it, and frees it when the last of them ends, however that happens.
  libc.func('int shmctl(int, int, void *)')(id, IPC_RMID, null);
  const koffi = loadKoffi();
  if (BigInt.asIntN(64, koffi.address(address)) === -1n) return false;
  return { id, counts: new Uint8Array(koffi.view(address, MAP_BYTES)) };
}

let own: EdgeMap | false | undefined;

/** One serves the whole process. Undefined if the system gives none. */
export function edgeMap(): EdgeMap | undefined {
  own ??= process.platform === 'linux' && create();
  return own || undefined;
}
