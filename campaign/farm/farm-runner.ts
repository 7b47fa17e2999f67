// The coordinator's end of a farm. It trusts the server to keep nothing: a task that goes missing is posted again.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue } from 'bullmq';
import { digestOf } from '../../case/digest.ts';
import { InputError } from '../../files/input-error.ts';
import type { Plan } from '../plan.ts';
import type { Haste, Runner, Task, TaskResult } from '../tasks.ts';
import { renewQueue } from './keys.ts';
import { currentBuild, HANDED_BACK, type Notice, postNotice, readNotices } from './notices.ts';
import { Roster } from './roster.ts';
import { briefly, type Say, Server } from './server.ts';

const POLL_MS = 100;
const UPKEEP_MS = 1000;
/** When it is first said that there is no worker, and how often after that. */
const LONELY_MS = 5000;
const REMINDER_MS = 60_000;
const SPARE_TASKS = 8;
const HARVEST = 500;
const MAX_FAILURES = 5;
/** A server that has lost the plan at this many upkeeps in a row has no room for it. */
const MAX_LOST_PLANS = 5;

interface OpenTask {
  readonly task: Task;
  posted: boolean;
  failures: number;
  resolve(result: TaskResult): void;
  reject(error: Error): void;
}

class FarmRunner implements Runner {
  readonly runsPerTask = 4;
  private workers = 0;
  private hasHadWorker = false;
  private active = 0;
  private lostPlans = 0;
  private readonly roster: Roster;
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
    this.notice = {
      id,
      session: randomUUID(),
      build: currentBuild(),
      targets: plan.targets,
      baseline: plan.baseline,
      phase: 'running',
    };
    this.queue = new Queue(id, { ...server.queueOptions, streams: { events: { maxLen: 10 } } });
    this.roster = new Roster(server.client, id);
    // The connection tells of outages and refusals itself.
    this.queue.on('error', () => {});
    this.polling = this.poll();
  }

  /**
   * About as many tasks wait as are being worked on. With no worker there are none, so that the campaign has nothing
   * to wait for when its time is up. Trouble needs a task to be told through.
   */
  get slots(): number {
    return this.workers > 0 || this.server.trouble ? SPARE_TASKS + 2 * this.active : 0;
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
    if (!this.hasHadWorker && !server.trouble) this.say('no worker joined this campaign');
    const tidy = async (): Promise<void> => {
      await this.polling;
      await postNotice(server.client, this.notice, this.plan);
      await queue.obliterate({ force: true });
      await queue.close();
    };
    await briefly(tidy());
    server.close();
  }

  private async poll(): Promise<void> {
    const { server } = this;
    while (this.notice.phase !== 'ended') {
      if (server.trouble) for (const { reject } of this.openTasks.values()) reject(server.trouble);
      else await server.unlessTroubled(this.exchange()).catch((error) => this.complain(error));
      await sleep(POLL_MS);
    }
  }

  /** The connection has told of what the server refuses, and of its being away. */
  private complain(error: Error): void {
    const { server } = this;
    const complaint = `${server.shown}: ${server.describe(error)}`;
    const isTold = error.name === 'ReplyError' || server.client.status !== 'ready';
    if (!isTold && complaint !== this.lastComplaint) this.say(complaint);
    this.lastComplaint = complaint;
  }

  private async exchange(): Promise<void> {
    if (performance.now() >= this.upkeepAt) await this.upkeep();
    await this.harvest();
    await this.post();
    await renewQueue(this.server.client, this.notice.id, 'lists');
  }

  private async harvest(): Promise<void> {
    const jobs = (await this.queue.getJobs(['completed', 'failed'], 0, HARVEST)).filter(Boolean);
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

  /** Keeps the notice and the queue alive, finds lost tasks, and counts the workers. */
  private async upkeep(): Promise<void> {
    const { queue, server } = this;
    const now = performance.now();
    this.upkeepAt = now + UPKEEP_MS;
    await server.check();
    this.lostPlans = (await postNotice(server.client, this.notice, this.plan)) ? this.lostPlans + 1 : 0;
    if (this.lostPlans >= MAX_LOST_PLANS)
      server.giveUp("the server keeps evicting the campaign's keys, so raise its maxmemory");
    await renewQueue(server.client, this.notice.id, 'lists-and-jobs');
    const posted = [...this.openTasks].filter(([, open]) => open.posted);
    const found = await Promise.all(posted.map(([id]) => server.client.exists(queue.toKey(id))));
    for (const [at, [, open]] of posted.entries()) open.posted = found[at] > 0;
    this.active = await queue.getActiveCount();
    this.workers = (await this.roster.read()).length;
    this.hasHadWorker ||= this.workers > 0;
    if (this.workers > 0) this.lonelyAt = now + LONELY_MS;
    if (now < this.lonelyAt) return;
    this.say(`no worker is at work; start some with \`spvmorph worker --redis ${server.shown}\` and the same --target`);
    this.lonelyAt = now + REMINDER_MS;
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
    await renewQueue(this.server.client, this.notice.id, 'lists-and-jobs');
  }
}

export async function startFarm(address: string, plan: Plan, id: string, say: Say): Promise<Runner> {
  const server = new Server(address, say);
  await server.connect();
  // Reading the notices clears up after dead campaigns.
  await briefly(readNotices(server.client));
  say(`handing out work through ${server.shown}`);
  return new FarmRunner(server, plan, id, say);
}
