// Guidance changes only at fixed run indexes. A window's runs shape the window after the next, so no worker waits.
import { type Guidance, initialGuidance, nextGuidance, type RunReport } from '../../fuzz/guidance.ts';

export interface Steering {
  /** The first run of the window that is being entered in the ledger. */
  start: number;
  current: Guidance;
  upcoming: Guidance;
  reports: RunReport[];
}

/** Windows grow once a campaign is long, which leaves a large farm more runs to share out. */
function windowEnd(start: number): number {
  return start + (start < 2 ** 15 ? 256 : 2048);
}

export function initialSteering(): Steering {
  return { start: 0, current: initialGuidance, upcoming: initialGuidance, reports: [] };
}

/** Undefined for a run so far ahead that its guidance is not known yet. */
export function guidanceFor({ start, current, upcoming }: Steering, run: number): Guidance | undefined {
  const end = windowEnd(start);
  return run < end ? current : run < windowEnd(end) ? upcoming : undefined;
}

/** Takes the report of the next run in order. */
export function steer(steering: Steering, report: RunReport): void {
  const { start, upcoming, reports } = steering;
  if (start + reports.push(report) < windowEnd(start)) return;
  const next: Steering = {
    start: windowEnd(start),
    current: upcoming,
    upcoming: nextGuidance(upcoming, reports),
    reports: [],
  };
  Object.assign(steering, next);
}
