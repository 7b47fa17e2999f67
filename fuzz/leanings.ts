// Leans a campaign toward the choices whose runs reach new edges: of source, of program policy, and of change to a kept case.

/** One option of one choice, such as `theme floats`. */
export type Trait = `${'source' | 'change' | 'lead' | 'theme'} ${string}`;

/** Of the recent runs with each trait: how many there were, and their finds. Older runs count for less. */
export type Yields = { readonly [T in Trait]?: readonly [runs: number, finds: number] };

export interface ReachReport {
  readonly traits: readonly Trait[];
  readonly newEdges: number;
}

/** How much of the old counts is left after a window. */
const MEMORY = 0.8;
/** Finds' worth of belief that an option is no different from the others. */
const PRIOR_FINDS = 4;
/** Edges are not the only road to a bug, so no option ever dies out. */
const MOST = 3;

/** Early on nearly every run has some new edge, so their number counts. One lucky run must not decide, though. */
export const findsOf = ({ newEdges }: ReachReport): number => Math.log2(1 + newEdges);

export function nextYields(previous: Yields, reports: readonly ReachReport[]): Yields {
  const traits = new Set([...(Object.keys(previous) as Trait[]), ...reports.flatMap((report) => report.traits)]);
  const next = [...traits].sort().map((trait) => {
    const own = reports.filter((report) => report.traits.includes(trait));
    const fresh = [own.length, own.reduce((sum, report) => sum + findsOf(report), 0)];
    return [trait, fresh.map((count, at) => Math.round(100 * (count + MEMORY * (previous[trait]?.[at] ?? 0))) / 100)];
  });
  return Object.fromEntries(next);
}

/** How much more or less often than usual to take an option. */
export function leaningTo(trait: Trait, yields: Yields | undefined): number {
  const own = yields?.[trait];
  if (!own) return 1;
  const choice = trait.slice(0, trait.indexOf(' ') + 1);
  let [runs, finds] = [0, 0];
  for (const [other, counts = [0, 0]] of Object.entries(yields))
    if (other.startsWith(choice)) [runs, finds] = [runs + counts[0], finds + counts[1]];
  const expected = (own[0] * finds) / Math.max(runs, 1);
  return Math.min(MOST, Math.max(1 / MOST, (own[1] + PRIOR_FINDS) / (expected + PRIOR_FINDS)));
}

/** The weights of a choice's options, each times its leaning. */
export function leaned<Key extends string>(
  choice: 'change' | 'lead' | 'theme',
  weights: Readonly<Record<Key, number>>,
  yields: Yields | undefined,
): Readonly<Record<Key, number>> {
  const entries = Object.entries<number>(weights).map(([key, weight]) => [
    key,
    weight * leaningTo(`${choice} ${key}`, yields),
  ]);
  return Object.fromEntries(entries);
}
