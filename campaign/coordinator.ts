// Hands out runs and shrinking, and enters the results in the order of their indexes.

import { pack } from '../case/packing.ts';
import { findingsOf } from './findings/findings.ts';
import { publish } from './report/publish.ts';
import type { Summary } from './report/summary.ts';
import { guidanceFor, steer } from './schedule/steering.ts';
import type { CampaignFolder } from './state/folder.ts';
import { enterRun, markTime, type Sample, samplesOf } from './state/ledger.ts';
import type { Progress, State } from './state/state.ts';
import { readSample } from './state/state.ts';
import type { Runner, RunResult, SearchTask, Task, TaskResult } from './tasks.ts';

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
  readonly timeLeftMs: number | undefined;
}

export interface Supervision {
  /** Stops the campaign within seconds, with its work saved. */
  readonly signal: AbortSignal;
  readonly onStatus: (status: Status) => void;
}

const TICK_MS = 250;
const REPORT_MS = 30_000;
/** The state is saved this often, unless that would take more than a fiftieth of the time. */
const SAVE_MS = 500;
const SAVE_SPARING = 50;
/** Results wait in memory for the slowest run before them, so the search may lead by only so many. */
const MAX_LEAD = 4096;
/** After `--time`, shrinking may go on for a twentieth as long, within these bounds. */
const GRACE_MS = [30_000, 600_000];
/** How long shrinking one hit is expected to take, until some have been timed. */
const FIRST_GUESS_MS = 5000;
/** How long to wait for unfinished shrinking to be handed in. */
const HANDING_IN_MS = 5000;

export class Coordinator {
  private readonly progress: Progress;
  /** Results that came before their turn, by run index. */
  private readonly early = new Map<number, RunResult>();
  private readonly backlog: Sample[];
  private readonly busy = { search: 0, shrink: 0 };
  /** How long the finished tasks took. */
  private readonly spent = { search: 0, shrink: 0 };
  private hitsShrunk = 0;
  private readonly startedAt = performance.now();
  private readonly startMs: number;
  /** How many of this shard's runs have been handed out. */
  private issued: number;
  private hurriedAt: number | undefined;
  private saveAt = 0;
  private reportAt = 0;
  private ownCpuMs = 0;
  private failure: { error: unknown } | undefined;
  private readonly arrivals: (() => void)[] = [];
  private wake = (): void => {};

  constructor(
    private readonly folder: CampaignFolder,
    private readonly state: State,
    private readonly runner: Runner,
    private readonly budget: Budget,
  ) {
    const { ledger } = state;
    this.progress = state.progress as Progress;
    this.issued = ledger.runs;
    this.startMs = ledger.elapsedMs;
    // A campaign that was cut short gets the rest of its time; one that had it all gets it anew.
    if (state.complete || (this.timeLeftMs ?? 1) <= 0) this.progress.budgetStartMs = ledger.elapsedMs;
    state.complete = false;
    this.backlog = samplesOf(ledger).filter(({ analysis }) => !analysis || analysis.outcome === 'interrupted');
  }

  async run({ signal, onStatus }: Supervision): Promise<Summary> {
    for (;;) {
      this.state.ledger.elapsedMs = this.startMs + performance.now() - this.startedAt;
      for (const arrival of this.arrivals.splice(0)) arrival();
      if (this.failure) break;
      if (signal.aborted || (this.timeLeftMs ?? 0) < -this.graceMs) this.hurry();
      this.dispatch();
      this.keepRecords();
      const phase = this.hurriedAt !== undefined ? 'stopping' : this.isSearching ? 'searching' : 'shrinking';
      onStatus({
        state: this.state,
        phase,
        backlog: this.backlog.length + this.busy.shrink,
        timeLeftMs: this.timeLeftMs,
      });
      if (this.isOver) break;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, TICK_MS);
        this.wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    this.state.complete = !signal.aborted && !this.failure;
    this.save();
    const summary = publish(this.folder, this.state);
    if (this.failure) throw this.failure.error;
    return summary;
  }

  private get timeLeftMs(): number | undefined {
    const { timeMs } = this.budget;
    return timeMs === undefined ? undefined : this.progress.budgetStartMs + timeMs - this.state.ledger.elapsedMs;
  }

  private get graceMs(): number {
    return Math.min(Math.max((this.budget.timeMs ?? 0) / 20, GRACE_MS[0]), GRACE_MS[1]);
  }

  private get isSearching(): boolean {
    return this.hurriedAt === undefined && (this.timeLeftMs ?? 1) > 0 && this.isInBudget(this.issued);
  }

  private get isOver(): boolean {
    const { hurriedAt, busy, backlog } = this;
    const isShrunk = busy.shrink + backlog.length === 0;
    if (hurriedAt !== undefined) return isShrunk || performance.now() - hurriedAt > HANDING_IN_MS;
    // When time is up, a run that hangs is not waited for: it will be the first when the campaign resumes.
    return isShrunk && !this.isSearching && (busy.search === 0 || (this.timeLeftMs ?? 0) < -HANDING_IN_MS);
  }

  private indexAt(position: number): number {
    const { index, count } = this.state.parts[0].shard;
    return index + position * count;
  }

  private isInBudget(position: number): boolean {
    return this.indexAt(position) < (this.budget.runs ?? Number.POSITIVE_INFINITY);
  }

  private hurry(): void {
    if (this.hurriedAt !== undefined) return;
    this.hurriedAt = performance.now();
    this.runner.hurry();
  }

  /** Shrinking gets up to half the workers, or of one worker's time, until the time left is needed for the backlog. */
  private get shrinkSlots(): number {
    const { backlog, spent, runner } = this;
    const backlogMs =
      ((backlog.length + this.busy.shrink) * (spent.shrink + FIRST_GUESS_MS)) / (this.hitsShrunk + 1) / runner.slots;
    if (!this.isSearching || backlogMs > (this.timeLeftMs ?? Number.POSITIVE_INFINITY)) return runner.slots;
    return (spent.shrink > spent.search ? Math.floor : Math.ceil)(runner.slots / 2);
  }

  private dispatch(): void {
    const { busy, backlog, runner, shrinkSlots } = this;
    while (busy.search + busy.shrink < runner.slots) {
      const sample = busy.shrink < shrinkSlots ? backlog.shift() : undefined;
      if (sample) {
        this.shrink(sample);
        continue;
      }
      const task = this.nextSearch();
      if (!task) return;
      this.start(task, ({ runs }) => this.enter(runs));
    }
  }

  private nextSearch(): SearchTask | undefined {
    const { steering } = this.progress;
    const guidance = steering && guidanceFor(steering, this.issued);
    if (steering && !guidance) return undefined;
    const indexes: number[] = [];
    while (
      indexes.length < this.runner.runsPerTask &&
      this.isSearching &&
      this.issued < this.state.ledger.runs + MAX_LEAD &&
      guidance === (steering && guidanceFor(steering, this.issued))
    )
      indexes.push(this.indexAt(this.issued++));
    return indexes.length > 0 ? { type: 'search', indexes, guidance } : undefined;
  }

  private start(task: Task, take: (result: TaskResult) => void): void {
    const { cpu } = this.state.ledger;
    const started = performance.now();
    const arrive = (result: TaskResult): void => {
      const { ownMs, childMs } = result.usage;
      this.busy[task.type]--;
      this.spent[task.type] += performance.now() - started;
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

  private enter(results: readonly RunResult[]): void {
    const { ledger, parts } = this.state;
    const { steering } = this.progress;
    for (const result of results) this.early.set(result.index, result);
    for (;;) {
      const result = this.early.get(this.indexAt(ledger.runs));
      if (!result) return;
      this.early.delete(result.index);
      const { hit, samples, discardName } = enterRun(ledger, result, parts[0].seed);
      if (steering) steer(steering, { novelty: result.novelty ?? {}, hit });
      for (const [sample, kept] of samples) {
        this.folder.saveSample(sample.name, { hit: kept });
        this.backlog.push(sample);
      }
      if (discardName && result.discard)
        this.folder.saveDiscard(discardName, {
          ...result.discard.files,
          'reason.txt': pack(`${result.discard.reason}\n`),
        });
    }
  }

  private shrink(sample: Sample): void {
    // One that was filed in a hurry before keeps its better result.
    if (this.hurriedAt !== undefined && sample.analysis) return;
    const { hit } = readSample(this.folder.path, sample.name);
    this.start({ type: 'shrink', hit }, ({ dossier, fault }) => {
      const { folder, state } = this;
      if (!dossier) {
        // The hit goes on waiting, and still counts as a bug.
        folder.saveDiscard(`shrinking-${sample.name}`, {
          'variant.transformations': hit.sequence,
          'reason.txt': pack(`${fault}\n`),
        });
        return;
      }
      const before = findingsOf(state).map(({ record }) => record.id);
      folder.saveSample(sample.name, { hit, files: dossier.files });
      sample.analysis = dossier.analysis;
      this.hitsShrunk++;
      const findings = findingsOf(state);
      folder.withdrawFindings(before.filter((id) => !findings.some(({ record }) => record.id === id)));
      this.save();
      folder.publishFindings(findings);
    });
  }

  private keepRecords(): void {
    const now = performance.now();
    markTime(this.state.ledger);
    if (now < this.saveAt) return;
    this.save();
    if (now < this.reportAt) return;
    publish(this.folder, this.state);
    this.reportAt = now + REPORT_MS;
  }

  private save(): void {
    const started = performance.now();
    const { user, system } = process.cpuUsage();
    this.state.ledger.cpu.ownMs += (user + system) / 1000 - this.ownCpuMs;
    this.ownCpuMs = (user + system) / 1000;
    this.folder.saveState(this.state);
    this.saveAt = started + Math.max(SAVE_MS, SAVE_SPARING * (performance.now() - started));
  }
}
