import { type Markup, markup } from './markup.ts';
import type { Exhibit } from './publish.ts';
import type { Summary } from './summary.ts';

interface Case {
  readonly name: string;
  readonly verdict?: 'failure' | 'skipped';
  readonly body?: Markup;
}

function casesOf(target: string, summary: Summary, exhibits: readonly Exhibit[]): Case[] {
  const bug = (name: string, kind: string, message: string, details: string, note: string | undefined): Case =>
    note === undefined
      ? { name, verdict: 'failure', body: markup`<failure type="${kind}" message="${message}">${details}</failure>` }
      : { name, verdict: 'skipped', body: markup`<skipped message="${`known bug ${note}`.trim()}"/>` };
  const filed = exhibits
    .filter(({ record }) => record.target === target)
    .map(({ record: { id, kind, signature, command, known }, log }) => {
      const note = known && [known.note, known.link].filter(Boolean).join(' ');
      return bug(`${id}: ${signature}`, kind, signature, `cd findings/${id}\n${command}\n\n${log}`, note);
    });
  const unfiled = summary.unfiled
    .filter((entry) => entry.target === target)
    .map(({ kind, signature, known }) =>
      bug(`${kind}: ${signature}`, kind, signature, 'Not shrunk yet.', known ? '' : undefined),
    );
  const cases = [...filed, ...unfiled];
  return cases.some(({ verdict }) => verdict === 'failure') ? cases : [{ name: 'no new bugs' }, ...cases];
}

function counts(cases: readonly Case[]): Markup {
  const count = (wanted: Case['verdict']): number => cases.filter(({ verdict }) => verdict === wanted).length;
  return markup`tests="${cases.length}" failures="${count('failure')}" errors="0" skipped="${count('skipped')}"`;
}

/** A suite for each target. A new bug fails, and a known one is skipped. */
export function junitOf(summary: Summary, exhibits: readonly Exhibit[]): string {
  const suites = summary.targets.map(({ name }) => ({ name, cases: casesOf(name, summary, exhibits) }));
  const suite = ({ name, cases }: (typeof suites)[number]): Markup => markup`
  <testsuite name="${name}" ${counts(cases)}>${cases.map(
    (test) => markup`
    <testcase classname="${name}" name="${test.name}">${test.body}</testcase>`,
  )}
  </testsuite>`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="spvmorph" ${counts(suites.flatMap(({ cases }) => cases))} time="${summary.seconds}">${suites.map(suite)}
</testsuites>
`.source;
}
