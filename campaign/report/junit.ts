import { type Markup, markup } from './markup.ts';
import type { FindingView } from './publish.ts';
import type { Summary } from './summary.ts';

interface TestCase {
  readonly name: string;
  readonly verdict?: 'failure' | 'error' | 'skipped';
  readonly body?: Markup;
}

const SHARED = 'the baseline has this bug too';

function casesOf(target: string, summary: Summary, views: readonly FindingView[]): TestCase[] {
  const bug = (name: string, kind: string, message: string, details: string, note: string | undefined): TestCase =>
    note === undefined
      ? { name, verdict: 'failure', body: markup`<failure type="${kind}" message="${message}">${details}</failure>` }
      : { name, verdict: 'skipped', body: markup`<skipped>${note.trim()}</skipped>` };
  const filed = views
    .filter(({ record }) => record.target === target)
    .map(({ record: { id, kind, signature, command, known, regression }, log }) => {
      const note = known
        ? ['known bug', known.note, known.link].filter(Boolean).join(' ')
        : regression === false
          ? SHARED
          : undefined;
      return bug(`${id}: ${signature}`, kind, signature, `cd findings/${id}\n${command}\n\n${log}`, note);
    });
  const unfiled = summary.unfiled
    .filter((entry) => entry.target === target)
    .map(({ kind, signature, known, regression }) =>
      bug(
        `${kind}: ${signature}`,
        kind,
        signature,
        'Not shrunk yet.',
        known ? 'known bug' : regression === false ? SHARED : undefined,
      ),
    );
  const untested = summary.untested
    .filter((entry) => entry.target === target)
    .map(
      ({ cause }): TestCase => ({
        name: 'the target was tested',
        verdict: 'error',
        body: markup`<error type="untested" message="${cause}"/>`,
      }),
    );
  const cases = [...untested, ...filed, ...unfiled];
  return cases.some(({ verdict }) => verdict !== 'skipped') ? cases : [{ name: 'no new bugs' }, ...cases];
}

function countOf(cases: readonly TestCase[], wanted: TestCase['verdict']): number {
  return cases.filter(({ verdict }) => verdict === wanted).length;
}

function counts(cases: readonly TestCase[], seconds: number): Markup {
  return markup`tests="${cases.length}" failures="${countOf(cases, 'failure')}" errors="${countOf(cases, 'error')}" time="${seconds.toFixed(3)}"`;
}

/** A suite for each target. A new bug fails, a known one is skipped, and a target that was not tested is an error. */
export function junitOf(summary: Summary, views: readonly FindingView[]): string {
  const suites = summary.targets.map(({ name }) => ({ name, cases: casesOf(name, summary, views) }));
  // Targets and bugs share the runs, so the time is shared out evenly.
  const seconds = summary.seconds / suites.length;
  const suite = ({ name, cases }: (typeof suites)[number]): Markup => markup`
  <testsuite name="${name}" ${counts(cases, seconds)} skipped="${countOf(cases, 'skipped')}">${cases.map(
    (test) => markup`
    <testcase classname="${name}" name="${test.name}" time="${(seconds / cases.length).toFixed(3)}">${test.body}</testcase>`,
  )}
  </testsuite>`;
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="spvmorph" ${counts(
    suites.flatMap(({ cases }) => cases),
    summary.seconds,
  )}>${suites.map(suite)}
</testsuites>
`.source;
}
