import { join } from 'node:path';
import { unpack } from '../../case/packing.ts';
import { formatJson } from '../../files/json.ts';
import { FindingFolders } from '../findings/finding-folders.ts';
import { type Finding, findingsOf } from '../findings/findings.ts';
import type { FindingRecord } from '../findings/record.ts';
import type { CampaignFolder, REPORT_FILES } from '../state/folder.ts';
import type { State } from '../state/state.ts';
import { htmlOf } from './html.ts';
import { jobSummaryOf } from './job-summary.ts';
import { junitOf } from './junit.ts';
import { firstLines } from './markdown.ts';
import { type Summary, summaryOf } from './summary.ts';

/** A finding with as much of its files as a report shows. */
export interface FindingView {
  readonly record: FindingRecord;
  readonly log: string;
  readonly diff: string;
  readonly reduced: string;
  readonly pictures: readonly { readonly name: string; readonly base64: string }[];
}

const LOG_LINES = 40;
const DIFF_LINES = 120;

function viewOf(folder: CampaignFolder, { record, sample }: Finding): FindingView {
  const { files = {} } = folder.readSample(sample.name);
  const excerpt = (name: string, lines: number): string => firstLines(unpack(files[name] ?? '').toString(), lines);
  const pictures = Object.entries(files).flatMap(([name, base64]) => (name.endsWith('.png') ? { name, base64 } : []));
  return {
    record,
    log: excerpt('reduced.log' in files ? 'reduced.log' : 'target.log', LOG_LINES),
    reduced: excerpt('reduced.spvasm', DIFF_LINES),
    diff: excerpt('variant.diff', DIFF_LINES),
    pictures,
  };
}

/** Brings the findings and all reports up to date with the state. */
export function publish(folder: CampaignFolder, state: State, folders = new FindingFolders(folder)): Summary {
  const findings = findingsOf(state);
  folders.publish(findings);
  const summary = summaryOf(state, findings);
  const views = findings.map((finding) => viewOf(folder, finding));
  const reports: Record<(typeof REPORT_FILES)[number], string> = {
    'summary.json': formatJson(summary),
    'summary.md': jobSummaryOf(summary),
    'junit.xml': junitOf(summary, views),
    'report.html': htmlOf(summary, views, state.ledger.timeline),
  };
  for (const [name, text] of Object.entries(reports)) folder.write(join(folder.path, name), text);
  return summary;
}
