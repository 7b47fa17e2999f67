// The campaign's loop: hands out the tasks that the schedule allows, and passes their results to the bookkeeper.
import type { Bookkeeper } from './bookkeeper.ts';
import type { EarlierFinding } from './findings/earlier.ts';
import type { Summary } from './report/summary.ts';
import { Backlog, type Urgency, type Waiting } from './schedule/backlog.ts';
import { Outages } from './schedule/outages.ts';
import { RunQueue } from './schedule/runs.ts';
import { TimeBudget } from './schedule/time-budget.ts';
import { tallyOf } from './state/ledger.ts';
import type { Progress, State } from './state/state.ts';
import { type Haste, type Runner, type RunResult, type Task, type TaskResult, trialsOf } from './tasks.ts';

export interface Budget {
  /** Counts the runs of all shards together. */
  readonly runs?: number | undefined;
  readonly timeMs?: number | undefined;
}

export interface Status {
  readonly state: State;
  readonly phase: 'searching' | 'shrinking' | 'stopping';
  /** Hits being shrunk or waiting for it. */
  readonly backlog: number;
  readonly timeLeftMs: number;
}

export interface Supervision {
  /** Stops the campaign within seconds, with its work saved. */
  readonly signal: AbortSignal;
  readonly onStatus: (status: Status) => void;
}

const TICK_MS = 250;
/** How long to wait for unfinished work to be handed in, and for the last word on each target. */
const HANDING_IN_MS = 5000;
const LAST_CONTROL_MS = 30_000;
/** A case may itself put a target out of order for a while. After this many tries, its run goes without that target. */
const MAX_OUTAGES_PER_RUN = 3;
/** Past this many signatures of one target, shrinking gets no more time than the search has had. */
const MANY_SIGNATURES = 40;

export class Coordinator {
  private readonly state: State;
  private readonly runs: RunQueue;
  private readonly time: TimeBudget;
  private readonly outages: Outages;
  private readonly backlog = new Backlog();
  private readonly untried: EarlierFinding[];
  private readonly busy = { search: 0, shrink: 0, control: 0, retry: 0 };
  /** The targets that each open run has found out of order, once for each time. */
  private readonly setbacks = new Map<number, string[]>();
  private readonly startedAt = performance.now();
  private readonly startMs: number;
  private haste: { readonly level: Haste; readonly since: number } | undefined;
  private lastControlAt: number | undefined;
  private controls = 0;
  private failure: { error: unknown } | undefined;
  private readonly arrivals: (() => void)[] = [];
  private wake = (): void => {};

  constructor(
    private readonly books: Bookkeeper,
    private readonly runner: Runner,
    private readonly budget: Budget,
  ) {
    this.state = books.state;
    const { ledger, parts } = this.state;
    const progress = this.state.progress as Progress;
    this.startMs = ledger.elapsedMs;
    this.runs = new RunQueue(progress, parts[0].shard, budget.runs);
    this.time = new TimeBudget(budget.timeMs, ledger.elapsedMs - progress.budgetStartMs);
    this.outages = new Outages(this.targets, budget.timeMs !== undefined);
    this.backlog.add(...books.unsettled);
    this.untried = books.earlier.takeUp();
  }

  async run({ signal, onStatus }: Supervision): Promise<Summary> {
    const { state, books, budget } = this;
    for (;;) {
      state.ledger.elapsedMs = this.startMs + this.now;
      for (const arrival of this.arrivals.splice(0)) arrival();
      if (this.failure) break;
      this.hurry(signal.aborted || this.outages.isHopeless(this.now) ? 'end-all' : this.time.hasteAt(this.now));
      this.dispatch();
      books.keepRecords();
      const phase = this.haste?.level === 'end-all' ? 'stopping' : this.isSearching ? 'searching' : 'shrinking';
      onStatus({
        state,
        phase,
        backlog: this.backlog.size,
        timeLeftMs: this.time.leftMs(this.now),
      });
      if (this.isWorkDone && (signal.aborted || this.hasLastWord())) break;
      await this.nextEvent();
    }
    state.complete = !signal.aborted && !this.failure && (this.runs.isEmpty || this.time.leftMs(this.now) <= 0);
    state.wasStoppedByHand = signal.aborted && budget.runs === undefined && budget.timeMs === undefined;
    if (state.complete) for (const waiting of this.backlog.dispensable) books.drop(waiting);
    const summary = books.finish();
    if (this.failure) throw this.failure.error;
    return summary;
  }

  private get now(): number {
    return performance.now() - this.startedAt;
  }

  private get targets(): string[] {
    return this.state.ledger.targets.map(({ spec }) => spec.name);
  }

  private get isSearching(): boolean {
    return !this.haste && this.time.leftMs(this.now) > 0 && !this.runs.isEmpty;
  }

  private get isWorkDone(): boolean {
    const { haste, busy } = this;
    const isOverdue = haste !== undefined && this.now - haste.since > HANDING_IN_MS;
    if (isOverdue && haste.level === 'end-all') return true;
    return (
      !this.isSearching &&
      busy.shrink + busy.retry === 0 &&
      !this.nextToExamine() &&
      !this.nextToRetry() &&
      (busy.search === 0 || isOverdue)
    );
  }

  /** Asks once whether each target is still in order, and answers whether that has been waited for long enough. */
  private hasLastWord(): boolean {
    if (this.lastControlAt === undefined) {
      this.lastControlAt = this.now;
      // Without a run there is nobody to ask, and no result to doubt.
      const hasRun = this.state.ledger.targets.some(({ recentCases }) => recentCases.all > 0);
      for (const target of hasRun ? this.targets : []) this.control(target);
    }
    return this.busy.control === 0 || this.now - this.lastControlAt > LAST_CONTROL_MS;
  }

  private nextEvent(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, TICK_MS);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  private hurry(level: Haste | undefined): void {
    if (!level || this.haste?.level === level || this.haste?.level === 'end-all') return;
    this.haste = { level, since: this.now };
    this.runner.hurry(level);
  }

  private get canSearch(): boolean {
    return this.isSearching && !this.outages.holdsUpSearch(this.now);
  }

  /** Work for a target that is out of order waits for it, for as long as the search goes on. */
  private isHeldUp(target: string): boolean {
    return this.isSearching && this.outages.absent.includes(target);
  }

  private nextToRetry(): EarlierFinding | undefined {
    return this.haste?.level === 'end-all'
      ? undefined
      : this.untried.find(({ record }) => !this.isHeldUp(record.target));
  }

  private nextToExamine(): readonly [Urgency, Waiting] | undefined {
    const { backlog, busy, runner, time, canSearch, isSearching } = this;
    if (backlog.size === busy.shrink) return undefined;
    const hasSlot =
      !canSearch || busy.shrink < time.shrinkSlots(runner.slots, backlog.countOf('first') + busy.shrink, this.now);
    if (!hasSlot) return undefined;
    return backlog.peek((urgency, { bucket, sample }) => {
      if (this.isHeldUp(bucket.target)) return false;
      // Whatever was confirmed gets a finding, if need be as it stands.
      if (!isSearching && !backlog.isCovered(bucket)) return true;
      if (this.haste?.level === 'end-all') return urgency === 'first' && !sample.analysis;
      if (urgency === 'first' || (urgency === 'unexplained' && !isSearching)) return true;
      return time.hasRoomFor(urgency) && (isSearching || urgency === 'shared');
    });
  }

  private dispatch(): void {
    const { busy, runner, outages } = this;
    while (Object.values(busy).reduce((sum, count) => sum + count) < runner.slots && this.lastControlAt === undefined) {
      const due = outages.takeDue(this.now);
      const earlier = this.nextToRetry();
      // The earlier findings bring the causes that explain tonight's hits.
      const next = due || earlier || busy.retry > 0 ? undefined : this.nextToExamine();
      if (due) this.control(due);
      else if (earlier) this.retry(earlier);
      else if (next) this.examine(...next);
      else if (this.canSearch) this.search();
      else return;
    }
  }

  private start(task: Task, take: (result: TaskResult) => void, urgency?: Urgency): void {
    const { cpu } = this.state.ledger;
    const started = this.now;
    const arrive = (result: TaskResult): void => {
      const { ownMs, childMs } = result.usage;
      this.busy[task.type]--;
      if (task.type !== 'control') this.time.charge(urgency ?? 'search', this.now - started);
      if (task.type === 'shrink') cpu.shrinkingMs += ownMs + childMs;
      else {
        cpu.ownMs += ownMs;
        cpu.targetMs += childMs;
      }
      take(result);
    };
    this.busy[task.type]++;
    this.runner
      .run(task)
      .then(
        // Taken in the main loop, where a write that fails ends the campaign before the state is saved.
        (result) => this.arrivals.push(() => arrive(result)),
        (error) => {
          this.failure ??= { error };
        },
      )
      .finally(() => this.wake());
  }

  private noteOutage(target: string, cause: string | undefined): void {
    this.outages.note(target, cause === undefined, this.now);
    tallyOf(this.state.ledger, target).outage = cause;
  }

  private control(target: string): void {
    this.start({ type: 'control', target, number: this.controls++ }, ({ outage }) => this.noteOutage(target, outage));
  }

  private search(): void {
    const { snapshot } = this.books;
    const indexes = this.runs.take(this.runner.runsPerTask);
    const upset = indexes
      .map((index) => this.setbacks.get(index) ?? [])
      .filter(({ length }) => length >= MAX_OUTAGES_PER_RUN);
    const absent = [...new Set([...this.outages.absent, ...upset.flat()])];
    const guidance = snapshot?.guidance;
    const parents = Object.fromEntries(
      indexes.map((index) => [index, this.books.coverage.pickParent(index, guidance?.yields)]),
    );
    this.start({ type: 'search', indexes, guidance, parents, absent, filed: this.books.filed }, ({ runs = [] }) => {
      for (const result of runs) {
        this.backlog.add(...this.books.enterRun(result, snapshot, parents[result.index]));
        this.settle(result);
      }
    });
  }

  private settle(result: RunResult): void {
    const { index, isUnfinished } = result;
    for (const trial of trialsOf(result)) {
      if (trial.kind !== 'out-of-order') continue;
      this.noteOutage(trial.target, trial.cause);
      this.setbacks.set(index, [...(this.setbacks.get(index) ?? []), trial.target]);
    }
    if (isUnfinished) this.runs.putBack(index);
    else {
      this.runs.finish(index);
      this.setbacks.delete(index);
    }
  }

  private retry(finding: EarlierFinding): void {
    const { files: _, hasTarget: __, ...packed } = finding;
    this.untried.splice(this.untried.indexOf(finding), 1);
    this.start({ type: 'retry', finding: packed, filed: this.books.filed }, (result) => {
      const { outage } = result;
      if (outage !== undefined) this.noteOutage(finding.record.target, outage);
      if (outage !== undefined && this.isSearching) this.untried.push(finding);
      else this.backlog.add(...this.books.enterRetrial(finding, result));
    });
  }

  private examine(urgency: Urgency, waiting: Waiting): void {
    const { books, backlog, time } = this;
    const { bucket } = waiting;
    const siblings = Object.values(this.state.ledger.buckets).filter(({ target }) => target === bucket.target);
    const isOneOfMany =
      siblings.indexOf(bucket) >= MANY_SIGNATURES && time.hasShrunkLongerThanSearched && !bucket.mixed;
    const task = books.taskFor(waiting, isOneOfMany || (urgency === 'shared' && !time.hasRoomFor(urgency)));
    backlog.take(waiting);
    const take = (result: TaskResult): void => {
      backlog.finish(waiting);
      backlog.add(...books.enterExamination(waiting, task.hit, result));
      if (result.outage === undefined) return;
      this.noteOutage(bucket.target, result.outage);
      if (this.isSearching) backlog.add(waiting);
    };
    this.start(task, take, urgency);
  }
}
