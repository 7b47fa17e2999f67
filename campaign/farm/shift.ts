// One machine's work for one campaign.
import { hostname } from 'node:os';
import { Worker } from 'bullmq';
import { InputError, messageOf } from '../../files/input-error.ts';
import { Secrets } from '../../targets/secrets.ts';
import type { TargetSpec } from '../../targets/spec.ts';
import type { Plan } from '../plan.ts';
import type { Task, TaskResult } from '../tasks.ts';
import { Pool } from '../worker/pool.ts';
import { Health } from './health.ts';
import { renewQueue } from './keys.ts';
import { HANDED_BACK, type Notice } from './notices.ts';
import { Roster } from './roster.ts';
import { briefly, type Say, type Server } from './server.ts';

const RETRY_MS = 500;
/** A task whose worker has been silent for this long goes to another. */
const LOCK_MS = 8000;

export class Shift {
  /** Set when this machine cannot go on, as when the disk is full. */
  trouble: InputError | undefined;
  missedNotices = 0;
  tasks = 0;
  readonly pool: Pool;
  private readonly health: Health;
  private readonly secrets: Secrets;
  /** Absent while this machine takes no tasks. */
  private worker: Worker<Task, TaskResult> | undefined;
  private closing: Promise<unknown> = Promise.resolve();
  private readonly inHand = new Set<(error: Error) => void>();
  private readonly beingChecked = new Set<string>();
  private isEnding = false;

  /** `specs` are this machine's targets, in the order of the plan's. */
  constructor(
    private readonly server: Server,
    readonly notice: Notice,
    plan: Plan,
    specs: readonly TargetSpec[],
    jobs: number,
    say: Say,
  ) {
    this.pool = new Pool(plan, specs, jobs);
    this.health = new Health(new Roster(server.client, notice.id), say);
    this.secrets = new Secrets(...specs);
  }

  /** Tells the campaign that this machine is there, and tries its broken targets again. */
  async upkeep(): Promise<void> {
    for (const target of this.health.broken) void this.check(target);
    await this.health.compare();
    this.attend();
    await renewQueue(this.server.client, this.notice.id, 'lists');
  }

  async end(): Promise<void> {
    this.isEnding = true;
    this.attend();
    for (const handBack of this.inHand) handBack(new Error(HANDED_BACK));
    await this.pool.close();
    await briefly(this.closing);
    await briefly(Promise.all([this.health.leave(), renewQueue(this.server.client, this.notice.id, 'lists-and-jobs')]));
  }

  private get takesTasks(): boolean {
    return !this.isEnding && !this.trouble && !this.health.standsAside;
  }

  private attend(): void {
    if (this.takesTasks) this.worker ??= this.listen();
    else if (this.worker) {
      this.closing = Promise.allSettled([this.closing, this.worker.close()]);
      this.worker = undefined;
    }
  }

  private listen(): Worker<Task, TaskResult> {
    const worker = new Worker<Task, TaskResult>(this.notice.id, ({ id, data }) => this.carryOut(id as string, data), {
      ...this.server.queueOptions,
      concurrency: this.pool.slots,
      lockDuration: LOCK_MS,
      lockRenewTime: LOCK_MS / 2,
      stalledInterval: LOCK_MS / 4,
      maxStalledCount: 1000,
      runRetryDelay: RETRY_MS,
    });
    // These are outages and refusals, which the connection tells of, and lost jobs, which the coordinator posts again.
    return worker.on('error', () => {});
  }

  private async check(target: string): Promise<void> {
    if (this.beingChecked.has(target) || this.isEnding) return;
    this.beingChecked.add(target);
    try {
      const { outage, fault } = await this.pool.run({ type: 'control', target, number: 0 });
      this.health.note(target, outage ?? fault);
    } catch (error) {
      this.trouble ??= new InputError(this.secrets.mask(messageOf(error)));
    }
    this.beingChecked.delete(target);
  }

  private async carryOut(job: string, task: Task): Promise<TaskResult> {
    // A job that the server has evicted comes empty.
    if (!this.takesTasks || !task.type) throw new Error(HANDED_BACK);
    const result = await this.runInPool(task);
    const screened = await this.health.screen(job, task, result).catch(() => undefined);
    this.attend();
    if (!screened) throw new Error(HANDED_BACK);
    this.tasks++;
    return screened;
  }

  private async runInPool(task: Task): Promise<TaskResult> {
    let handBack = (_: Error): void => {};
    try {
      return await new Promise<TaskResult>((resolve, reject) => {
        handBack = reject;
        this.inHand.add(reject);
        this.pool.run(task).then(resolve, reject);
      });
    } catch (error) {
      // The server keeps the message.
      const message = this.secrets.mask(messageOf(error));
      if (!(error instanceof InputError)) throw new Error(this.isEnding ? HANDED_BACK : message);
      this.trouble = new InputError(message);
      this.attend();
      throw new Error(`${hostname()}: ${message}`);
    } finally {
      this.inHand.delete(handBack);
    }
  }
}
