// Node starts a program by forking, which costs more the larger this process is: 5 to 15 ms from a campaign's worker,
// and as much again in page faults. posix_spawn shares the address space instead, and takes under 1 ms.
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { isMainThread } from 'node:worker_threads';
import { type Ending, endingOf } from './ending.ts';
import { loadLibc } from './libc.ts';
import type { Launch, Started } from './start.ts';

// Linux's numbers, which glibc and musl share.
const O_CLOEXEC = 0x80000;
const WNOHANG = 1;
const RESETS_SIGNALS_IN_NEW_SESSION = 0x04 | 0x08 | 0x80;
/** Room for any of the C library's opaque structures. */
const OPAQUE_BYTES = 1024;
const REAPING_MS = 1000;

type Spawn = (launch: Launch) => Started | undefined;

function bind(): Spawn {
  const libc = loadLibc();
  const changeFolder = libc.func('int posix_spawn_file_actions_addchdir_np(void *, const char *)');
  const initActions = libc.func('int posix_spawn_file_actions_init(void *)');
  const destroyActions = libc.func('int posix_spawn_file_actions_destroy(void *)');
  const open = libc.func('int posix_spawn_file_actions_addopen(void *, int, const char *, int, int)');
  const duplicate = libc.func('int posix_spawn_file_actions_adddup2(void *, int, int)');
  const spawn = libc.func('int posix_spawn(_Out_ int *, const char *, void *, void *, const char **, const char **)');
  const pipe = libc.func('int pipe2(_Out_ int *, int)');
  const wait = libc.func('int waitpid(int, _Out_ int *, int)');
  const [actions, attributes] = [Buffer.alloc(OPAQUE_BYTES), Buffer.alloc(OPAQUE_BYTES)];
  libc.func('int posix_spawnattr_init(void *)')(attributes);
  libc.func('int posix_spawnattr_setflags(void *, short)')(attributes, RESETS_SIGNALS_IN_NEW_SESSION);
  // Node ignores SIGPIPE, and a program would inherit that.
  libc.func('int posix_spawnattr_setsigdefault(void *, void *)')(attributes, Buffer.alloc(OPAQUE_BYTES, 0xff));

  const reapers = new Set<() => void>();
  process.on('SIGCHLD', () => {
    for (const reap of reapers) reap();
  });
  const endOf = (pid: number): Promise<Ending> =>
    new Promise((resolve, reject) => {
      const reap = (): void => {
        const status = new Int32Array(1);
        const reaped = wait(pid, status, WNOHANG);
        if (reaped === 0) return;
        reapers.delete(reap);
        clearInterval(timer);
        if (reaped === pid) resolve(endingOf(status[0]));
        else reject(new Error(`the end of process ${pid} was lost, as something else waited for it`));
      };
      // A signal listener alone does not keep this process alive.
      const timer = setInterval(reap, REAPING_MS);
      reapers.add(reap);
    });

  return ({ command, cwd, env }) => {
    const [pid, ends] = [new Int32Array(1), new Int32Array(2)];
    if (pipe(ends, O_CLOEXEC) !== 0) return undefined;
    initActions(actions);
    if (cwd !== undefined) changeFolder(actions, cwd);
    open(actions, 0, '/dev/null', 0, 0);
    for (const descriptor of [1, 2]) duplicate(actions, ends[1], descriptor);
    const variables = Object.entries(env).map((pair) => pair.join('='));
    const error = spawn(pid, command[0], actions, attributes, [...command, null], [...variables, null]);
    destroyActions(actions);
    closeSync(ends[1]);
    if (error !== 0) return void closeSync(ends[0]);
    return { pid: pid[0], pipes: [new Socket({ fd: ends[0], writable: false })], ended: endOf(pid[0]) };
  };
}

let bound: Spawn | undefined;

/** Undefined if the program was not started, for whatever cause. */
export function posixSpawn(launch: Launch): Started | undefined {
  // Only the main thread hears of a child's end.
  if (process.platform !== 'linux' || !isMainThread || !launch.command[0].startsWith('/')) return undefined;
  try {
    bound ??= bind();
  } catch {
    // Before glibc 2.29, posix_spawn cannot change the folder.
    bound = () => undefined;
  }
  return bound(launch);
}
