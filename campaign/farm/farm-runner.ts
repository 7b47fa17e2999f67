// The coordinator's end of a farm. It trusts the server to keep nothing: a task that goes missing is posted again.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue } from 'bullmq';
import { digestOf } from '../../case/digest.ts';
import { InputError } from '../../files/input-error.ts';
import type { Plan } from '../plan.ts';
import type { Haste, Runner, Task, TaskResult } from '../tasks.ts';
import { currentBuild, HANDED_BACK, KEY_PREFIX, type Notice, postNotice } from './notices.ts';
import { briefly, type Say, Server } from './server.ts';

const POLL_MS = 100;
const UPKEEP_MS = 1000;
const LONELY_MS = 10_000;
const SPARE_TASKS = 8;
const HARVEST = 500;
const MAX_FAILURES = 5;

interface OpenTask {
  readonly task: Task;
  posted: boolean;
  failures: number;
  resolve(result: TaskResult): void;
  reject(error: Error): void;
}

class FarmRunner implements Runner {
  readonly runsPerTask = 4;
  slots = SPARE_TASKS;
  private readonly queue: Queue<Task, TaskResult>;
  private readonly openTasks = new Map<string, OpenTask>();
  private notice: Notice;
  private upkeepAt = 0;
  private lonelyAt = performance.now() + LONELY_MS;
  private lastComplaint = '';
  private readonly polling: Promise<void>;

  constructor(
    private readonly server: Server,
    private readonly plan: Plan,
    id: string,
    private readonly say: Say,
  ) {
    this.notice = { id, session: randomUUID(), build: currentBuild(), targets: plan.targets, phase: 'running' };
    this.queue = new Queue(id, { connection: server.client, prefix: KEY_PREFIX, streams: { events: { maxLen: 10 } } });
    // The connection tells of outages itself.
    this.queue.on('error', () => {});
    this.polling = this.poll();
  }

  /** A job's id is its content, so the queue drops a task that it holds already, even from before a restart. */
  run(task: Task): Promise<TaskResult> {
    return new Promise((resolve, reject) => {
      this.openTasks.set(`${task.type}-${digestOf(task)}`, { task, posted: false, failures: 0, resolve, reject });
    });
  }

  hurry(haste: Haste): void {
    this.notice = { ...this.notice, phase: haste };
    this.upkeepAt = 0;
  }

  async close(): Promise<void> {
    const { server, queue } = this;
    this.notice = { ...this.notice, phase: 'ended' };
    const tidy = async (): Promise<void> => {
      await this.polling;
      await postNotice(server.client, this.notice, this.plan);
      await queue.obliterate({ force: true });
      await queue.close();
    };
    await briefly(tidy());
    server.client.disconnect();
  }

  private async poll(): Promise<void> {
    while (this.notice.phase !== 'ended') {
      try {
        await this.harvest();
        if (performance.now() >= this.upkeepAt) await this.upkeep();
        await this.post();
      } catch (error) {
        const complaint = `${this.server.shown}: ${this.server.describe(error)}`;
        if (complaint !== this.lastComplaint && this.server.client.status === 'ready') this.say(complaint);
        this.lastComplaint = complaint;
      }
      await sleep(POLL_MS);
    }
  }

  private async harvest(): Promise<void> {
    const jobs = (await this.queue.getJobs(['completed', 'failed'], 0, HARVEST)).filter(Boolean);
    if (jobs.length > 0) this.lonelyAt = performance.now() + LONELY_MS;
    await Promise.all(jobs.map((job) => this.take(job)));
  }

  private async take(job: Job<Task, TaskResult>): Promise<void> {
    const id = job.id as string;
    await job.remove();
    const open = this.openTasks.get(id);
    if (!open) return;
    if (job.returnvalue) {
      this.openTasks.delete(id);
      open.resolve(job.returnvalue);
      return;
    }
    open.posted = false;
    if (job.failedReason === HANDED_BACK) return;
    this.say(`a worker failed: ${job.failedReason}`);
    if (++open.failures >= MAX_FAILURES) open.reject(new InputError(`workers keep failing: ${job.failedReason}`));
  }

  /** Keeps the notice up, finds lost tasks, and keeps about as many waiting as are being worked on. */
  private async upkeep(): Promise<void> {
    const { queue, server } = this;
    const now = performance.now();
    this.upkeepAt = now + UPKEEP_MS;
    await postNotice(server.client, this.notice, this.plan);
    const posted = [...this.openTasks].filter(([, open]) => open.posted);
    const found = await Promise.all(posted.map(([id]) => server.client.exists(queue.toKey(id))));
    for (const [at, [, open]] of posted.entries()) open.posted = found[at] > 0;
    const active = await queue.getActiveCount();
    this.slots = SPARE_TASKS + 2 * active;
    if (active > 0) this.lonelyAt = now + LONELY_MS;
    if (now < this.lonelyAt) return;
    this.say(`no worker is at work; start some with \`spvmorph worker --redis ${server.shown}\` and the same --target`);
    this.lonelyAt = Number.POSITIVE_INFINITY;
  }

  private async post(): Promise<void> {
    const unposted = [...this.openTasks].filter(([, { posted }]) => !posted);
    if (unposted.length === 0) return;
    await this.queue.addBulk(
      unposted.map(([jobId, { task }]) => ({
        name: task.type,
        data: task,
        opts: { jobId, lifo: task.type !== 'search' },
      })),
    );
    for (const [, open] of unposted) open.posted = true;
  }
}

export async function startFarm(address: string, plan: Plan, id: string, say: Say): Promise<Runner> {
  const server = new Server(address);
  await server.connect(say);
  say(`handing out work through ${server.shown}`);
  return new FarmRunner(server, plan, id, say);
}
