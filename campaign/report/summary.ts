// summary.json, from which every other report is made.

import { SOURCES } from '../../case/case.ts';
import { productVersion } from '../../files/package-root.ts';
import type { Kind } from '../../proto/schema.ts';
import type { EarlierEntry } from '../findings/earlier.ts';
import {
  type Finding,
  identityOfCause,
  isNew,
  knownBugsOf,
  type Unfiled,
  unfiledBucketsOf,
  unfiledOf,
} from '../findings/findings.ts';
import { slipIn } from '../findings/known.ts';
import type { FindingRecord } from '../findings/record.ts';
import { oldYearOf } from '../findings/release-age.ts';
import { ranked } from '../state/depth.ts';
import type { KindTally, Ledger, TargetTally } from '../state/ledger.ts';
import type { State } from '../state/state.ts';
import { type Checked, checkedOf } from './checked.ts';
import { gapsIn, shortfallOf, warningsOf } from './shortfalls.ts';

type Gone = Pick<EarlierEntry, 'id' | 'target' | 'kind' | 'signature' | 'detail'>;

export interface Summary {
  readonly formatVersion: 1;
  readonly version: string;
  readonly runs: number;
  /** Runs lost to a fault of spvmorph's own. */
  readonly discarded: number;
  readonly findings: number;
  /** Bugs that are not in the known file, filed or not yet. */
  readonly newFindings: number;
  readonly knownFindings: number;
  /** The baseline's name, and how many bugs it has too. Those are not new. */
  readonly baseline?: { readonly name: string; readonly shared: number } | undefined;
  /** With `--previous`: how many findings have each status, and the earlier ones that did not show. */
  readonly previous?:
    | (Readonly<Record<'new' | 'stillThere' | 'backAgain', number>> &
        Readonly<Record<'fixed' | 'untested', readonly Gone[]>>)
    | undefined;
  /** Hits that were neither examined nor put down to a finding. */
  readonly unattributed: number;
  readonly sources: readonly { readonly source: string; readonly cases: number; readonly findings: number }[];
  /** Whether the budget was used up. */
  readonly complete: boolean;
  readonly campaigns: readonly { readonly seed: number; readonly shard: string }[];
  readonly seconds: number;
  readonly runsPerSecond: number;
  /** `ownShare` is spvmorph's part of the CPU time, shrinking aside. */
  readonly cpu: Readonly<Record<'ownSeconds' | 'targetSeconds' | 'shrinkingSeconds' | 'ownShare', number>>;
  /** The targets that were not really tested, each with the cause. */
  readonly untested: readonly { readonly target: string; readonly cause: string }[];
  /** Why these are only some of the runs that were asked for. They are among the warnings too. */
  readonly gaps: readonly string[];
  readonly warnings: readonly string[];
  readonly bugs: readonly Pick<
    FindingRecord,
    | 'id'
    | 'kind'
    | 'target'
    | 'signature'
    | 'hits'
    | 'known'
    | 'entries'
    | 'shrunk'
    | 'source'
    | 'status'
    | 'regression'
    | 'pass'
    | 'reachedBy'
    | 'reducedInstructions'
  >[];
  readonly unfiled: readonly Unfiled[];
  readonly targets: readonly (Pick<TargetTally, 'outcomes' | 'skips' | 'edges'> &
    Checked & { readonly name: string })[];
  /** With `--coverage`: how many cases are kept. */
  readonly keptCases?: number | undefined;
  readonly knownEntries: readonly {
    readonly index: number;
    readonly entry: string;
    readonly bugs: number;
    readonly hits: number;
    /** Why it can match nothing. */
    readonly slip: string | undefined;
  }[];
  readonly transformations: readonly ({ readonly kind: string; readonly findings: number } & KindTally)[];
  readonly discards: Ledger['discards'];
  readonly skippedFiles: readonly string[];
}

const rounded = (value: number): number => Math.round(100 * value) / 100 || 0;

/** What each entry of the file of known bugs matched. */
function knownEntriesOf(state: State, records: readonly FindingRecord[]): Summary['knownEntries'] {
  const known = knownBugsOf(state);
  const bugs = [...records, ...unfiledBucketsOf(state)].map((bug) => ({ bug, entry: known.find(bug) }));
  return state.known.map((entry, index) => {
    const matched = bugs.filter((match) => match.entry === entry).map(({ bug }) => bug);
    const { note: _, link: __, family: ___, triggers: ____, cause: _____, ...telling } = entry;
    const hits = matched.reduce((sum, bug) => sum + bug.hits, 0);
    return { index, entry: JSON.stringify(telling), bugs: matched.length, hits, slip: slipIn(entry) };
  });
}

function changesOf({ earlier }: State, records: readonly FindingRecord[]): Summary['previous'] {
  if (!earlier) return undefined;
  const shown = new Set(records.map(identityOfCause));
  const count = (wanted: FindingRecord['status']): number => records.filter(({ status }) => status === wanted).length;
  const gone = (wanted: EarlierEntry['outcome']): Gone[] =>
    earlier
      .filter(
        (entry) => (entry.outcome ?? 'untested') === wanted && !entry.wasFixed && !shown.has(identityOfCause(entry)),
      )
      .map(({ id, target, kind, signature, detail }) => ({ id, target, kind, signature, detail }));
  return {
    new: count('new'),
    stillThere: count('still-there'),
    backAgain: count('back-again'),
    fixed: gone('fixed'),
    untested: gone('untested'),
  };
}

function oldReleasesIn(records: readonly FindingRecord[]): string[] {
  const warnings = records.flatMap(({ target, versions }) => {
    const year = oldYearOf(versions);
    return year === undefined
      ? []
      : `${target} is an old release, from ${year}, so its bugs may be fixed; try a current one before you file them`;
  });
  return [...new Set(warnings)];
}

export function summaryOf(state: State, findings: readonly Finding[]): Summary {
  const { ledger, parts, complete } = state;
  const { runs, discarded, elapsedMs, cpu, discards, skippedFiles } = ledger;
  const records = findings.map(({ record }) => record);
  const unfiled = unfiledOf(state);
  const transformations = (Object.entries(ledger.kinds) as [Kind, KindTally][]).map(([kind, tally]) => ({
    kind,
    ...tally,
    findings: records.filter(({ kinds, shrunk }) => shrunk && kinds.includes(kind)).length,
  }));
  const fresh = [...records, ...unfiled].filter(isNew);
  const untested = ledger.targets.flatMap((tally) => {
    const target = tally.spec.name;
    const cause = shortfallOf(
      tally,
      ledger,
      [...records, ...unfiled].some((bug) => bug.target === target && !bug.known),
    );
    return cause === undefined ? [] : { target, cause };
  });
  const knownEntries = knownEntriesOf(state, records);
  const slips = knownEntries.flatMap(({ index, entry, slip }) =>
    slip ? `entry ${index} of the known bugs, ${entry}, matches nothing, as ${slip}` : [],
  );
  const gaps = gapsIn(state);
  return {
    formatVersion: 1,
    version: productVersion(),
    runs,
    discarded,
    findings: records.length,
    newFindings: fresh.length,
    knownFindings: records.filter(({ known }) => known).length,
    baseline:
      state.baseline === undefined
        ? undefined
        : {
            name: state.baseline,
            shared: [...records, ...unfiled].filter(({ regression }) => regression === false).length,
          },
    previous: changesOf(state, records),
    unattributed: Object.values(ledger.buckets).reduce(
      (sum, { mixed, hits, attributed }) => sum + (mixed && attributed ? Math.max(0, hits - attributed) : 0),
      0,
    ),
    sources: SOURCES.map((source) => ({
      source,
      cases: ledger.sources?.[source] ?? 0,
      findings: records.filter((record) => record.source === source).length,
    })).filter(({ cases, findings }) => cases + findings > 0),
    complete,
    campaigns: parts.map(({ seed, shard }) => ({ seed, shard: `${shard.index + 1}/${shard.count}` })),
    seconds: rounded(elapsedMs / 1000),
    runsPerSecond: rounded(runs / Math.max(elapsedMs / 1000, 0.001)),
    cpu: {
      ownSeconds: rounded(cpu.ownMs / 1000),
      targetSeconds: rounded(cpu.targetMs / 1000),
      shrinkingSeconds: rounded(cpu.shrinkingMs / 1000),
      ownShare: rounded(cpu.ownMs / (cpu.ownMs + cpu.targetMs)),
    },
    untested,
    gaps,
    warnings: [...gaps, ...slips, ...warningsOf(state), ...oldReleasesIn(records)],
    bugs: records.map((record) => {
      const { id, kind, target, signature, hits, known, entries, shrunk } = record;
      const { source, status, regression, pass, reachedBy, reducedInstructions } = record;
      return {
        id,
        kind,
        target,
        signature,
        hits,
        known,
        entries,
        shrunk,
        source,
        status,
        regression,
        pass,
        reachedBy,
        reducedInstructions,
      };
    }),
    unfiled,
    targets: ledger.targets.map((tally) => ({
      name: tally.spec.name,
      ...checkedOf(tally),
      edges: tally.edges,
      outcomes: tally.outcomes,
      skips: ranked(tally.skips),
    })),
    keptCases: ledger.keptCases,
    knownEntries,
    transformations: transformations.sort((a, b) => b.findings - a.findings || b.variants - a.variants),
    discards,
    skippedFiles,
  };
}
