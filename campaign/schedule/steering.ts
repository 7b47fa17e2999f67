// Makes a new snapshot of guidance whenever enough runs have reported. A run takes the newest, whichever that is.
import { type Guidance, initialGuidance, nextGuidance, type RunReport } from '../../fuzz/guidance.ts';
import type { Entered } from '../state/ledger.ts';
import type { RunResult } from '../tasks.ts';

export interface Steering {
  guidance: Guidance;
  /** Those that no snapshot has taken in yet. */
  reports: RunReport[];
}

/** The first snapshots come soon, to turn away from a common hang. Later ones are rare, which keeps their log short. */
function windowAt(runs: number): number {
  return runs <= 256 ? 64 : runs < 2 ** 15 ? 256 : 2048;
}

export function initialSteering(): Steering {
  return { guidance: initialGuidance, reports: [] };
}

export function runReportOf(
  { seedId, novelty = {}, capabilities, trials, traits }: RunResult,
  { hit, triggers }: Entered,
  newEdges = 0,
): RunReport {
  const targets = [...new Set(trials.map(({ target }) => target))];
  const skipping = targets.filter((name) => trials.every(({ target, kind }) => target !== name || kind === 'skip'));
  const skipped = skipping.length / (targets.length || 1);
  return {
    seedId,
    novelty,
    hit,
    blamed: trials.flatMap((trial) => (trial.kind === 'failed' && !trial.hit.recipe && trial.hit.pass) || []),
    skipped,
    reach: traits && { traits, newEdges },
    program: capabilities && { capabilities, triggers, skipped },
  };
}

/** `runs` is how many the campaign has finished. */
export function steer(steering: Steering, report: RunReport, runs: number): void {
  if (steering.reports.push(report) < windowAt(runs)) return;
  steering.guidance = nextGuidance(steering.guidance, steering.reports);
  steering.reports = [];
}
