import { isNew } from '../findings/findings.ts';
import { codeSpan, tableRow } from './markdown.ts';
import type { Summary } from './summary.ts';
import { changesOf, depthOf, effortOf, formatCount, headlineOf, shortfallsOf } from './wording.ts';

const MAX_ROWS = 20;

/** A few lines of Markdown for a CI job's page. */
export function jobSummaryOf(summary: Summary): string {
  const fresh = [...summary.bugs, ...summary.unfiled].filter(isNew);
  const rows = fresh.slice(0, MAX_ROWS).map((bug) => {
    const { target, kind, signature, hits } = bug;
    return tableRow([
      codeSpan(target),
      kind,
      codeSpan(signature),
      formatCount(hits),
      'id' in bug ? codeSpan(bug.id) : 'not shrunk yet',
    ]);
  });
  const table = [tableRow(['Target', 'Kind', 'Signature', 'Hits', 'Finding']), '|---|---|---|--:|---|', ...rows];
  const paragraphs = [
    `## spvmorph: ${headlineOf(summary)}`,
    ...shortfallsOf(summary).map((shortfall) => `**Error:** ${codeSpan(shortfall)}`),
    `${effortOf(summary)}, on ${summary.targets.map(({ name }) => codeSpan(name)).join(', ')}.`,
    summary.targets.map((target) => `- ${codeSpan(target.name)}: ${depthOf(target, codeSpan)}`).join('\n'),
    changesOf(summary) && `${changesOf(summary)}.`,
    ...summary.warnings.map((warning) => `**Warning:** ${codeSpan(warning)}`),
    rows.length > 0 && table.join('\n'),
    fresh.length > MAX_ROWS && `\`report.html\` has ${fresh.length - MAX_ROWS} more.`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
