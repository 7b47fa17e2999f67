// Phrases and numbers that every form of the report shares.
import type { Summary } from './summary.ts';

/** The one line to read in the morning. */
export function headlineOf({ newFindings, knownFindings, untested }: Summary): string {
  const fresh = newFindings === 0 ? 'No new bugs' : `${newFindings} new ${newFindings === 1 ? 'bug' : 'bugs'}`;
  const bugs = knownFindings > 0 ? `${fresh}, ${knownFindings} known` : fresh;
  if (untested.length === 0) return bugs;
  return `${untested.length === 1 ? 'A target was' : `${untested.length} targets were`} not tested. ${bugs}`;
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
