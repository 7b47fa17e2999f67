// How a campaign looks in a terminal or a log.
import { join } from 'node:path';
import type { Status } from '../campaign/coordinator.ts';
import { findingsOf, isNew } from '../campaign/findings/findings.ts';
import type { Summary } from '../campaign/report/summary.ts';
import {
  changesOf,
  depthOf,
  effortOf,
  formatCount,
  formatSeconds,
  headlineOf,
  shortfallsOf,
  standingOf,
  unattributedOf,
} from '../campaign/report/wording.ts';
import { OUTCOMES, samplesOf } from '../campaign/state/ledger.ts';
import { EXIT_BAD_INPUT, EXIT_BUG_FOUND, EXIT_DONE } from './command.ts';
import { counted, inform, isLive, print, showLive } from './messages.ts';

const LIVE_MS = 200;
/** In a log, lines come after this long at first, and later after a tenth of the time so far. */
const LOG_MS = [5000, 300_000];
const MAX_LISTED = 25;

export class ProgressDisplay {
  private readonly announced = new Set<string>();
  private start: { runs: number; ms: number } | undefined;
  private readonly outOfOrder = new Set<string>();
  private shrunk = 0;
  private nextAt = 0;

  show(status: Status): void {
    const { ledger, parts } = status.state;
    if (!this.start)
      this.say(`seed: ${parts[0].seed}${ledger.runs > 0 ? `; resuming after ${counted(ledger.runs, 'run')}` : ''}`);
    this.announce(status);
    this.tellOfOutages(status);
    this.start ??= { runs: ledger.runs, ms: ledger.elapsedMs };
    const elapsedMs = ledger.elapsedMs - this.start.ms;
    if (elapsedMs < this.nextAt || (!isLive() && elapsedMs < LOG_MS[0])) return;
    this.nextAt = elapsedMs + (isLive() ? LIVE_MS : Math.min(Math.max(LOG_MS[0], elapsedMs / 10), LOG_MS[1]));
    const { phase, backlog, timeLeftMs } = status;
    const timeLeft = Number.isFinite(timeLeftMs) && `${formatSeconds(timeLeftMs / 1000)} left`;
    const line = [
      formatSeconds(ledger.elapsedMs / 1000),
      `${formatCount(ledger.runs)} runs (${((1000 * (ledger.runs - this.start.runs)) / (elapsedMs || 1)).toFixed(1)}/s)`,
      counted(this.announced.size, 'finding'),
      backlog > 0 && `${backlog} to shrink`,
      ledger.discarded > 0 && `${ledger.discarded} discarded`,
      { searching: timeLeft, shrinking: 'finishing', stopping: 'stopping' }[phase],
    ]
      .filter(Boolean)
      .join(', ');
    if (isLive()) showLive(line);
    else inform(line);
  }

  /** A line that stays. */
  say(message: string): void {
    this.clear();
    inform(message);
  }

  clear(): void {
    showLive('');
  }

  private tellOfOutages({ state }: Status): void {
    for (const { spec, outage } of state.ledger.targets) {
      if (outage !== undefined && !this.outOfOrder.has(spec.name))
        this.say(`${spec.name} is out of order, and is tried again: ${outage}`);
      if (outage !== undefined) this.outOfOrder.add(spec.name);
      else if (this.outOfOrder.delete(spec.name)) this.say(`${spec.name} is back in order`);
    }
  }

  private announce({ state }: Status): void {
    const shrunk = samplesOf(state.ledger).filter(({ analysis }) => analysis).length;
    if (shrunk === this.shrunk) return;
    this.shrunk = shrunk;
    for (const { record } of findingsOf(state)) {
      const { id, known, signature } = record;
      if (this.start && !this.announced.has(id)) this.say(`${known ? 'known' : 'found'} ${id}: ${signature}`);
      this.announced.add(id);
    }
  }
}

export function printSummary(summary: Summary, out: string): void {
  const { bugs, unfiled, targets, knownEntries, warnings } = summary;
  const findings = bugs.slice(0, MAX_LISTED).flatMap((bug) => {
    const { id, kind, target, signature, hits, entries, shrunk, reducedInstructions } = bug;
    const standing = isNew(bug) ? standingOf(bug).toUpperCase() : standingOf(bug);
    const steps = `${shrunk ? 'shrunk to' : 'not fully shrunk, at'} ${counted(entries, 'step')}`;
    const size = reducedInstructions === undefined ? '' : `, ${counted(reducedInstructions, 'instruction')}`;
    return [
      `  ${standing} ${kind} in ${target}: ${counted(hits, 'hit')}, ${steps}${size}`,
      `      ${signature}`,
      `      ${join(out, 'findings', id)}`,
    ];
  });
  const fixed =
    summary.previous?.fixed.map(({ kind, target, signature }) => `  fixed ${kind} in ${target}: ${signature}`) ?? [];
  const tallies = targets.map(({ name, outcomes }) => {
    const counts = OUTCOMES.filter((outcome) => outcomes[outcome] > 0).map(
      (outcome) => `${formatCount(outcomes[outcome])} ${outcome}`,
    );
    return `  ${name}: ${counts.join(', ') || 'no calls'}`;
  });
  const matches = knownEntries.map(
    ({ entry, bugs, hits }) => `  ${counted(bugs, 'bug')}, ${counted(hits, 'hit')}: ${entry}`,
  );
  const paragraphs = [
    [
      `${headlineOf(summary)}: ${effortOf(summary)}`,
      ...shortfallsOf(summary),
      ...[changesOf(summary), unattributedOf(summary)].filter((line) => line !== undefined),
    ],
    [...findings, ...(bugs.length > MAX_LISTED ? [`  and ${bugs.length - MAX_LISTED} more`] : [])],
    fixed.slice(0, MAX_LISTED),
    unfiled.length > 0
      ? [
          `${counted(unfiled.length, 'signature waits', 'signatures wait')} to be shrunk; the same command takes that up.`,
        ]
      : [],
    ['Calls by outcome:', ...tallies],
    ['Cases:', ...targets.map((target) => `  ${target.name}: ${depthOf(target)}`)],
    matches.length > 0 ? ['What the known bugs matched:', ...matches.slice(0, MAX_LISTED)] : [],
    warnings.map((warning) => `warning: ${warning}`),
    [`Report: ${join(out, 'report.html')}`],
  ];
  const text = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  print(text.join('\n\n'));
}

/** A target that was not tested counts for more than a bug, and `--exit-zero` does not excuse it. */
export function statusOf(summary: Summary, exitZero = false): number {
  for (const shortfall of shortfallsOf(summary)) inform(`spvmorph: ${shortfall}`);
  if (summary.untested.length > 0) return EXIT_BAD_INPUT;
  return summary.newFindings > 0 && !exitZero ? EXIT_BUG_FOUND : EXIT_DONE;
}
