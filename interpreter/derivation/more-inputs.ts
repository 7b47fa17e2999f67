// Further inputs for a seed, chosen from a few dozen candidates for what they exercise that its first ones do not.
import { isDeepStrictEqual } from 'node:util';
import { unlessBadInput } from '../../files/input-error.ts';
import type { Fact } from '../../proto/messages.generated.ts';
import { CompiledShader } from '../execute.ts';
import { bytesIn, type Extent, extentFieldOf, invocationCount } from '../inputs.ts';
import { type InputOverrides, overridesFromJson } from '../inputs-json.ts';
import { orStop } from '../machine/halt.ts';
import { Oracle, oracleOn } from '../oracle.ts';
import { isCertain } from '../profile.ts';
import { Workload } from '../workload.ts';
import { type Brief, briefFor } from './brief.ts';
import { extentsFor, withWholePrimitives } from './choose-inputs.ts';
import { type Daring, DaringDealer, thresholdsOf } from './daring-dealer.ts';
import { deriveInputs } from './derive-inputs.ts';
import { blocksIn, gainOver, joined, type Reach, Surveyor } from './reach.ts';
import { revealingInputs } from './revealing-inputs.ts';
import { SceneDealer } from './scenes.ts';
import { openSpecConstants, specialised } from './specialisations.ts';
import { Dealer, STYLES, type Style } from './styles.ts';

const MAX_SETS = 3;
const MAX_CANDIDATES = 40;
/** For one candidate, and for all. A survey takes nearly two steps for each of the seed's. */
const CANDIDATE_STEPS = 20_000;
const SEARCH_WORK = 40_000;
/** Deriving so many costs about as much as a step. */
const BYTES_PER_STEP = 16;
/** More than the fewest invocations are taken while a set costs no more steps than this. */
const SMALL_STEPS = 1500;
/** A set is worth its cost if it has this many new sorts of values. A new block or specialisation is worth more. */
const LEAST_WORTH = 2;
const BLOCK_WORTH = 20;

/** Taken in turn. One bad index or count spoils a whole set, so most leave one sort of integers alone. */
const DARINGS: readonly Omit<Daring, 'thresholds'>[] = [
  { data: 60, parameters: 0, floats: 30 },
  { data: 0, parameters: 50, floats: 70 },
  { data: 80, parameters: 70, floats: 0 },
  { data: 25, parameters: 25, floats: 50 },
  { data: 0, parameters: 0, floats: 40 },
];

/** For blocks that only an invocation far along one axis runs. */
const STRETCHES: Readonly<Record<ReturnType<typeof extentFieldOf>, readonly Partial<Extent>[]>> = {
  workgroups: [{ workgroups: [4, 1, 1] }, { workgroups: [1, 2, 2] }],
  framebuffer: [{ framebuffer: [16, 2] }, { framebuffer: [2, 16] }],
  vertexCount: [{ vertexCount: 16 }],
};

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
  /** It goes against the wishes, or has many invocations. Only a new block is worth that. */
  readonly isDear: boolean;
  readonly isSpecialised: boolean;
}

/** What an inputs file gives may fit only the extent that it was written for. */
function derivedIfItFits(brief: Brief, extent: Extent, dealer: Dealer): Workload | undefined {
  const workload = unlessBadInput(() => orStop(() => deriveInputs(brief, extent, dealer)));
  return workload && 'kind' in workload ? undefined : workload;
}

class Search {
  private readonly surveyor = new Surveyor();
  private readonly brief: Brief;
  private readonly firstReach: Reach;
  /** One set with an uncertain run would cost the seed all of its facts from execution. */
  private readonly needsCertainty: boolean;

  constructor(
    private readonly first: Oracle,
    private readonly constraints: Constraints,
  ) {
    const { overrides, facts, wishes } = constraints;
    this.brief = briefFor(new CompiledShader(first.workload.shader.module), [...facts, ...wishes], overrides);
    const { program } = this.brief;
    const { reach, run } = this.surveyor.survey(program, first.inputs, 5 * CANDIDATE_STEPS);
    this.surveyor.work = 0;
    this.firstReach = reach;
    this.needsCertainty = !run || isCertain(program, run);
  }

  choose(): FurtherInputs[] {
    const { brief, surveyor } = this;
    const extent = this.smallExtent();
    const style = STYLES.find((each) => surveyor.work < SEARCH_WORK && this.attempt(brief, extent, new Dealer(each)));
    const reaching = style ? this.reaching(this.candidates(extent, style)) : [];
    return [...reaching, ...this.revealing(reaching, extent, style ?? STYLES[1])];
  }

  private reaching(left: Candidate[]): FurtherInputs[] {
    const chosen: FurtherInputs[] = [];
    let known = this.firstReach;
    let hasSpecialised = false;
    const worthOf = ({ reach, isDear, isSpecialised }: Candidate): number => {
      const { blocks, values } = gainOver(known, reach);
      if (isDear && blocks === 0) return 0;
      return BLOCK_WORTH * (blocks + Number(isSpecialised && !hasSpecialised)) + (isDear ? 0 : values);
    };
    while (chosen.length < MAX_SETS) {
      const worths = left.map(worthOf);
      const most = Math.max(...worths);
      if (most < LEAST_WORTH) break;
      const [{ workload, reach, isSpecialised }] = left.splice(worths.indexOf(most), 1);
      const oracle = this.oracleFor(workload);
      if (!oracle) continue;
      chosen.push({ oracle, facts: workload.facts });
      hasSpecialised ||= isSpecialised;
      known = joined(known, reach);
    }
    return chosen;
  }

  private revealing(others: readonly FurtherInputs[], extent: Extent, style: Style): FurtherInputs[] {
    const { brief, constraints, first } = this;
    // The first set is probed on fewer invocations, which reveal much the same.
    const { shader } = first.workload;
    const narrow = new Workload(shader, brief.program, brief.interface, { ...first.inputs, ...extent }, []);
    const likeness = first.steps > SMALL_STEPS ? orStop(() => new Oracle(narrow, first.steps)) : first;
    const known = [likeness.kind === 'ready' ? likeness : first, ...others.map(({ oracle }) => oracle)];
    const [open, least] = [openSpecConstants(brief), extentsFor(brief).at(-1) as Extent];
    return revealingInputs(known, {
      scene(salts, isLeast) {
        const size = isLeast ? least : extent;
        const plain = { ...brief, facts: salts.floats === 0 ? brief.facts : constraints.facts };
        const isSpecialised = open.length > 0 && salts.integers > 1;
        const own = isSpecialised ? specialised(plain, open, new SceneDealer(style, salts, brief, size)) : plain;
        return own && derivedIfItFits({ ...own, shader }, size, new SceneDealer(style, salts, brief, size));
      },
      needsCertainty: this.needsCertainty,
      adopt: (workload) => this.oracleFor(workload),
    }).map(([oracle, { facts }]) => ({ oracle, facts }));
  }

  private candidates(extent: Extent, style: Style): Candidate[] {
    const { brief, constraints, surveyor } = this;
    const { module } = brief.program;
    const [open, thresholds] = [openSpecConstants(brief), thresholdsOf(module)];
    const blockCount = module.functions.flatMap(({ blocks }) => blocks.filter(({ isReachable }) => isReachable)).length;
    const found: Candidate[] = [];
    let seen = this.firstReach;
    const isCold = (): boolean => blocksIn(seen) < blockCount;
    for (let at = 0, idle = 0; at < MAX_CANDIDATES && surveyor.work < SEARCH_WORK; at++) {
      // After the edge values, it aims at the branches that have gone only one way.
      const isAiming = idle++ >= DARINGS.length;
      if (isAiming && !isCold()) break;
      const daring = { ...DARINGS[at % DARINGS.length], thresholds: isAiming ? 90 : 30 };
      const aims = isAiming ? thresholdsOf(module, (id) => !surveyor.isExplored(seen, id)) : thresholds;
      const dealer = new DaringDealer(style, at, daring, aims);
      const isDear = isAiming && at % 3 > 0 && constraints.wishes.length > 0;
      const isSpecialised = open.length > 0 && at % 2 === 1;
      const own = isSpecialised ? specialised(brief, open, dealer) : brief;
      const tried = own && this.attempt(isDear ? { ...own, facts: constraints.facts } : own, extent, dealer);
      if (!tried) continue;
      found.push({ ...tried, isDear, isSpecialised });
      const { blocks, values } = gainOver(seen, tried.reach);
      if (blocks + values > 0 && at < MAX_CANDIDATES / 4) idle = 0;
      seen = joined(seen, tried.reach);
    }
    const isExtentOpen = extentsFor(brief).length > 1;
    for (const stretch of isExtentOpen && isCold() ? STRETCHES[extentFieldOf(extent.stage)] : []) {
      const tried = this.attempt(brief, withWholePrimitives(brief, { ...extent, ...stretch }), new Dealer(style));
      if (tried) found.push({ ...tried, isDear: true, isSpecialised: false });
    }
    return found;
  }

  private smallExtent(): Extent {
    const { brief, first } = this;
    const share = (extent: Extent): number =>
      invocationCount(extent, brief.program.workgroupSize) / invocationCount(first.inputs, brief.program.workgroupSize);
    const extents = extentsFor(brief);
    const isSmall = (extent: Extent): boolean => share(extent) < 1 && share(extent) * first.steps <= SMALL_STEPS;
    return extents.find(isSmall) ?? extents[extents.length - 1];
  }

  private attempt(brief: Brief, extent: Extent, dealer: Dealer): Pick<Candidate, 'workload' | 'reach'> | undefined {
    const workload = derivedIfItFits(brief, extent, dealer);
    if (!workload) return undefined;
    this.surveyor.work += bytesIn(workload.inputs) / BYTES_PER_STEP;
    const { reach, run } = this.surveyor.survey(brief.program, workload.inputs, CANDIDATE_STEPS);
    return run && (!this.needsCertainty || isCertain(brief.program, run)) ? { workload, reach } : undefined;
  }

  /** Made from the text, as it is wherever a stored case is opened. Undefined if too little is compared. */
  private oracleFor(workload: Workload): Oracle | undefined {
    const oracle = oracleOn(this.first.workload.shader, overridesFromJson(workload.inputsJson()), 5 * CANDIDATE_STEPS);
    if (oracle.kind !== 'ready') return undefined;
    const { written, stable } = oracle.portableCoverage;
    return stable > 0 && 3 * stable >= written ? oracle : undefined;
  }
}

/** Whether the seed's files fix everything, so that every way of dealing gives the first inputs again. */
function leavesNothingOpen(first: Oracle, { facts, overrides }: Constraints): boolean {
  const brief = briefFor(first.workload.shader, facts, overrides);
  const [extent, ...others] = extentsFor(brief);
  if (others.length > 0 || openSpecConstants(brief).length > 0) return false;
  const inputsIn = (style: Style): Workload['inputs'] | undefined =>
    derivedIfItFits(brief, extent, new Dealer(style))?.inputs;
  return STYLES.every((style) => isDeepStrictEqual(inputsIn(style), first.inputs));
}

/** Up to six, on each of which the seed is well defined. The same seed and constraints give the same ones. */
export function furtherInputs(first: Oracle, constraints: Constraints): FurtherInputs[] {
  return leavesNothingOpen(first, constraints) ? [] : new Search(first, constraints).choose();
}
