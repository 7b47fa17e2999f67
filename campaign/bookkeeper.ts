// Enters what workers hand in into the state, and keeps the folder in step with it.
import { pack } from '../case/packing.ts';
import type { Guidance } from '../fuzz/guidance.ts';
import type { EarlierFinding } from './findings/earlier.ts';
import { FindingFolders } from './findings/finding-folders.ts';
import { findingsOf } from './findings/findings.ts';
import { publish } from './report/publish.ts';
import type { Summary } from './report/summary.ts';
import type { Waiting } from './schedule/backlog.ts';
import { Coverage } from './schedule/coverage.ts';
import { runReportOf, steer } from './schedule/steering.ts';
import { filedCausesIn, filedFor } from './state/buckets.ts';
import { enterCause, isSetAsideFor } from './state/examinations.ts';
import type { CampaignFolder } from './state/folder.ts';
import type { KeptCases } from './state/kept.ts';
import { type Entered, enterHits, enterRun, markTime, type Origin, samplesOf } from './state/ledger.ts';
import { Retrials } from './state/retrials.ts';
import { chooseSamples, isSettled, type Sample } from './state/samples.ts';
import type { State } from './state/state.ts';
import type { FiledIn, Filing, PackedHit, Parent, RunResult, ShrinkTask, TaskResult } from './tasks.ts';

/** The reports are written and the state is saved this often, unless either would take more than a fiftieth of the time. */
const REPORT_MS = 30_000;
const SAVE_MS = 500;
const SPARING = 50;

export interface Snapshot {
  readonly guidance: Guidance;
  /** Its name in the log. */
  readonly name: string;
}

export class Bookkeeper {
  readonly earlier: Retrials;
  readonly coverage: Coverage;
  private readonly findings: FindingFolders;
  private logged: Snapshot | undefined;
  private causes: FiledIn[] | undefined;
  /** The samples that have left the state since it was last saved. */
  private readonly dropped: string[] = [];
  private saveAt = 0;
  private reportAt = 0;
  private ownCpuMs = 0;

  constructor(
    private readonly folder: CampaignFolder,
    readonly state: State,
    earlier: readonly EarlierFinding[] = [],
    kept?: KeptCases,
  ) {
    this.coverage = new Coverage(state.ledger, state.parts[0].seed, kept);
    this.earlier = new Retrials(folder, state, earlier);
    this.findings = new FindingFolders(folder);
  }

  /** The newest guidance, which is logged before any case is drawn under it. */
  get snapshot(): Snapshot | undefined {
    const guidance = this.state.progress?.steering?.guidance;
    if (guidance && guidance !== this.logged?.guidance)
      this.logged = { guidance, name: this.folder.logGuidance(guidance) };
    return this.logged;
  }

  /** The samples that are not examined yet. */
  get unsettled(): Waiting[] {
    return Object.values(this.state.ledger.buckets).flatMap((bucket) =>
      bucket.samples.flatMap((sample) => (isSettled(sample) ? [] : { bucket, sample })),
    );
  }

  get filed(): readonly FiledIn[] {
    this.causes ??= filedCausesIn(this.state.ledger.buckets);
    return this.causes;
  }

  taskFor({ bucket, sample }: Waiting, asItStands: boolean): ShrinkTask {
    const hit = this.folder.readSample(sample.name).hit as PackedHit;
    const all = bucket.mixed ? filedFor(this.filed, bucket.target, bucket, bucket.isShared) : [];
    const filed = all.filter(({ key }) => isSetAsideFor(bucket, sample, key));
    return {
      type: 'shrink',
      sample: sample.name,
      hit,
      asItStands,
      filed,
      taken: (sample.purpose === 'audit' ? all : filed).map(({ key }) => key),
    };
  }

  /** Answers the samples to examine. */
  enterRun(result: RunResult, snapshot: Snapshot | undefined, parent?: Parent): Waiting[] {
    const { ledger, progress } = this.state;
    const entered = enterRun(ledger, result, { ...this.origin, guidance: snapshot?.name });
    const { discardName } = entered;
    const newEdges = this.coverage.enter(result, parent);
    if (progress?.steering && !result.isUnfinished)
      steer(progress.steering, runReportOf(result, entered, newEdges), ledger.runs);
    if (discardName && result.discard)
      this.folder.saveDiscard(discardName, {
        ...result.discard.files,
        'reason.txt': pack(`${result.discard.reason}\n`),
      });
    return this.keep(entered);
  }

  /** Answers the samples that are to be examined further. */
  enterExamination(waiting: Waiting, hit: PackedHit, result: TaskResult): Waiting[] {
    const { bucket, sample } = waiting;
    const { filing, fault, explainedBy, cause } = result;
    if (!bucket.samples.includes(sample)) return [];
    if (fault !== undefined) {
      // The hit goes on waiting, and still counts as a bug.
      const files = { 'variant.transformations': hit.case.sequence, 'seed.spv': hit.case.seed.module };
      this.folder.saveDiscard(`shrinking-${sample.name}`, { ...files, 'reason.txt': pack(`${fault}\n`) });
    }
    if (!explainedBy && !cause && !filing) return [];
    const { next, key } = bucket.mixed
      ? enterCause(bucket, sample, result, this.origin.isOrdered)
      : { next: undefined, key: undefined };
    if (next && next !== sample) this.folder.saveSample(next.name, { hit });
    const named = key === undefined ? {} : { cause: { key, signature: key === cause?.key ? cause.signature : key } };
    if (filing) this.file(waiting, hit, { ...filing, analysis: { ...filing.analysis, ...named } });
    else if (sample.analysis) sample.analysis = { ...sample.analysis, outcome: 'out-of-calls' };
    else if (next !== sample) this.drop(waiting);
    if (cause || filing) this.causes = undefined;
    return next ? [{ bucket, sample: next }] : [];
  }

  drop({ bucket, sample }: Waiting): void {
    bucket.samples = bucket.samples.filter((other) => other !== sample);
    this.dropped.push(sample.name);
  }

  /** Answers the samples to examine. */
  enterRetrial(finding: EarlierFinding, result: TaskResult): Waiting[] {
    const run = this.earlier.enter(finding, result);
    this.causes = undefined;
    return run ? this.keep(enterHits(this.state.ledger, run, this.origin)) : [];
  }

  /** Saves and reports, each if it is due. */
  keepRecords(): void {
    const now = performance.now();
    markTime(this.state.ledger);
    if (now < this.saveAt) return;
    this.save();
    if (now < this.reportAt) return;
    publish(this.folder, this.state, this.findings);
    this.reportAt = now + Math.max(REPORT_MS, SPARING * (performance.now() - now));
  }

  finish(): Summary {
    this.save();
    this.folder.dropSamplesBeside(this.state);
    const summary = publish(this.folder, this.state, this.findings);
    this.earlier.dropCopies();
    return summary;
  }

  private get origin(): Origin {
    const { parts, progress } = this.state;
    return { campaignSeed: parts[0].seed, isOrdered: !progress?.steering };
  }

  private keep({ samples }: Entered): Waiting[] {
    for (const [, { name }, hit] of samples) this.folder.saveSample(name, { hit });
    return samples.map(([bucket, sample]) => ({ bucket, sample }));
  }

  private file({ bucket, sample }: Waiting, hit: PackedHit, { analysis, files }: Filing): void {
    const { folder, state } = this;
    // One that was filed in a hurry before keeps its better result.
    if (analysis.outcome === 'interrupted' && sample.analysis && sample.analysis.entries <= analysis.entries) return;
    const before = findingsOf(state);
    // A finding that a user has worked in stays where it is, whatever its signature becomes.
    for (const { record } of before.filter((finding) => finding.sample === sample))
      if (this.findings.hasUsersWork(record.id)) sample.findingId = record.id;
    folder.saveSample(sample.name, { hit, files });
    Object.assign(sample, { analysis, purpose: undefined });
    if (hit.kind === 'hang' && analysis.outcome === 'not-interesting' && this.hasOtherHang(bucket.target, sample)) {
      // It passed the first time limit, and was taken for a hang that is filed already, but it ends within the full one.
      this.drop({ bucket, sample });
      bucket.hits = Math.max(1, bucket.hits - 1);
    }
    const kept = chooseSamples(bucket, bucket.samples);
    sample.findingId ??= bucket.samples.find((other) => !kept.includes(other) && other.findingId)?.findingId;
    this.dropped.push(...bucket.samples.flatMap((other) => (kept.includes(other) ? [] : other.name)));
    bucket.samples = kept;
    const findings = findingsOf(state);
    const ids = new Set(findings.map(({ record }) => record.id));
    this.findings.withdraw(before.map(({ record }) => record.id).filter((id) => !ids.has(id)));
    this.save();
    this.findings.publish(findings);
  }

  /** Without one, this hang was waited out and confirmed, and its case is the only evidence. */
  private hasOtherHang(target: string, sample: Sample): boolean {
    return Object.values(this.state.ledger.buckets).some(
      (bucket) =>
        bucket.target === target && bucket.kind === 'hang' && bucket.samples.some((other) => other !== sample),
    );
  }

  private save(): void {
    const started = performance.now();
    const { user, system } = process.cpuUsage();
    this.state.ledger.cpu.ownMs += (user + system) / 1000 - this.ownCpuMs;
    this.ownCpuMs = (user + system) / 1000;
    this.folder.saveState(this.state);
    const kept = new Set(samplesOf(this.state.ledger).map(({ name }) => name));
    for (const name of this.dropped.splice(0)) if (!kept.has(name)) this.folder.dropSample(name);
    this.saveAt = started + Math.max(SAVE_MS, SPARING * (performance.now() - started));
  }
}
