import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serialize } from 'node:v8';
import { packagePath } from '../../files/package-root.ts';
import { writeAtomically } from '../../files/write.ts';
import { backtraceOf } from '../../process/backtrace.ts';
import { Excerpt } from '../../process/excerpt.ts';
import { ProcessGuard, withScratchFolder } from '../../process/guardian.ts';
import { residentBytes } from '../../process/process-table.ts';
import type { DriverSetting } from './icd.ts';
import type { PipelineJob } from './job.ts';

export type Event<Message> =
  | { readonly kind: 'message'; readonly message: Message }
  | { readonly kind: 'exit'; readonly status: number | null; readonly signal: NodeJS.Signals | null }
  | { readonly kind: 'exceeded'; readonly limit: 'time' | 'memory' };

const POLL_MS = 200;

/** The command that starts the child, from the bundle or, in tests and benchmarks, from its source. */
function childCommand({ launcher, loaders, device, listens }: DriverSetting): string[] {
  const script = import.meta.url.endsWith('.ts')
    ? [
        '--import',
        packagePath('node_modules', 'tsx', 'dist', 'loader.mjs'),
        fileURLToPath(new URL('vulkan.child.ts', import.meta.url)),
      ]
    : [packagePath('dist', 'vulkan.child.js')];
  return [...launcher, process.execPath, ...script, JSON.stringify({ loaders, device, listens })];
}

/** The driver's part of the stack when the job crashes again under the debugger. */
export async function traceJob(job: PipelineJob, setting: DriverSetting, timeMs: number): Promise<string> {
  const frames = await withScratchFolder((folder) => {
    const file = join(folder, 'job');
    writeAtomically(file, serialize(job));
    return backtraceOf([...childCommand(setting), file], { env: setting.env, timeMs });
  });
  const ours = frames.findIndex((line) => /koffi/i.test(line));
  return (ours < 0 ? frames : frames.slice(0, ours)).join('\n');
}

/** One child process, which lives until a driver takes it down or it is killed. */
export class DriverProcess {
  /** What it printed since the last job was sent. */
  log = new Excerpt();
  jobs = 0;
  private readonly guard = new ProcessGuard();
  private readonly child: ChildProcess;
  private ending: Event<never> | undefined;
  private waiting: ((event: Event<unknown>) => void) | undefined;

  constructor(setting: DriverSetting) {
    const [program, ...args] = childCommand(setting);
    this.child = spawn(program, args, {
      env: { ...process.env, ...setting.env, ...this.guard.env },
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

  send(job: PipelineJob): void {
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

  /** Only SIGKILL ends a process that is stuck in a driver. */
  kill(): void {
    this.guard.killGroup();
  }
}
