import { type ChildProcess, fork } from 'node:child_process';
import { InputError } from '../../files/input-error.ts';
import { packagePath } from '../../files/package-root.ts';
import { ProcessGuard } from '../../process/guardian.ts';
import type { TargetSpec } from '../../targets/spec.ts';
import type { Plan } from '../plan.ts';
import type { Haste, Runner, RunResult, SearchTask, Task, TaskResult, Usage } from '../tasks.ts';

export interface Start {
  readonly type: 'start';
  readonly plan: Plan;
  /** In the order of the plan's targets, and then the baseline. */
  readonly specs: readonly TargetSpec[];
  readonly careful: boolean;
}

export type ToWorker = Start | { readonly type: 'hurry'; readonly haste: Haste } | { readonly type: 'stop' } | Task;

export type FromWorker =
  | { readonly type: 'result'; readonly result: TaskResult }
  | { readonly type: 'trouble'; readonly message: string }
  | { readonly type: 'heartbeat' };

const WATCH_MS = 10_000;
/** A worker whose own code has not let it speak for this many checks is stuck. */
const MAX_SILENT_CHECKS = 15;
/**
 * Most of what a run allocates dies with it, if the young generation is large enough to hold a run. Left to grow
 * fourfold between collections, the old one would pass the size below within seconds.
 */
const NODE_FLAGS = [
  '--max-semi-space-size=8',
  '--min-semi-space-size=8',
  '--heap-growing-percent=50',
  '--single-threaded-gc',
];
/** A worker is replaced above this size, unless its work is so large that it was nearly as big after its first task. */
const RETIRING_BYTES = 284 * 2 ** 20;
const RETIRING_GROWTH = 1.25;
const STOPPING_MS = 2000;
const LAST_WORDS = 4000;
const NO_USAGE: Usage = { ownMs: 0, childMs: 0, residentBytes: 0 };

class WorkerDied extends Error {}

class WorkerProcess {
  readonly ended: Promise<void>;
  alive = true;
  private readonly child: ChildProcess;
  private readonly guard = new ProcessGuard();
  private firstBytes: number | undefined;
  private pending: { resolve(result: TaskResult): void; reject(error: Error): void } | undefined;

  /** A careful worker runs spirv-val as a program, where a module that crashes it does no harm. */
  constructor(plan: Plan, specs: readonly TargetSpec[], careful: boolean) {
    // Detached, it does not get the terminal's Ctrl-C, and so can still hand in its work.
    this.child = fork(packagePath('dist', 'campaign-worker.child.cjs'), {
      detached: true,
      execArgv: NODE_FLAGS,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    if (this.child.pid !== undefined) this.guard.watch(this.child.pid);
    let lastWords = '';
    let silentChecks = 0;
    const watchdog = setInterval(() => ++silentChecks > MAX_SILENT_CHECKS && this.kill(), WATCH_MS);
    this.child.stderr?.on('data', (chunk) => {
      lastWords = (lastWords + chunk).slice(-LAST_WORDS);
    });
    this.child.on('message', (message: FromWorker) => {
      silentChecks = 0;
      if (message.type === 'result') this.pending?.resolve(message.result);
      if (message.type === 'trouble') this.pending?.reject(new InputError(message.message));
    });
    this.ended = new Promise((resolve) => {
      const end = (cause: unknown): void => {
        clearInterval(watchdog);
        this.kill();
        const how = silentChecks > MAX_SILENT_CHECKS ? 'was stuck' : `died (${cause})`;
        this.pending?.reject(new WorkerDied(`the worker ${how}\n${lastWords}`));
        resolve();
      };
      this.child.on('close', (status, signal) => end(signal ?? `exit status ${status}`)).on('error', end);
    });
    this.send({ type: 'start', plan, specs, careful });
  }

  send(message: ToWorker): void {
    // A failure means that it died, and `close` follows.
    this.child.send?.(message, () => {});
  }

  run(task: Task): Promise<TaskResult> {
    return new Promise((resolve, reject) => {
      this.pending = { resolve, reject };
      this.send(task);
    });
  }

  hasOutgrown({ residentBytes }: Usage): boolean {
    this.firstBytes ??= residentBytes;
    return residentBytes > Math.max(RETIRING_BYTES, RETIRING_GROWTH * this.firstBytes);
  }

  kill(): void {
    this.alive = false;
    this.guard.killGroup();
  }

  /** One that ends by itself has removed its scratch folder by then. */
  abandon(): void {
    this.pending = undefined;
    this.alive = false;
    this.send({ type: 'stop' });
    setTimeout(() => this.kill(), STOPPING_MS).unref();
  }
}

/** Worker processes on this machine. One that dies is replaced, and its task is tried again. */
export class Pool implements Runner {
  readonly runsPerTask = 1;
  private readonly workers = new Set<WorkerProcess>();
  private idle: WorkerProcess[] = [];
  private haste: Haste | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly specs: readonly TargetSpec[],
    readonly slots: number,
  ) {}

  async run(task: Task): Promise<TaskResult> {
    this.idle = this.idle.filter(({ alive }) => alive);
    const worker = this.idle.pop() ?? this.start(false);
    try {
      const result = await worker.run(task);
      if (worker.hasOutgrown(result.usage)) worker.abandon();
      else this.idle.push(worker);
      return result;
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
    }
    return task.type === 'search' ? this.searchCarefully(task) : this.shrinkCarefully(task);
  }

  hurry(haste: Haste): void {
    this.haste = haste;
    for (const worker of this.workers) worker.send({ type: 'hurry', haste });
  }

  async close(): Promise<void> {
    for (const worker of this.workers) worker.abandon();
    await Promise.all([...this.workers].map(({ ended }) => ended));
  }

  private start(careful: boolean, haste = this.haste): WorkerProcess {
    const worker = new WorkerProcess(this.plan, this.specs, careful);
    this.workers.add(worker);
    void worker.ended.then(() => this.workers.delete(worker));
    if (haste) worker.send({ type: 'hurry', haste });
    return worker;
  }

  private runCarefully(task: Task, haste?: Haste): Promise<TaskResult> {
    const worker = this.start(true, haste);
    return worker.run(task).finally(() => worker.abandon());
  }

  /** If shrinking itself kills the worker, the hit is filed unshrunk. If filing does, the campaign still goes on. */
  private async shrinkCarefully(task: Task): Promise<TaskResult> {
    try {
      return await this.runCarefully(task).catch(() => this.runCarefully(task, 'end-all'));
    } catch (error) {
      if (!(error instanceof WorkerDied)) throw error;
      return { fault: error.message, usage: NO_USAGE };
    }
  }

  private async searchCarefully(task: SearchTask): Promise<TaskResult> {
    const runs: RunResult[] = [];
    for (const index of task.indexes) {
      try {
        runs.push(...((await this.runCarefully({ ...task, indexes: [index] })).runs ?? []));
      } catch (error) {
        if (!(error instanceof WorkerDied)) throw error;
        const discard = { reason: error.message, files: {} };
        runs.push({ index, shader: 'not known', seedId: '', steps: {}, trials: [], discard });
      }
    }
    return { runs, usage: NO_USAGE };
  }
}
