// Enters what workers hand in into the state, and keeps the folder in step with it.
import { pack } from '../case/packing.ts';
import type { Guidance } from '../fuzz/guidance.ts';
import { FindingFolders } from './findings/finding-folders.ts';
import { findingsOf } from './findings/findings.ts';
import { publish } from './report/publish.ts';
import type { Summary } from './report/summary.ts';
import { steer } from './schedule/steering.ts';
import type { CampaignFolder } from './state/folder.ts';
import { type Bucket, enterRun, markTime } from './state/ledger.ts';
import { chooseSamples, isSettled, type Sample } from './state/samples.ts';
import type { State } from './state/state.ts';
import type { PackedHit, RunResult, TaskResult } from './tasks.ts';

const REPORT_MS = 30_000;
/** The state is saved this often, unless that would take more than a fiftieth of the time. */
const SAVE_MS = 500;
const SAVE_SPARING = 50;

export interface Snapshot {
  readonly guidance: Guidance;
  /** Its name in the log. */
  readonly name: string;
}

export class Bookkeeper {
  private readonly findings: FindingFolders;
  private logged: Snapshot | undefined;
  private saveAt = 0;
  private reportAt = 0;
  private ownCpuMs = 0;

  constructor(
    private readonly folder: CampaignFolder,
    readonly state: State,
  ) {
    this.findings = new FindingFolders(folder);
  }

  /** The newest guidance, which is logged before any case is drawn under it. */
  get snapshot(): Snapshot | undefined {
    const guidance = this.state.progress?.steering?.guidance;
    if (guidance && guidance !== this.logged?.guidance)
      this.logged = { guidance, name: this.folder.logGuidance(guidance) };
    return this.logged;
  }

  /** The samples that are not shrunk yet. */
  get unsettled(): Sample[] {
    return Object.values(this.state.ledger.buckets).flatMap(({ samples }) =>
      samples.filter((sample) => !isSettled(sample)),
    );
  }

  /** Undefined once an earlier run's sample has taken its place. */
  bucketOf(sample: Sample): Bucket | undefined {
    return Object.values(this.state.ledger.buckets).find(({ samples }) => samples.includes(sample));
  }

  hitOf({ name }: Sample): PackedHit {
    return this.folder.readSample(name).hit as PackedHit;
  }

  /** Answers the samples to shrink. */
  enterRun(result: RunResult, snapshot: Snapshot | undefined): Sample[] {
    const { ledger, parts, progress } = this.state;
    const { seedId, novelty = {}, discard } = result;
    const { hit, samples, discardName } = enterRun(ledger, result, {
      campaignSeed: parts[0].seed,
      guidance: snapshot?.name,
    });
    if (progress?.steering && !result.isUnfinished) steer(progress.steering, { seedId, novelty, hit }, ledger.runs);
    for (const [{ name }, kept] of samples) this.folder.saveSample(name, { hit: kept });
    if (discardName && discard)
      this.folder.saveDiscard(discardName, { ...discard.files, 'reason.txt': pack(`${discard.reason}\n`) });
    return samples.map(([sample]) => sample);
  }

  enterFiling(sample: Sample, hit: PackedHit, { filing, fault }: TaskResult): void {
    const { folder, state } = this;
    const bucket = this.bucketOf(sample);
    if (!bucket) return;
    if (!filing) {
      // The hit goes on waiting, and still counts as a bug.
      const files = { 'variant.transformations': hit.case.sequence, 'seed.spv': hit.case.seed.module };
      folder.saveDiscard(`shrinking-${sample.name}`, { ...files, 'reason.txt': pack(`${fault}\n`) });
      return;
    }
    const { analysis, files } = filing;
    // One that was filed in a hurry before keeps its better result.
    if (analysis.outcome === 'interrupted' && sample.analysis && sample.analysis.entries <= analysis.entries) return;
    const before = findingsOf(state);
    // A finding that a user has worked in stays where it is, whatever its signature becomes.
    for (const { record } of before.filter((finding) => finding.sample === sample))
      if (this.findings.hasUsersWork(record.id)) sample.findingId = record.id;
    folder.saveSample(sample.name, { hit, files });
    sample.analysis = analysis;
    if (hit.kind === 'hang' && analysis.outcome === 'not-interesting') this.dropSlowCall(bucket, sample);
    bucket.samples = chooseSamples(bucket.samples, bucket.mixed);
    const findings = findingsOf(state);
    const ids = new Set(findings.map(({ record }) => record.id));
    this.findings.withdraw(before.map(({ record }) => record.id).filter((id) => !ids.has(id)));
    this.save();
    this.findings.publish(findings);
  }

  /** Saves and reports, each if it is due. */
  keepRecords(): void {
    const now = performance.now();
    markTime(this.state.ledger);
    if (now < this.saveAt) return;
    this.save();
    if (now < this.reportAt) return;
    publish(this.folder, this.state, this.findings);
    this.reportAt = now + REPORT_MS;
  }

  finish(): Summary {
    this.save();
    this.folder.dropSamplesBeside(this.state);
    return publish(this.folder, this.state, this.findings);
  }

  /** It passed the first time limit, and was taken for a hang that is filed already, but it ends within the full one. */
  private dropSlowCall(bucket: Bucket, sample: Sample): void {
    bucket.samples = bucket.samples.filter((other) => other !== sample);
    bucket.hits = Math.max(1, bucket.hits - 1);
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
