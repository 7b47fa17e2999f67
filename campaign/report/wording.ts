// Phrases and numbers that every form of the report shares.
import type { Summary } from './summary.ts';

/** The one line to read in the morning. */
export function headlineOf({ newFindings, knownFindings, untested, baseline, previous }: Summary): string {
  // Beside "still there", "new" would mean something else.
  const noun = baseline ? 'regression' : previous ? 'open bug' : 'new bug';
  const bugs = [
    `${newFindings || 'No'} ${noun}${newFindings === 1 ? '' : 's'}`,
    baseline?.shared && `${baseline.shared} in the baseline too`,
    knownFindings > 0 && `${knownFindings} known`,
  ]
    .filter(Boolean)
    .join(', ');
  if (untested.length === 0) return bugs;
  return `${untested.length === 1 ? 'A target was' : `${untested.length} targets were`} not tested. ${bugs}`;
}

export function changesOf({ previous }: Summary): string | undefined {
  if (!previous) return undefined;
  const { stillThere, backAgain, fixed, untested } = previous;
  const counts = `${previous.new} new, ${stillThere} still there, ${fixed.length} fixed, ${backAgain} back again`;
  return `Since the previous campaign: ${counts}${untested.length > 0 ? `, ${untested.length} not tried` : ''}`;
}

export function unattributedOf({ unattributed }: Summary): string | undefined {
  return unattributed > 0
    ? `${formatCount(unattributed)} of the hits were not examined, and are unattributed`
    : undefined;
}

/** What a reader should do about a bug follows from this. */
export function standingOf({
  known,
  regression,
  status,
}: { known?: unknown } & Pick<Summary['bugs'][number], 'regression' | 'status'>): string {
  if (known) return 'known';
  if (regression !== undefined) return regression ? 'regression' : 'in the baseline';
  return (status ?? 'new').replace('-', ' ');
}

export function shortfallsOf({ untested }: Summary): string[] {
  return untested.map(({ target, cause }) => `${target} was not tested: ${cause}`);
}

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

export function formatSeconds(total: number): string {
  const seconds = Math.round(total);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours > 0 ? [`${hours}h`, `${minutes}m`] : minutes > 0 ? [`${minutes}m`, `${seconds % 60}s`] : [];
  return parts.filter((part) => !part.startsWith('0')).join(' ') || `${seconds}s`;
}

export function effortOf({ runs, seconds, runsPerSecond, complete }: Summary): string {
  const effort = `${formatCount(runs)} ${runs === 1 ? 'run' : 'runs'} in ${formatSeconds(seconds)} (${runsPerSecond.toFixed(1)} a second)`;
  return complete ? effort : `${effort}, not finished`;
}

/** How far the cases of one target were checked. `quoted` marks text that a tool may have had a part in. */
export function depthOf(target: Summary['targets'][number], quoted = (text: string): string => text): string {
  const { compared, crashOnly, crashOnlyReasons, edges } = target;
  const why = crashOnlyReasons.length > 0 ? ` (most often as ${quoted(crashOnlyReasons[0].reason)})` : '';
  const reach = edges === undefined ? '' : `; ${formatCount(edges)} edges`;
  return `${formatCount(compared)} with results compared, ${formatCount(crashOnly)} tested for crashes only${why}${reach}`;
}
