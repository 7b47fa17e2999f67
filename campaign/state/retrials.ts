// Keeps account of what has become of the findings that `--previous` names.
import { join } from 'node:path';
import { pack } from '../../case/packing.ts';
import { formatJson } from '../../files/json.ts';
import { type EarlierEntry, type EarlierFinding, earlierPath, entryOf } from '../findings/earlier.ts';
import { identityOfCause } from '../findings/findings.ts';
import { RECORD_FILE } from '../findings/record.ts';
import type { TaskResult } from '../tasks.ts';
import { adoptFinding } from './adoption.ts';
import type { CampaignFolder } from './folder.ts';
import type { enterHits } from './ledger.ts';
import type { State } from './state.ts';

export class Retrials {
  constructor(
    private readonly folder: CampaignFolder,
    private readonly state: State,
    private readonly findings: readonly EarlierFinding[],
  ) {}

  /** Answers those that are still to be tried. Each is set aside first, so that a night that is cut short passes it on. */
  takeUp(): EarlierFinding[] {
    for (const finding of this.findings) {
      const isNew = !this.entryFor(finding);
      if (isNew) this.state.earlier?.push(entryOf(finding));
      const detail = finding.hasTarget ? undefined : `this campaign has no target ${finding.record.target}`;
      if (isNew || detail) this.setAside(finding, 'untested', detail);
    }
    return this.findings.filter(
      (finding) => finding.hasTarget && (this.entryFor(finding)?.outcome ?? 'untested') === 'untested',
    );
  }

  /** Answers the other failures that the finding's module showed, as a run of their own. */
  enter(finding: EarlierFinding, { retrial, outage, fault }: TaskResult): Parameters<typeof enterHits>[1] | undefined {
    if (!retrial || outage !== undefined || retrial.status === 'untestable') {
      this.setAside(finding, 'untested', outage ?? fault ?? retrial?.detail);
      return undefined;
    }
    const { status, detail, regression, versions, hits } = retrial;
    const { record, files } = finding;
    if (status === 'still-there') {
      Object.assign(this.entryFor(finding) as EarlierEntry, { outcome: status, detail: undefined });
      const sample = adoptFinding(this.state.ledger.buckets, {
        ...record,
        hits: 1,
        foundAfterSeconds: 0,
        regression,
        versions: [...versions, ...record.versions.slice(versions.length)],
      });
      this.folder.saveSample(sample.name, { files });
    } else this.setAside(finding, 'fixed', detail && `its module now fails in another way (${detail})`);
    const trials = hits.map((hit) => ({ target: record.target, kind: 'failed', hit }) as const);
    return { index: -1 - this.findings.indexOf(finding), trials };
  }

  /** Once those that are still there have been published as findings, their copies can go. */
  dropCopies(): void {
    for (const { id, outcome } of this.state.earlier ?? [])
      if (outcome === 'still-there') this.folder.dropFolder(earlierPath(this.folder.path), id);
  }

  private entryFor({ record }: EarlierFinding): EarlierEntry | undefined {
    return this.state.earlier?.find((entry) => identityOfCause(entry) === identityOfCause(record));
  }

  private setAside(finding: EarlierFinding, outcome: 'fixed' | 'untested', detail: string | undefined): void {
    const entry = Object.assign(this.entryFor(finding) as EarlierEntry, { outcome, detail });
    const record = { ...finding.record, status: entry.wasFixed ? 'fixed' : outcome };
    const [parent, text] = [earlierPath(this.folder.path), formatJson(record)];
    this.folder.keepFolder(parent, record.id, { ...finding.files, [RECORD_FILE]: pack(text) });
    this.folder.write(join(parent, record.id, RECORD_FILE), text);
  }
}
