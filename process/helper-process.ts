// A Node process of ours that holds a native library, which may crash or hang there without harm, and takes one job at a time.
import { type ChildProcess, type Serializable, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { basename } from 'node:path';
import { packagePath } from '../files/package-root.ts';
import { Excerpt } from './excerpt.ts';
import { ProcessGuard } from './guardian.ts';
import { residentBytes } from './process-table.ts';

export type Event<Message> =
  | { readonly kind: 'message'; readonly message: Message }
  | { readonly kind: 'exit'; readonly status: number | null; readonly signal: NodeJS.Signals | null }
  | { readonly kind: 'exceeded'; readonly limit: 'time' | 'memory' };

const POLL_MS = 200;

/** `source` is its main file's path in the package. Tests and benchmarks start that, and all else its bundle. */
export function helperCommand(source: string): string[] {
  return import.meta.url.endsWith('.ts')
    ? [process.execPath, '--import', packagePath('node_modules', 'tsx', 'dist', 'loader.mjs'), packagePath(source)]
    : [process.execPath, packagePath('dist', `${basename(source, '.ts')}.js`)];
}

/** One child process, which lives until the library takes it down or it is killed. */
export class HelperProcess<Job extends Serializable> {
  /** What it printed since the last job was sent. */
  log = new Excerpt();
  jobs = 0;
  private readonly guard = new ProcessGuard();
  private readonly child: ChildProcess;
  private ending: Event<never> | undefined;
  private waiting: ((event: Event<unknown>) => void) | undefined;

  constructor([program, ...args]: readonly string[], env: Readonly<Record<string, string>> = {}) {
    this.child = spawn(program, args, {
      // Reading certificates would double the time that Node takes to start.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env, ...this.guard.env },
      detached: true,
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    if (this.child.pid !== undefined) this.guard.watch(this.child.pid);
    // An idle child must not keep this process alive. While we wait for it, a timer does.
    this.child.unref();
    this.child.channel?.unref();
    for (const stream of [this.child.stdout, this.child.stderr] as Socket[])
      stream.unref().on('data', (chunk: Buffer) => this.log.add(chunk));
    this.child.on('error', (error) => this.log.add(Buffer.from(`${error.message}\n`)));
    this.child.on('message', (message) => this.waiting?.({ kind: 'message', message }));
    this.child.on('exit', () => this.guard.killGroup());
    this.child.on('close', (status, signal) => {
      this.ending = { kind: 'exit', status, signal };
      this.waiting?.(this.ending);
    });
  }

  get isAlive(): boolean {
    return this.child.connected;
  }

  get residentBytes(): number {
    return this.child.pid === undefined ? 0 : residentBytes(this.child.pid);
  }

  send(job: Job): void {
    this.log = new Excerpt();
    this.jobs++;
    this.child.send(job);
  }

  /** Its next message, unless it ends or passes a limit first. */
  next<Message>(timeMs: number, memoryBytes = Number.POSITIVE_INFINITY, signal?: AbortSignal): Promise<Event<Message>> {
    if (this.ending) return Promise.resolve(this.ending);
    return new Promise((resolve) => {
      // Time is counted in polls, so that it stands still while this process is busy or stopped.
      let polls = Math.ceil(timeMs / POLL_MS) + 1;
      const timer = setInterval(() => {
        if (signal?.aborted) this.kill();
        else if (this.residentBytes > memoryBytes) this.waiting?.({ kind: 'exceeded', limit: 'memory' });
        else if (--polls <= 0) this.waiting?.({ kind: 'exceeded', limit: 'time' });
      }, POLL_MS);
      this.waiting = (event) => {
        clearInterval(timer);
        this.waiting = undefined;
        resolve(event as Event<Message>);
      };
    });
  }

  /** Only SIGKILL ends a process that is stuck in native code. */
  kill(): void {
    this.guard.killGroup();
  }
}
