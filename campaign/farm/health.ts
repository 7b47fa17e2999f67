// Whether one machine should take a campaign's tasks, when some of its targets are out of order.
import { randomUUID } from 'node:crypto';
import { type RunResult, type Task, type TaskResult, type Trial, targetOf, trialsOf } from '../tasks.ts';
import type { Roster } from './roster.ts';
import type { Say } from './server.ts';

/** A run needs all its targets on one machine, so machines that lack different ones are put in some fixed order. */
function isBetter(theirs: readonly string[], ours: readonly string[]): boolean {
  return theirs.length === ours.length ? theirs.join('\n') < ours.join('\n') : theirs.length < ours.length;
}

const isInOrder = ({ kind }: Trial): boolean => kind !== 'out-of-order';

export class Health {
  /** Another machine is in better order, and should get the tasks. */
  standsAside = false;
  private readonly name = randomUUID();
  private readonly outages = new Set<string>();
  /** The runs and jobs whose outage was kept from the campaign. */
  private readonly withheld = new Set<number | string>();

  constructor(
    private readonly roster: Roster,
    private readonly say: Say,
  ) {}

  get broken(): string[] {
    return [...this.outages].sort();
  }

  note(target: string, cause: string | undefined): void {
    if (this.outages.has(target) === (cause !== undefined)) return;
    if (cause === undefined) this.outages.delete(target);
    else this.outages.add(target);
    this.say(
      cause === undefined ? `${target} is in order again` : `${target} is out of order on this machine: ${cause}`,
    );
  }

  /** It tells before it looks, so that of several machines that break at once, the last finds none in order. */
  async compare(): Promise<void> {
    await this.roster.enter(this.name, this.broken);
    const all = this.outages.size > 0 ? await this.roster.read() : [];
    this.standsAside = all.some((theirs) => isBetter(theirs, this.broken));
  }

  leave(): Promise<void> {
    return this.roster.leave(this.name);
  }

  /** What the campaign should hear of a result. With nothing, the task goes to another machine. */
  async screen(job: string, task: Task, result: TaskResult): Promise<TaskResult | undefined> {
    if (task.type !== 'search') {
      if (result.outage === undefined) return result;
      this.note(targetOf(task), result.outage);
      await this.compare();
      return this.withholds(job) ? undefined : result;
    }
    const { runs = [] } = result;
    const outages = runs.flatMap(trialsOf).filter((trial) => trial.kind === 'out-of-order');
    if (outages.length === 0) return result;
    for (const { target, cause } of outages) this.note(target, cause);
    await this.compare();
    // Such a run is unfinished, so the campaign files its hits and hands it out again.
    const screened = (run: RunResult): RunResult =>
      trialsOf(run).every(isInOrder) || !this.withholds(run.index)
        ? run
        : { ...run, trials: run.trials.filter(isInOrder), seedTrials: run.seedTrials?.filter(isInOrder) ?? [] };
    return { ...result, runs: runs.map(screened) };
  }

  /** Work that breaks this machine a second time is itself the cause, and would otherwise go round for ever. */
  private withholds(work: number | string): boolean {
    if (!this.standsAside || this.withheld.has(work)) return false;
    this.withheld.add(work);
    return true;
  }
}
