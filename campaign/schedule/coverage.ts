// Counts the edges that each target has taken, keeps the cases that add to them, and picks those that runs start from.
import { Reached } from '../../fuzz/edges.ts';
import { leaningTo, type Yields } from '../../fuzz/leanings.ts';
import { randomFor } from '../../fuzz/random.ts';
import { weighted } from '../../fuzz/weighted.ts';
import { Chooser } from '../../transformations/engine/generation/chooser.ts';
import { type KeptCases, type KeptEntry, meritOf } from '../state/kept.ts';
import type { Ledger } from '../state/ledger.ts';
import type { Parent, Reach, RunResult } from '../tasks.ts';

/** A run may trim a case, or keep one for new counts on old edges, once in so many runs after the first few. */
const RATIONS = { trim: { first: 24, runs: 50 }, counts: { first: 64, runs: 50 } };
/** While cases of another build wait to be tried on this one, they get this share of the runs. */
const STALE_SHARE = 0.75;
/** A parent is half as likely once it has been picked this often. */
const PICKS_TO_HALVE = 16;
/** Of a parent's features, trimming holds on to this many at most. */
const MOST_HELD = 256;

const keyOf = ({ target, build }: Pick<Reach, 'target' | 'build'>): string => `${build} ${target}`;

export class Coverage {
  private readonly reached = new Map<string, Reached>();
  /** The builds that runs have met since the campaign was started or resumed, and their targets. */
  private readonly current = new Set<string>();
  private readonly heardFrom = new Set<string>();
  /** The cases that are being trimmed, or tried on a new build. */
  private readonly inHand = new Set<string>();
  private readonly spent = { trim: 0, counts: 0 };
  private readonly firstRun: number;

  /** Without `kept` it only counts. */
  constructor(
    private readonly ledger: Ledger,
    private readonly randomSeed: number,
    private readonly kept: KeptCases | undefined,
  ) {
    if (kept) ledger.keptCases = kept.size;
    this.firstRun = ledger.runs;
    for (const entry of kept?.entries ?? []) this.reachedBy(entry).add(entry.features);
  }

  /** Undefined for a run that starts afresh. */
  pickParent(run: number, yields: Yields | undefined): Parent | undefined {
    const { kept, current, inHand } = this;
    if (!kept || current.size === 0) return undefined;
    const choose = new Chooser(randomFor(this.randomSeed + 2 ** 32, run));
    const { entries } = kept;
    const stale = entries.find((entry) => this.isStale(entry) && !inHand.has(entry.name));
    if (stale && choose.chance(STALE_SHARE)) return this.parentOf(stale, 'retry');
    const fit = entries.filter((entry) => current.has(keyOf(entry)));
    const fresh = Math.max(
      ...(['corpus', 'generated'] as const).map((source) => leaningTo(`source ${source}`, yields)),
    );
    const leaning = leaningTo('source kept', yields);
    if (fit.length === 0 || !choose.chance(leaning / (leaning + fresh))) return undefined;
    const entry = weighted(choose, fit, (one) => meritOf(one) / (PICKS_TO_HALVE + one.picks));
    entry.picks++;
    const wantsTrim = !entry.isTrimmed && entry.onNewEdges.length > 0 && !inHand.has(entry.name);
    return this.parentOf(entry, wantsTrim && this.spend('trim') ? 'trim' : undefined);
  }

  /** Answers how many edges the run took that none had. */
  enter({ finds = [], trimmed, isUnfinished }: RunResult, parent: Parent | undefined): number {
    const { kept, ledger } = this;
    const before = parent?.errand && kept?.read(parent.name);
    let newEdges = 0;
    const reaches = finds.flatMap((find) => find.reaches.map((reach) => [reach, find] as const));
    for (const [reach, { case: ran, donors }] of reaches) {
      const reached = this.reachedBy(reach);
      const { all, onNewEdges } = reached.add(reach.features);
      this.current.add(keyOf(reach));
      this.heardFrom.add(reach.target);
      newEdges += onNewEdges.length;
      for (const tally of ledger.targets)
        if (tally.spec.name === reach.target) tally.edges = Math.max(tally.edges ?? 0, reached.edges);
      if (!ran || all.length === 0 || (onNewEdges.length === 0 && !this.spend('counts'))) continue;
      // On a new build a case keeps what is known of it.
      const known = before && parent.errand === 'retry' ? before : { rarity: ledger.runs + 1, isTrimmed: false };
      const { rarity, isTrimmed } = known;
      kept?.write(undefined, { ...reach, features: all, onNewEdges, case: ran, donors, rarity, isTrimmed });
    }
    if (parent?.errand) this.inHand.delete(parent.name);
    if (before && trimmed) kept?.write(parent.name, { ...before, ...trimmed, isTrimmed: true });
    if (before && parent.errand === 'retry' && !isUnfinished && !this.current.has(keyOf(before)))
      kept?.drop(parent.name);
    if (kept) ledger.keptCases = kept.size;
    return newEdges;
  }

  /** A target that has not answered yet, or is out of order, may well be the same build still. */
  private isStale(entry: KeptEntry): boolean {
    const isAwaited =
      !this.heardFrom.has(entry.target) && this.ledger.targets.some(({ spec }) => spec.name === entry.target);
    return !isAwaited && !this.current.has(keyOf(entry));
  }

  private reachedBy(reach: Pick<Reach, 'target' | 'build'>): Reached {
    const reached = this.reached.get(keyOf(reach)) ?? new Reached();
    this.reached.set(keyOf(reach), reached);
    return reached;
  }

  private spend(ration: keyof typeof RATIONS): boolean {
    const { first, runs } = RATIONS[ration];
    if (this.spent[ration] >= first + (this.ledger.runs - this.firstRun) / runs) return false;
    this.spent[ration]++;
    return true;
  }

  private parentOf({ name }: KeptEntry, errand: Parent['errand']): Parent | undefined {
    const kept = this.kept?.read(name);
    if (!kept) return undefined;
    if (errand) this.inHand.add(name);
    const { target, build, configuration, donors, onNewEdges } = kept;
    const features = errand === 'trim' ? onNewEdges.slice(0, MOST_HELD) : [];
    return { name, target, build, configuration, features, donors, case: kept.case, errand };
  }
}
