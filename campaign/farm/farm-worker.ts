// A machine of a farm. From the queue it takes shaders and run indexes; what it runs is set on this machine alone.
import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../files/input-error.ts';
import type { TargetSpec } from '../../targets/spec.ts';
import { counterpartOf } from '../plan.ts';
import { currentBuild, type Notice, readNotices, readPlan } from './notices.ts';
import { briefly, type Say, Server } from './server.ts';
import { Shift } from './shift.ts';

const POLL_MS = 500;
const ANSWER_MS = 30_000;
/** After the server restarts empty, a campaign needs a moment to post its notice again. */
const MAX_MISSED_NOTICES = 10;

interface FarmWorkerOptions {
  readonly address: string;
  readonly targets: readonly TargetSpec[];
  readonly baseline: TargetSpec | undefined;
  readonly jobs: number;
  /** Ends after this long without a campaign. */
  readonly idleMs: number | undefined;
  readonly signal: AbortSignal;
  readonly say: Say;
}

function objectionTo(
  { build, targets, baseline }: Notice,
  { targets: own, baseline: base }: FarmWorkerOptions,
): string | undefined {
  const missing = targets.find((target) => !counterpartOf(target, targets, own));
  if (missing) return `its target "${missing.name}" is not configured on this machine`;
  if (baseline && baseline !== base?.type)
    return `it has a baseline of type ${baseline}; give this machine's with --baseline`;
  return build === currentBuild() ? undefined : `it runs spvmorph ${build}, and this is ${currentBuild()}`;
}

class FarmWorker {
  private shift: Shift | undefined;
  private readonly declined = new Set<string>();
  private lastBusy = performance.now();

  constructor(
    private readonly server: Server,
    private readonly options: FarmWorkerOptions,
  ) {}

  async run(): Promise<void> {
    const { signal, idleMs = Number.POSITIVE_INFINITY } = this.options;
    try {
      while (!signal.aborted && performance.now() - this.lastBusy < idleMs) {
        const trouble = this.server.trouble ?? this.shift?.trouble;
        if (trouble) throw trouble;
        await this.look();
        await sleep(POLL_MS);
      }
    } finally {
      await this.endShift();
    }
  }

  private async look(): Promise<void> {
    const { shift, server, options } = this;
    const notices = await this.ask(() => server.check().then(() => readNotices(server.client)));
    if (!notices) return;
    if (shift) {
      const notice = notices.find(({ id }) => id === shift.notice.id);
      shift.missedNotices = notice ? 0 : shift.missedNotices + 1;
      if (notice?.phase === 'end-search' || notice?.phase === 'end-all') shift.pool.hurry(notice.phase);
      const isOver = notice && (notice.phase === 'ended' || notice.session !== shift.notice.session);
      if (isOver || shift.missedNotices > MAX_MISSED_NOTICES) await this.endShift();
      else await this.ask(() => shift.upkeep());
      this.lastBusy = performance.now();
      return;
    }
    const notice = notices.find((candidate) => candidate.phase !== 'ended' && this.accepts(candidate));
    const plan = notice && (await this.ask(() => readPlan(server.client, notice)));
    if (!notice || !plan) return;
    const specs = plan.targets.flatMap((target) => counterpartOf(target, plan.targets, options.targets) ?? []);
    if (specs.length < plan.targets.length || plan.baseline !== notice.baseline)
      throw new InputError(`${server.shown}: a campaign's plan contradicts its notice`);
    if (plan.baseline && options.baseline) specs.push(options.baseline);
    options.say(`joining campaign ${notice.id}`);
    const joined = new Shift(server, notice, plan, specs, options.jobs, options.say);
    this.shift = joined;
    await this.ask(() => joined.upkeep());
    this.lastBusy = performance.now();
  }

  /** Undefined while the server is away. */
  private async ask<T>(question: () => Promise<T>): Promise<T | undefined> {
    return this.server.client.status === 'ready'
      ? briefly(this.server.unlessTroubled(question()), ANSWER_MS)
      : undefined;
  }

  private accepts(notice: Notice): boolean {
    if (this.declined.has(notice.session)) return false;
    const objection = objectionTo(notice, this.options);
    if (!objection) return true;
    this.declined.add(notice.session);
    this.options.say(`not joining campaign ${notice.id}: ${objection}`);
    return false;
  }

  private async endShift(): Promise<void> {
    const { shift } = this;
    if (!shift) return;
    this.shift = undefined;
    await shift.end();
    this.options.say(`left campaign ${shift.notice.id}; tasks done: ${shift.tasks}`);
  }
}

/** Serves one campaign after another, until `signal` fires. */
export async function workForFarm(options: FarmWorkerOptions): Promise<void> {
  const server = new Server(options.address, options.say);
  await server.connect();
  options.say(`waiting for work from ${server.shown}, for ${options.targets.map(({ name }) => name).join(', ')}`);
  try {
    await new FarmWorker(server, options).run();
  } finally {
    server.close();
  }
}
