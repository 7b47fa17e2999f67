// Turns generated programs away from the instructions of common filed bugs, and from what a target keeps skipping.

/** The chance that a program may use an instruction or a capability, by its name. 1 where absent. */
export type ProgramBias = Readonly<Record<string, number>>;

export interface ProgramReport {
  readonly capabilities: readonly string[];
  /** The share of the targets that skipped it. */
  readonly skipped: number;
  /** The instructions that set off the filed bugs that it hit. */
  readonly triggers: readonly string[];
}

/** A bug may go on being hit by this share of the programs. Others hide behind its instruction, so that never goes altogether. */
const TOLERATED_SHARE = 0.02;
const MIN_BIAS = 0.05;
/** How much of the old bias is left after a window, on a logarithmic scale. */
const MEMORY = 0.9;

const meanSkipped = (reports: readonly ProgramReport[]): number =>
  reports.reduce((sum, { skipped }) => sum + skipped, 0) / (reports.length + 1);

export function nextProgramBias(previous: ProgramBias, reports: readonly ProgramReport[]): ProgramBias {
  if (reports.length === 0) return previous;
  const names = new Set([
    ...Object.keys(previous),
    ...reports.flatMap(({ capabilities, triggers }) => [...capabilities, ...triggers]),
  ]);
  const next = [...names].sort().map((name) => {
    const share = (reports.filter(({ triggers }) => triggers.includes(name)).length - 1) / reports.length;
    const [users, others] = [true, false].map((has) =>
      reports.filter(({ capabilities }) => capabilities.includes(name) === has),
    );
    const waste = others.length > 0 ? Math.max(0, meanSkipped(users) - meanSkipped(others)) : 0;
    // One target of several that lacks a capability must not keep it from the rest for good.
    const factor = Math.sqrt(Math.min(1, TOLERATED_SHARE / Math.max(share, TOLERATED_SHARE))) * (1 - waste ** 3);
    return [name, Math.ceil(100 * Math.max(MIN_BIAS, (previous[name] ?? 1) ** MEMORY * factor)) / 100] as const;
  });
  return Object.fromEntries(next.filter(([, bias]) => bias < 0.95));
}
