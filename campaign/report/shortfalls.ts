// What makes "no new bugs" worth less than it seems.
import { HOW_TO_INSTRUMENT } from '../../process/afl/instrumentation.ts';
import { type CaseCounts, edgesOf, type Ledger, type TargetTally } from '../state/ledger.ts';
import type { State } from '../state/state.ts';
import { formatCount } from './wording.ts';

const ENOUGH = 0.1;

function whyNotTested(
  { skips, outcomes }: TargetTally,
  { all, masked }: CaseCounts,
  { discarded, runs }: Ledger,
): string {
  const [commonest] = skips.toSorted((a, b) => b.count - a.count);
  if (discarded > runs / 2) return "the runs were lost to faults of spvmorph's own; see discarded/";
  if (masked > all / 2) return 'the seeds themselves fail, with bugs that are known';
  if (commonest && outcomes.skip >= outcomes.flaky) return `it skips them, most often for: ${commonest.reason}`;
  return outcomes.flaky > 0 ? 'it fails at random' : 'it was out of order';
}

/** Why a target cannot be said to have been tested, if it cannot. A seed's bug is a result only while it is new. */
export function shortfallOf(tally: TargetTally, ledger: Ledger, hasNewBugs: boolean): string | undefined {
  if (tally.outage !== undefined) return `it is out of order: ${tally.outage}`;
  for (const counts of [tally.recentCases, tally.cases]) {
    const { all, compared, crashOnly, masked } = counts;
    const tested = compared + crashOnly + (hasNewBugs ? masked : 0);
    if (all === 0 && !hasNewBugs) return 'no run was finished';
    if (tested < ENOUGH * all)
      return `only ${formatCount(tested)} of ${formatCount(all)} cases were tested, as ${whyNotTested(tally, counts, ledger)}`;
  }
  return undefined;
}

/** Why the runs are only a part of those that were asked for. */
export function gapsIn({ parts, complete, wasStoppedByHand, ledger }: State): string[] {
  const [{ shard }] = parts;
  const present = parts.filter((part) => part.shard.count === shard.count).length;
  const lacksShards = parts.some((part) => {
    const kin = parts.filter((other) => other.seed === part.seed);
    return kin.reduce((share, other) => share + 1 / other.shard.count, 0) < 1 - 1e-9;
  });
  return [
    ...(lacksShards ? [`only ${present} of ${shard.count} shards are in this report`] : []),
    ...(complete || wasStoppedByHand ? [] : ['the campaign did not get to its end']),
    ...(ledger.unread ?? []).map((cause) => `a case was not checked: ${cause}`),
  ];
}

export function warningsOf({ ledger }: State): string[] {
  const { runs, discarded, targets, skippedFiles, notes, keptCases } = ledger;
  const flaky = targets.filter(({ outcomes }) => outcomes.flaky > 0);
  const skipped = `${skippedFiles.slice(0, 5).join(', ')}${skippedFiles.length > 5 ? ', …' : ''}`;
  return [
    ...flaky.map(({ spec, outcomes }) => {
      const calls = Object.values(outcomes).reduce((sum, count) => sum + count, 0);
      return `${spec.name} is flaky: ${formatCount(outcomes.flaky)} of ${formatCount(calls)} calls failed for no cause in the module`;
    }),
    ...(discarded > 0 ? [`${discarded} of ${runs} runs were lost to faults of spvmorph's own; see discarded/`] : []),
    ...(skippedFiles.length > 0 ? [`broken corpus files were skipped: ${skipped}`] : []),
    ...(keptCases === 0 && runs > 0 && edgesOf(ledger) === 0
      ? [`--coverage had no edges to steer by; to instrument a target, ${HOW_TO_INSTRUMENT}`]
      : []),
    ...notes,
  ];
}
