// report.html: one file, with no script and nothing to fetch. Its filters are style rules.
import { quote } from 'shlex';
import { isNew } from '../findings/findings.ts';
import { type Ledger, OUTCOMES } from '../state/ledger.ts';
import { stepChart } from './chart.ts';
import { Filters } from './filters.ts';
import { type Markup, markup } from './markup.ts';
import type { FindingView } from './publish.ts';
import { STYLE } from './style.ts';
import type { Summary } from './summary.ts';
import {
  changesOf,
  effortOf,
  formatCount,
  formatSeconds,
  headlineOf,
  shortfallsOf,
  standingOf,
  unattributedOf,
} from './wording.ts';

type Cell = Markup | string | number;

/** With more new bugs than this, all start folded, so that the list can be taken in at a glance. */
const MAX_UNFOLDED = 2;
const THROUGHPUT_BARS = 40;

const code = (text: string): Markup => markup`<code>${text}</code>`;

function table(headings: readonly string[], rows: readonly (readonly Cell[])[]): Markup {
  const classOf = (column: number): string => (typeof rows[0]?.[column] === 'number' ? 'count' : '');
  const cell = (value: Cell, column: number): Markup =>
    markup`<td class="${classOf(column)}${value === 0 && ' dim'}">${typeof value === 'number' ? formatCount(value) : value}</td>`;
  return markup`<div class="scroll"><table>
<thead><tr>${headings.map((heading, column) => markup`<th class="${classOf(column)}">${heading}</th>`)}</tr></thead>
<tbody>${rows.map((row) => markup`<tr>${row.map(cell)}</tr>\n`)}</tbody></table></div>`;
}

function colouredDiff(diff: string): Markup[] {
  const classes: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed', '@': 'hunk' };
  return diff
    .split('\n')
    .map((line) => (classes[line[0]] ? markup`<span class="${classes[line[0]]}">${line}</span>\n` : markup`${line}\n`));
}

const facetsOf = (record: FindingView['record']): string[] => [record.target, record.kind, standingOf(record)];

function findingCard({ record, log, diff, pictures, reduced }: FindingView, open: boolean, filters: Filters): Markup {
  const { id, kind, signature, target, hits, known, command, entries, originalEntries, shrunk, kinds } = record;
  const link =
    known?.link && (/^https?:\/\//.test(known.link) ? markup`<a href="${known.link}">${known.link}</a>` : known.link);
  const picture = ({ name, base64 }: FindingView['pictures'][number]): Markup =>
    markup`<figure><img alt="${name}" src="data:image/png;base64,${base64}"><figcaption>${name}</figcaption></figure>`;
  const steps = markup`${entries} of ${originalEntries} steps are left${shrunk ? markup`: ${code(kinds.join(', '))}` : ', and fewer may do'}`;
  return markup`<details class="finding ${filters.classesOf(facetsOf(record))}" id="${id}"${open && markup` open`}>
<summary><span class="kind ${isNew(record) ? 'bad' : 'dim'}">${kind}</span>${code(signature)}
<span class="count">${formatCount(hits)} ${hits === 1 ? 'hit' : 'hits'}</span>
<small>${target} · ${standingOf(record)}${!!record.reachedBy?.length && ` · ${record.reachedBy.join(', ')}`}${known?.note && ` · ${known.note}`}${link && markup` &middot; ${link}`}</small></summary>
<div><h3>To reproduce</h3><pre class="command">cd ${quote(`findings/${id}`)} &amp;&amp; ${command}</pre>
<h3>Log</h3><pre>${log}</pre>
${reduced && markup`<h3>The reduced module</h3><pre>${reduced}</pre>`}
${pictures.length > 0 && markup`<h3>Pictures</h3><div class="pictures">${pictures.map(picture)}</div>`}
${diff && markup`<h3>From the last module that passes to the first that fails</h3><pre>${colouredDiff(diff)}</pre>`}
<h3>Origin</h3><p>${code(record.shader)}, run ${formatCount(record.run)}. ${originalEntries === 0 ? 'It fails as it is' : steps}.${record.rate < 1 && ` It shows in about ${Math.ceil(100 * record.rate)}% of calls.`}</p><p class="dim">${record.versions.join(' · ')}</p></div></details>
`;
}

function throughputOf(timeline: Ledger['timeline'], { seconds, runs }: Summary): [number, number][] {
  const stride = Math.ceil(timeline.length / THROUGHPUT_BARS);
  const marks = timeline.filter((_, at) => at % stride === 0).map(([ms, done]) => [ms / 1000, done]);
  // A short last interval would only show noise.
  if (marks.length > 1) marks.pop();
  marks.push([Math.max(seconds, 0.01), runs]);
  return marks.slice(1).map(([time, done], at) => [marks[at][0], (done - marks[at][1]) / (time - marks[at][0])]);
}

function progressSection(summary: Summary, views: readonly FindingView[], timeline: Ledger['timeline']): Markup {
  const { seconds, cpu } = summary;
  const times = views.map(({ record }) => record.foundAfterSeconds).sort((a, b) => a - b);
  const edges = summary.targets.reduce((sum, target) => sum + (target.edges ?? 0), 0);
  const reach = [...timeline.map(([ms, , taken = 0]) => [ms / 1000, taken] as const), [seconds, edges] as const];
  return markup`<div class="charts">
${stepChart('Distinct findings', [[0, 0], ...times.map((time, at) => [time, at + 1] as const)], seconds)}
${edges > 0 && stepChart('Edges reached', reach, seconds)}
${stepChart('Throughput, in runs a second', throughputOf(timeline, summary), seconds)}</div>
<p class="dim">CPU time: ${formatSeconds(cpu.targetSeconds)} in targets, ${formatSeconds(cpu.ownSeconds)} in spvmorph
(${Math.round(100 * cpu.ownShare)}% of the two), and ${formatSeconds(cpu.shrinkingSeconds)} for shrinking.</p>`;
}

function targetSection({ targets, sources }: Summary): Markup {
  const counts = targets.map(({ name, outcomes }) => [code(name), ...OUTCOMES.map((outcome) => outcomes[outcome])]);
  const skips = targets.flatMap(({ name, skips }) =>
    skips.map(({ reason, count }) => [code(name), code(reason), count]),
  );
  return markup`<p class="dim">Each variant is tried once with each pass list or back end.</p>${table(['Target', ...OUTCOMES], counts)}
${table(
  ['Source', 'Cases', 'Findings'],
  sources.map(({ source, cases: count, findings }) => [source, count, findings]),
)}
${skips.length > 0 && markup`<details><summary>Why calls were skipped</summary>${table(['Target', 'Reason', 'Calls'], skips)}</details>`}`;
}

function checkedSection({ targets }: Summary): Markup {
  const counts = ['Results compared', 'Tested for crashes only'];
  const reasons = targets.flatMap(({ name, crashOnlyReasons }) =>
    crashOnlyReasons.map(({ reason, count }) => [code(name), reason, count]),
  );
  const bySeed = targets.map(({ name, seeds }) => {
    const rows = seeds.map(({ seed, compared, crashOnly, crashOnlyReasons }) => {
      return [code(seed), compared, crashOnly, crashOnlyReasons.map(({ reason }) => reason).join('; ')];
    });
    return (
      rows.length > 0 &&
      markup`<details><summary>Each seed on ${code(name)}</summary>${table(['Seed', ...counts, 'Why'], rows)}</details>`
    );
  });
  const totals = targets.map(({ name, compared, crashOnly }) => [code(name), compared, crashOnly]);
  return markup`${table(['Target', ...counts], totals)}
${reasons.length > 0 && table(['Target', 'Why results were not compared', 'Cases'], reasons)}
${bySeed}`;
}

function knownEntrySection({ knownEntries }: Summary): Markup {
  const rows = knownEntries.map(({ entry, bugs, hits, slip }) => [code(entry), bugs, hits, slip ?? '']);
  return table(['Entry', 'Bugs', 'Hits', 'Why it cannot match'], rows);
}

function transformationSection({ transformations }: Summary): Markup {
  const rows = transformations.map(({ kind, variants, steps, hits, findings }) => {
    return [code(kind), variants, steps, Math.round((1000 * hits) / variants), findings];
  });
  return table(['Transformation', 'Variants', 'Steps', 'Failures in 1,000 variants', 'Findings that need it'], rows);
}

export function htmlOf(summary: Summary, views: readonly FindingView[], timeline: Ledger['timeline']): string {
  const { unfiled, knownEntries, untested, discards, campaigns, warnings, newFindings, transformations } = summary;
  const fresh = views.filter(({ record }) => isNew(record));
  const known = views.filter(({ record }) => record.known);
  const shared = views.filter(({ record }) => !isNew(record) && !record.known);
  const gone = (['fixed', 'untested'] as const).flatMap((status) =>
    (summary.previous?.[status] ?? []).map((bug) => ({ ...bug, status })),
  );
  const filters = new Filters(
    ['Target', 'Kind', 'Status'],
    [...views.map(({ record }) => facetsOf(record)), ...gone.map(({ target, kind, status }) => [target, kind, status])],
  );
  const goneCards = gone.map(
    ({ target, kind, status, signature, detail }) =>
      markup`<p class="gone ${filters.classesOf([target, kind, status])}"><span class="kind ${status === 'fixed' ? 'good' : 'dim'}">${status}</span> ${kind} in ${target}: ${code(signature)} <span class="dim">${detail}</span></p>\n`,
  );
  const cards = (list: readonly FindingView[], open: boolean): Markup =>
    markup`${list.map((view) => findingCard(view, open, filters))}`;
  const unfiledRows = unfiled.map(({ target, kind, signature, hits }) => [code(target), kind, code(signature), hits]);
  const discardRows = discards.map(({ name, shader, reason }) => [code(`discarded/${name}`), shader, code(reason)]);
  const sections = [
    fresh.length > 0 &&
      ([
        'new',
        summary.baseline ? 'Regressions' : summary.previous ? 'Open findings' : 'New findings',
        cards(fresh, fresh.length <= MAX_UNFOLDED),
      ] as const),
    unfiled.length > 0 &&
      (['unfiled', 'Waiting to be shrunk', table(['Target', 'Kind', 'Signature', 'Hits'], unfiledRows)] as const),
    gone.length > 0 && (['gone', 'Earlier findings that did not show', markup`${goneCards}`] as const),
    shared.length > 0 && (['shared', 'In the baseline too', cards(shared, false)] as const),
    known.length > 0 && (['known', 'Known findings', cards(known, false)] as const),
    ['progress', 'Progress', progressSection(summary, views, timeline)] as const,
    ['targets', 'Targets', targetSection(summary)] as const,
    ['checked', 'What was checked', checkedSection(summary)] as const,
    knownEntries.length > 0 && (['entries', 'What the known bugs matched', knownEntrySection(summary)] as const),
    discards.length > 0 &&
      (['discarded', 'Discarded runs', table(['Folder', 'Shader', 'Reason'], discardRows)] as const),
    transformations.length > 0 && (['transformations', 'Transformations', transformationSection(summary)] as const),
  ].filter((section) => section !== false);
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>spvmorph: ${headlineOf(summary)}</title><style>${STYLE}${filters.style}</style></head>
<body><header><p class="dim">spvmorph ${summary.version} &middot; seed ${[...new Set(campaigns.map(({ seed }) => seed))].join(', ')}</p>
<h1 class="${newFindings + untested.length > 0 ? 'bad' : 'good'}">${headlineOf(summary)}</h1><p>${effortOf(summary)}</p>
${[changesOf(summary), unattributedOf(summary)].map((line) => line && markup`<p>${line}.</p>`)}
${[...shortfallsOf(summary), ...warnings].map((warning) => markup`<p class="warning">${warning}</p>`)}
<nav>${sections.map(([id, title]) => markup`<a href="#${id}">${title}</a>`)}</nav></header>
<main>${filters.controls}${sections.map(([id, title, content]) => markup`<section id="${id}"><h2>${title}</h2>\n${content}</section>\n`)}</main>
</body></html>
`.source;
}
