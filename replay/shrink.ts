import { hashOf } from '../case/digest.ts';
import type { Seed } from '../case/seed.ts';
import type { Entry, Step } from '../proto/sequence.ts';
import { handlesStayWithUses, partedHandlesIn } from '../spirv/placement.ts';
import { readModule } from '../spirv/read-module.ts';
import { findTransformation } from '../transformations/registry.ts';
import { Dependencies } from './dependencies.ts';
import { reanchor } from './reanchor.ts';
import { type Attempt, runSearch, type Search, type SearchOptions, type SearchReport, type Test } from './search.ts';
import { Suspicion } from './suspicion.ts';
import { type Replayable, Workbench } from './workbench.ts';

type Attempts = Generator<Attempt<Replayable>>;

/** How many more culprits to expect, besides what the known ones need: at first, and after one was found. */
const FIRST_EXPECTATION = 1.5;
const LATER_EXPECTATION = 0.6;
const EXPECTATION_PER_CULPRIT = 0.2;

/**
 * Finds the steps that a bug needs, last first. A prefix of a sequence always applies, so it bisects for the
 * shortest prefix that is still interesting beside the steps already known to matter and whatever those need.
 * Each cut halves the suspicion, not the length. It then simplifies what is left and tries each removal.
 */
class Shrinker {
  private readonly dependencies: Dependencies;
  private readonly suspicion: Suspicion;

  constructor(
    private readonly bench: Workbench,
    private readonly input: Replayable,
  ) {
    this.dependencies = new Dependencies(bench, input.steps);
    this.suspicion = new Suspicion(bench.seed, input.steps);
  }

  *start(): Attempts {
    const { input } = this;
    if (input.steps.length === 0) return;
    yield { candidate: this.bench.build([]), next: () => [] };
    yield* this.bisect(input, input.steps.length, 1, []);
  }

  /** The steps from `open` on stay. Of those before, a prefix shorter than `shortest` is known not to be enough. */
  private *bisect(best: Replayable, open: number, shortest: number, culprits: readonly Step[]): Attempts {
    const { steps } = best;
    while (open > 0) {
      const boundary = open;
      const support = new Set(this.dependencies.supported(steps, (_, at) => at >= boundary));
      const odds = this.oddsOfPrefixes(steps.slice(0, open), support, culprits);
      for (let cut = median(odds, shortest); cut !== undefined; cut = median(odds, shortest)) {
        const [length, floor, known] = [cut, shortest, culprits];
        const candidate = this.bench.build(
          this.dependencies.supported(steps, (_, at) => at < length || at >= boundary),
        );
        yield { candidate, next: () => this.bisect(candidate, Math.min(length, candidate.steps.length), floor, known) };
        shortest = cut + 1;
      }
      // The last open step that nothing else needs is a culprit.
      open = odds.findLastIndex((chance) => chance > 0) - 1;
      if (open >= 0) culprits = [...culprits, steps[open]];
      shortest = 0;
    }
    yield* this.dropAnchors(
      best,
      steps.flatMap((step, at) => (culprits.includes(step) ? [] : [at])),
    );
  }

  /** Tries to do without those of the steps at `places` that only say where others act: all at once, then by halves. */
  private *dropAnchors(
    best: Replayable,
    places: readonly number[],
    later: readonly (readonly number[])[] = [],
  ): Attempts {
    let candidate = best;
    const dropped: number[] = [];
    // From the last, so that the earlier places stay right.
    for (const at of places.toReversed()) {
      const moved = reanchor(this.bench.seed, candidate.steps, at);
      for (const [index, step] of moved.entries()) this.bench.succeed(candidate.steps[index], step);
      const shorter = this.bench.build(moved.toSpliced(at, 1));
      if (shorter.steps.length < moved.length - 1) continue;
      candidate = shorter;
      dropped.unshift(at);
    }
    const goOn = (from: Replayable, [next, ...rest]: readonly (readonly number[])[]): Attempts =>
      next ? this.dropAnchors(from, next, rest) : this.simplify(from, 0);
    if (dropped.length > 0) yield { candidate, next: () => goOn(candidate, later) };
    const middle = dropped.length >> 1;
    yield* goOn(best, middle > 0 ? [dropped.slice(middle), dropped.slice(0, middle), ...later] : later);
  }

  /** For each length from 0, the chance that it is that of the shortest prefix that is enough. */
  private oddsOfPrefixes(suspects: readonly Step[], support: ReadonlySet<Step>, culprits: readonly Step[]): number[] {
    const weights = this.suspicion
      .weigh(suspects, culprits)
      .map((weight, at) => (support.has(suspects[at]) ? 0 : weight));
    const expected =
      culprits.length === 0 ? FIRST_EXPECTATION : LATER_EXPECTATION + EXPECTATION_PER_CULPRIT * culprits.length;
    const scale = expected / (weights.reduce((sum, weight) => sum + weight, 0) + 2);
    const odds = new Array<number>(suspects.length + 1);
    let noneLater = 1;
    for (let at = suspects.length - 1; at >= 0; at--) {
      const chance = -Math.expm1(-scale * weights[at]);
      odds[at + 1] = noneLater * chance;
      noneLater *= 1 - chance;
    }
    odds[0] = noneLater;
    return odds;
  }

  private *simplify(best: Replayable, from: number): Attempts {
    const { steps } = best;
    for (let at = from; at < steps.length; at++) {
      const step = steps[at];
      for (const message of findTransformation(step.kind)?.simplify?.(step.message) ?? []) {
        const candidate = this.withStep(steps, at, { kind: step.kind, message });
        if (candidate.steps.length === steps.length) yield { candidate, next: () => this.simplify(candidate, at) };
      }
    }
    // A simpler donated function needs fewer types and constants.
    const swept = this.bench.build(this.dependencies.supported(steps, (step) => !this.suspicion.isInert(step)));
    if (swept.steps.length < steps.length) yield { candidate: swept, next: () => this.removeEach(swept, 0) };
    yield* this.removeEach(best, 0);
  }

  /** Goes round the steps from `from` until none can be removed. */
  private *removeEach(best: Replayable, from: number): Attempts {
    const { steps } = best;
    for (let offset = 0; offset < steps.length; offset++) {
      const at = (from + offset) % steps.length;
      const candidate = this.bench.build(steps.toSpliced(at, 1));
      yield { candidate, next: () => this.removeEach(candidate, at) };
    }
    const trimmed = this.withoutIdlePairs(best);
    if (trimmed !== best) yield { candidate: trimmed, next: () => [] };
  }

  /** Drops from id maps the pairs that no longer matter. The bytes stay the same, so it costs no test. */
  private withoutIdlePairs(start: Replayable): Replayable {
    let best = start;
    for (const [at, { kind, message }] of start.steps.entries()) {
      for (const [field, pairs] of Object.entries(message)) {
        if (!Array.isArray(pairs) || pairs[0]?.first === undefined) continue;
        for (const pair of pairs) {
          const current = best.steps[at].message;
          const fewer = (Reflect.get(current, field) as unknown[]).filter((other) => other !== pair);
          const trimmed = { ...current, [field]: fewer };
          const candidate = this.withStep(best.steps, at, { kind, message: trimmed });
          if (candidate.steps.length === best.steps.length && hashOf(candidate.words) === hashOf(best.words))
            best = candidate;
        }
      }
    }
    return best;
  }

  private withStep(steps: readonly Step[], at: number, replacement: Step): Replayable {
    this.bench.succeed(steps[at], replacement);
    return this.bench.build(steps.with(at, replacement));
  }
}

/** The cut from `first` on whose two answers are most nearly equally likely, unless one length is left. */
function median(odds: readonly number[], first: number): number | undefined {
  const last = odds.findLastIndex((chance) => chance > 0);
  let half = 0;
  for (let at = first; at <= last; at++) half += odds[at] / 2;
  let cut: number | undefined;
  for (let at = first, below = 0, miss = Number.POSITIVE_INFINITY; at < last; at++) {
    below += odds[at];
    if (odds[at] === 0 || Math.abs(below - half) >= miss) continue;
    miss = Math.abs(below - half);
    cut = at;
  }
  return cut;
}

/** The search with only those candidates that `isFit` takes. The others count as boring. */
function restricted(search: Search<Replayable>, isFit: (candidate: Replayable) => boolean): Search<Replayable> {
  return function* (): Attempts {
    for (const { candidate, next } of search())
      if (isFit(candidate)) yield { candidate, next: restricted(next, isFit) };
  };
}

/** A replay lets a step part an image or sampler from its uses, so dropping another step may add that fault. */
function searchFrom(bench: Workbench, start: Replayable): Search<Replayable> {
  const search: Search<Replayable> = () => new Shrinker(bench, start).start();
  const module = readModule(start.words);
  if (!handlesStayWithUses.concerns(module)) return search;
  const allowed = partedHandlesIn(module);
  return restricted(search, ({ words }) => partedHandlesIn(readModule(words)) <= allowed);
}

/** The entries that apply, and the plan for minimising them. */
export function planShrinking(
  seed: Seed,
  entries: readonly Entry[],
): { input: Replayable; search: Search<Replayable> } {
  const bench = new Workbench(seed);
  const input = bench.load(entries);
  return { input, search: searchFrom(bench, input) };
}

/** Minimises a sequence until no single step can be removed. With no steps left, the bare seed is interesting. */
export function shrink(
  seed: Seed,
  entries: readonly Entry[],
  isInteresting: Test<Replayable>,
  options?: SearchOptions<Replayable>,
): Promise<Replayable & SearchReport> {
  const bench = new Workbench(seed);
  return runSearch(bench.load(entries), (start) => searchFrom(bench, start), isInteresting, options);
}
