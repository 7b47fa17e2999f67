// Further inputs for a seed, chosen from a few dozen candidates for what they exercise that its first ones do not.
import { unlessBadInput } from '../../files/input-error.ts';
import type { Fact } from '../../proto/messages.generated.ts';
import { CompiledShader } from '../execute.ts';
import { type Extent, invocationCount } from '../inputs.ts';
import { type InputOverrides, overridesFromJson } from '../inputs-json.ts';
import { orStop } from '../machine/halt.ts';
import { type Oracle, oracleOn } from '../oracle.ts';
import { isCertain } from '../profile.ts';
import { gainOver, type Reach, Surveyor } from '../reach.ts';
import type { Workload } from '../workload.ts';
import { type Brief, briefFor } from './brief.ts';
import { extentsFor } from './choose-inputs.ts';
import { type Daring, DaringDealer, type Thresholds, thresholdsOf } from './daring-dealer.ts';
import { deriveInputs } from './derive-inputs.ts';
import { drawSpecConstants, isWellSpecialised, openSpecConstants } from './specialisations.ts';
import { Dealer, STYLES, type Style } from './styles.ts';

const MAX_SETS = 3;
const MAX_CANDIDATES = 24;
/** For one candidate, and for all. A survey takes nearly two steps for each of the seed's. */
const CANDIDATE_STEPS = 20_000;
const SEARCH_WORK = 40_000;
/** More than the fewest invocations are taken while a set costs no more steps than this. */
const SMALL_STEPS = 1500;
/** A set is worth its cost if it has this many new sorts of values. A new block or specialisation is worth more. */
const LEAST_WORTH = 4;
const BLOCK_WORTH = 20;

/** Taken in turn. One bad index or count spoils a whole set, so most leave one sort of integers alone. */
const DARINGS: readonly Daring[] = [
  { data: 60, parameters: 0, floats: 30 },
  { data: 0, parameters: 50, floats: 70 },
  { data: 80, parameters: 70, floats: 0 },
  { data: 25, parameters: 25, floats: 50 },
  { data: 0, parameters: 0, floats: 40 },
];

export interface Constraints {
  readonly overrides: InputOverrides;
  /** They hold on every set. */
  readonly facts: readonly Fact[];
  /** They hold on every set but one that runs a new block. */
  readonly wishes: readonly Fact[];
}

export interface FurtherInputs {
  readonly oracle: Oracle;
  /** The constraints' facts, and more about uniforms that hold on these inputs. */
  readonly facts: readonly Fact[];
}

interface Candidate {
  readonly workload: Workload;
  readonly reach: Reach;
  readonly keepsWishes: boolean;
  readonly isSpecialised: boolean;
}

class Search {
  private readonly surveyor = new Surveyor();
  private readonly brief: Brief;
  private readonly extent: Extent;
  private readonly thresholds: Thresholds;
  /** What the first inputs and the chosen ones exercise. */
  private readonly known: Reach;
  /** One set with an uncertain run would cost the seed all of its facts from execution. */
  private readonly needsCertainty: boolean;

  constructor(
    private readonly first: Oracle,
    private readonly constraints: Constraints,
  ) {
    const { module } = first.workload.shader;
    this.brief = briefFor(new CompiledShader(module), constraints.facts, constraints.overrides);
    const { program } = this.brief;
    const { reach, run } = this.surveyor.survey(program, first.inputs, 5 * CANDIDATE_STEPS);
    this.surveyor.work = 0;
    this.known = reach;
    this.needsCertainty = !run || isCertain(program, run);
    this.thresholds = thresholdsOf(module);
    const count = (extent: Extent): number => invocationCount(extent, program.workgroupSize);
    const extents = extentsFor(this.brief);
    const isSmall = (extent: Extent): boolean =>
      count(extent) < count(first.inputs) && (first.steps * count(extent)) / count(first.inputs) <= SMALL_STEPS;
    this.extent = extents.find(isSmall) ?? extents[extents.length - 1];
  }

  choose(): FurtherInputs[] {
    const left = new Set(this.candidates());
    const chosen: FurtherInputs[] = [];
    let isSpecialised = false;
    const worthOf = (candidate: Candidate): number => {
      const { blocks, values } = gainOver(this.known, candidate.reach);
      if (blocks === 0 && !candidate.keepsWishes) return 0;
      return BLOCK_WORTH * (blocks + Number(candidate.isSpecialised && !isSpecialised)) + values;
    };
    while (chosen.length < MAX_SETS) {
      const [best] = [...left]
        .map((candidate) => ({ candidate, worth: worthOf(candidate) }))
        .sort((a, b) => b.worth - a.worth);
      if (!best || best.worth < LEAST_WORTH) break;
      const { candidate } = best;
      left.delete(candidate);
      const oracle = this.oracleFor(candidate.workload);
      if (!oracle) continue;
      chosen.push({ oracle, facts: candidate.workload.facts });
      isSpecialised ||= candidate.isSpecialised;
      for (const [at, marks] of candidate.reach.entries()) this.known[at] |= marks;
    }
    return chosen;
  }

  private *candidates(): Generator<Candidate> {
    const { brief, constraints, surveyor } = this;
    const style = this.harmlessStyle();
    const open = openSpecConstants(brief);
    for (let at = 0; style && at < MAX_CANDIDATES && surveyor.work < SEARCH_WORK; at++) {
      const dealer = new DaringDealer(style, at, DARINGS[at % DARINGS.length], this.thresholds);
      const keepsWishes = at % 3 !== 2 || constraints.wishes.length === 0;
      const facts = keepsWishes ? [...constraints.facts, ...constraints.wishes] : constraints.facts;
      const isSpecialised = open.length > 0 && at % 2 === 1;
      const specConstants = [
        ...(brief.overrides.specConstants ?? []),
        ...(isSpecialised ? drawSpecConstants(open, dealer) : []),
      ];
      const tried = this.attempt(dealer, () => {
        if (!isSpecialised) return { ...brief, facts };
        const specialised = briefFor(brief.shader, facts, { ...brief.overrides, specConstants });
        return isWellSpecialised(specialised.program) ? specialised : undefined;
      });
      if (tried) yield { ...tried, keepsWishes, isSpecialised };
    }
  }

  /** The most varied one on which the seed runs well at this extent. */
  private harmlessStyle(): Style | undefined {
    return STYLES.find(
      (style) => this.surveyor.work < SEARCH_WORK && this.attempt(new Dealer(style), () => this.brief),
    );
  }

  private attempt(dealer: Dealer, briefOf: () => Brief | undefined): Pick<Candidate, 'workload' | 'reach'> | undefined {
    const tried = orStop(() => {
      const brief = briefOf();
      const workload = brief && unlessBadInput(() => deriveInputs(brief, this.extent, dealer));
      if (!workload) return undefined;
      const { reach, run } = this.surveyor.survey(brief.program, workload.inputs, CANDIDATE_STEPS);
      return run && (!this.needsCertainty || isCertain(brief.program, run)) ? { workload, reach } : undefined;
    });
    return tried && 'kind' in tried ? undefined : tried;
  }

  /** Made from the text, as it is wherever a stored case is opened. Undefined if too little is compared. */
  private oracleFor(workload: Workload): Oracle | undefined {
    const oracle = oracleOn(this.first.workload.shader, overridesFromJson(workload.inputsJson()), 5 * CANDIDATE_STEPS);
    if (oracle.kind !== 'ready') return undefined;
    const { written, stable } = oracle.portableCoverage;
    return stable > 0 && 3 * stable >= written ? oracle : undefined;
  }
}

/** Up to three, on each of which the seed is well defined. The same seed and constraints give the same ones. */
export function furtherInputs(first: Oracle, constraints: Constraints): FurtherInputs[] {
  return new Search(first, constraints).choose();
}
