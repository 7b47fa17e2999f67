import { readdirSync, rmSync, unlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { InputError } from '../files/input-error.ts';
import { fileError } from '../files/system-error.ts';
import { writeAtomically } from '../files/write.ts';
import { isRunning } from '../targets/process-table.ts';

/** A lock that its owner has not refreshed for this long is free. That is how another machine's death shows. */
const STALE_MS = 30_000;
const OWNER = /^owner\.(\d+)\.(.*)\.pid$/;

// The lock library would end the process on this signal. Ignored, it is a failed write, and is reported as one.
process.on('SIGXFSZ', () => {});

export interface Lock {
  /** Throws if another process has taken the folder over. */
  check(): void;
  release(): void;
}

function ownersOf(folder: string): { path: string; pid: number; host: string }[] {
  return readdirSync(folder).flatMap((name) => {
    const [, pid, host] = OWNER.exec(name) ?? [];
    return pid ? { path: join(folder, name), pid: Number(pid), host } : [];
  });
}

/** Of several processes that try at once, only one succeeds. */
function remove(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}

/** Takes `folder` for this process. The lock of a process that died on this machine is broken at once. */
export function lockFolder(folder: string, shownAs: string): Lock {
  const lockfilePath = join(folder, 'lock');
  const here = encodeURIComponent(hostname());
  const mine = join(folder, `owner.${process.pid}.${here}.pid`);
  const others = (): ReturnType<typeof ownersOf> => ownersOf(folder).filter(({ path }) => path !== mine);
  const isDead = ({ pid, host }: { pid: number; host: string }): boolean => host === here && !isRunning(pid);
  const inUse = (): InputError => {
    const [owner] = others();
    return new InputError(
      `${shownAs}: in use by another campaign${owner ? ` (process ${owner.pid} on ${owner.host})` : ''}`,
    );
  };

  // The name goes down before the lock is taken, so there is no moment at which a lock has no owner.
  const hadMyNumber = remove(mine);
  writeAtomically(mine, '');
  const buried = others()
    .filter(isDead)
    .filter(({ path }) => remove(path));
  if ((hadMyNumber || buried.length > 0) && others().length === 0)
    rmSync(lockfilePath, { recursive: true, force: true });
  let lost = false;
  let unlock: () => void;
  try {
    const onCompromised = (): void => {
      lost = true;
    };
    unlock = lockfile.lockSync(folder, { lockfilePath, stale: STALE_MS, update: STALE_MS / 6, onCompromised });
  } catch (error) {
    remove(mine);
    throw (error as NodeJS.ErrnoException).code === 'ELOCKED' ? inUse() : fileError(shownAs, 'lock', error);
  }
  for (const { path, host } of others()) if (host !== here) remove(path);
  return {
    check() {
      if (lost) throw inUse();
    },
    release() {
      if (!lost) unlock();
      remove(mine);
    },
  };
}
