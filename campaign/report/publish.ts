import { join } from 'node:path';
import { unpack } from '../../case/packing.ts';
import { writeAtomically } from '../../files/write.ts';
import { type Finding, findingsOf } from '../findings/findings.ts';
import type { FindingRecord } from '../findings/record.ts';
import type { CampaignFolder } from '../state/folder.ts';
import { readSample, type State } from '../state/state.ts';
import { htmlOf } from './html.ts';
import { jobSummaryOf } from './job-summary.ts';
import { junitOf } from './junit.ts';
import { firstLines } from './markdown.ts';
import { type Summary, summaryOf } from './summary.ts';

/** A finding with as much of its files as a report shows. */
export interface Exhibit {
  readonly record: FindingRecord;
  readonly log: string;
  readonly diff: string;
  readonly pictures: readonly { readonly name: string; readonly base64: string }[];
}

const LOG_LINES = 40;
const DIFF_LINES = 120;

function exhibitOf(folder: string, { record, sample }: Finding): Exhibit {
  const { files = {} } = readSample(folder, sample);
  const excerpt = (name: string, lines: number): string => firstLines(unpack(files[name] ?? '').toString(), lines);
  const pictures = Object.entries(files).flatMap(([name, base64]) => (name.endsWith('.png') ? { name, base64 } : []));
  return { record, log: excerpt('target.log', LOG_LINES), diff: excerpt('variant.diff', DIFF_LINES), pictures };
}

/** Brings the findings and all reports up to date with the state. */
export function publish(folder: CampaignFolder, state: State): Summary {
  const findings = findingsOf(state);
  folder.publishFindings(findings);
  const summary = summaryOf(state, findings);
  const exhibits = findings.map((finding) => exhibitOf(folder.path, finding));
  for (const [path, text] of [
    [join(folder.path, 'summary.json'), `${JSON.stringify(summary, null, 2)}\n`],
    [join(folder.path, 'summary.md'), jobSummaryOf(summary)],
    [join(folder.path, 'junit.xml'), junitOf(summary, exhibits)],
    [join(folder.path, 'report.html'), htmlOf(summary, exhibits, state.ledger.timeline)],
  ])
    writeAtomically(path, text);
  return summary;
}
