// summary.json, from which every other report is made.

import { productVersion } from '../../files/package-root.ts';
import type { Kind } from '../../proto/schema.ts';
import { type Finding, unfiledOf } from '../findings/findings.ts';
import type { FindingRecord } from '../findings/record.ts';
import type { KindTally, Ledger, SeedFailure, TargetTally } from '../state/ledger.ts';
import type { State } from '../state/state.ts';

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
  /** Whether the budget was used up. */
  readonly complete: boolean;
  readonly campaigns: readonly { readonly seed: number; readonly shard: string }[];
  readonly seconds: number;
  readonly runsPerSecond: number;
  /** `ownShare` is spvmorph's part of the CPU time, shrinking aside. */
  readonly cpu: Readonly<Record<'ownSeconds' | 'targetSeconds' | 'shrinkingSeconds' | 'ownShare', number>>;
  readonly warnings: readonly string[];
  readonly bugs: readonly Pick<
    FindingRecord,
    'id' | 'kind' | 'target' | 'signature' | 'hits' | 'known' | 'entries' | 'shrunk'
  >[];
  readonly unfiled: ReturnType<typeof unfiledOf>;
  readonly targets: readonly ({ readonly name: string } & Omit<TargetTally, 'spec'>)[];
  readonly seedFailures: readonly SeedFailure[];
  readonly transformations: readonly ({ readonly kind: string; readonly findings: number } & KindTally)[];
  readonly discards: Ledger['discards'];
  readonly skippedFiles: readonly string[];
}

const rounded = (value: number): number => Math.round(100 * value) / 100 || 0;

/** What would make "no new bugs" mean less than it seems to. */
function warningsOf({ ledger, parts }: State): string[] {
  const { runs, discarded, targets, skippedFiles } = ledger;
  const untested = targets.filter(({ outcomes }) => {
    const { skip, 'seed-fails': seedFails, ...others } = outcomes;
    return skip + seedFails > 0 && Object.values(others).every((count) => count === 0);
  });
  const { count } = parts[0].shard;
  const lacksShards = parts.length > 1 && parts.length < count;
  return [
    ...untested.map(
      ({ spec }) => `${spec.name} was not tested: it fails on, or does not support, the seeds themselves`,
    ),
    ...(discarded > 0 ? [`${discarded} of ${runs} runs were lost to faults of spvmorph's own; see discarded/`] : []),
    ...(skippedFiles.length > 0
      ? [
          `broken corpus files were skipped: ${skippedFiles.slice(0, 5).join(', ')}${skippedFiles.length > 5 ? ', …' : ''}`,
        ]
      : []),
    ...(lacksShards ? [`only ${parts.length} of ${count} shards are in this report`] : []),
  ];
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
  return {
    formatVersion: 1,
    version: productVersion(),
    runs,
    discarded,
    findings: records.length,
    newFindings: [...records, ...unfiled].filter(({ known }) => !known).length,
    knownFindings: records.filter(({ known }) => known).length,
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
    warnings: warningsOf(state),
    bugs: records.map(({ id, kind, target, signature, hits, known, entries, shrunk }) => {
      return { id, kind, target, signature, hits, known, entries, shrunk };
    }),
    unfiled,
    targets: ledger.targets.map(({ spec, outcomes, skips }) => ({
      name: spec.name,
      outcomes,
      skips: skips.toSorted((a, b) => b.count - a.count),
    })),
    seedFailures: Object.values(ledger.seedFailures).sort((a, b) => b.hits - a.hits),
    transformations: transformations.sort((a, b) => b.findings - a.findings || b.variants - a.variants),
    discards,
    skippedFiles,
  };
}
