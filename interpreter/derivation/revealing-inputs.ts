// Scenes that reveal instructions which a seed's other input sets hide.
import type { Id } from '../../spirv/instruction.ts';
import { bytesIn } from '../inputs.ts';
import { orStop } from '../machine/halt.ts';
import { Oracle } from '../oracle.ts';
import type { Workload } from '../workload.ts';
import { Prober } from './probing.ts';
import type { Salts } from './scenes.ts';

const MAX_SETS = 3;
const MAX_SCENES = 24;
/** The first so many each have other integers. The rest go back to those that ran the most of what is still hidden. */
const EXPLORING_SCENES = 7;
/** In steps: for finding what the other sets hide, for what one scene reveals, and for all. */
const SURVEY_WORK = 80_000;
const PROBING_WORK = 40_000;
const SEARCH_WORK = 300_000;
/** A scene that takes more steps than the first is made with the fewest invocations, and may then take the second. */
const CHEAP_STEPS = 3000;
const SCENE_STEPS = 40_000;
/** How much dearer a step is where rounding is tracked. */
const TRACKING = 3;
/** A set on which rounding decides a branch costs the seed its facts from execution, and must reveal so many. */
const WORTH_OF_CERTAINTY = 8;

export interface Scenery {
  /** Whether the seed still has facts from execution to lose. */
  readonly needsCertainty: boolean;
  /** Undefined for one that cannot be derived. */
  scene(salts: Salts, isLeast: boolean): Workload | undefined;
  /** Undefined if the inputs will not do as a set. */
  adopt(workload: Workload): Oracle | undefined;
}

interface Found {
  readonly oracle: Oracle;
  readonly revealed: readonly Id[];
}

/** One choice of integers. */
interface Lead {
  computed: readonly Id[];
  tries: number;
  isDear: boolean;
}

class Search {
  private readonly prober: Prober;

  constructor(
    known: readonly Oracle[],
    private readonly scenery: Scenery,
  ) {
    this.prober = new Prober(known[0].workload.shader.module);
    for (const oracle of known.toSorted((a, b) => a.steps - b.steps))
      if (this.prober.work + oracle.steps < SURVEY_WORK) this.forget(this.prober.probe(oracle, SURVEY_WORK).revealed);
  }

  choose(): [Oracle, Workload][] {
    const found = this.scenes();
    const chosen: [Oracle, Workload][] = [];
    while (chosen.length < MAX_SETS) {
      const gains = found.map((one) => this.gainOf(one));
      const most = Math.max(0, ...gains);
      if (most === 0) break;
      const [{ oracle, revealed }] = found.splice(gains.indexOf(most), 1);
      const adopted = this.scenery.adopt(oracle.workload);
      if (!adopted) continue;
      chosen.push([adopted, oracle.workload]);
      this.forget(revealed);
    }
    return chosen;
  }

  private forget(ids: Iterable<Id>): void {
    for (const id of ids) this.prober.hidden.delete(id);
  }

  private gainOf({ oracle, revealed }: Found): number {
    const gain = revealed.filter((id) => this.prober.hidden.has(id)).length;
    return this.scenery.needsCertainty && !oracle.isCertain && gain < WORTH_OF_CERTAINTY ? 0 : gain;
  }

  private scenes(): Found[] {
    const { prober } = this;
    const unseen = new Set(prober.hidden);
    const [found, leads]: [Found[], Lead[]] = [[], []];
    const promiseOf = ({ computed, tries }: Lead): number =>
      computed.filter((id) => unseen.has(id)).length / tries ** 2;
    for (let floats = 0; floats < MAX_SCENES && unseen.size > 0 && prober.work < SEARCH_WORK; floats++) {
      const promises = leads.map(promiseOf);
      const integers = floats < EXPLORING_SCENES ? floats : promises.indexOf(Math.max(...promises));
      if (promises[integers] === 0) break;
      leads[integers] ??= { computed: [], tries: 0, isDear: false };
      const lead = leads[integers];
      lead.tries++;
      const oracle = this.attempt({ integers, floats }, lead);
      if (!oracle) continue;
      const { computed, revealed, untried } = prober.probe(oracle, prober.work + PROBING_WORK, unseen);
      const one = { oracle, revealed: [...revealed, ...untried] };
      lead.computed = [...new Set([...lead.computed, ...computed])];
      if (this.gainOf(one) === 0) continue;
      found.push(one);
      for (const id of one.revealed) unseen.delete(id);
    }
    return found;
  }

  private attempt(salts: Salts, lead: Lead): Oracle | undefined {
    const [workload, budget] = [this.scenery.scene(salts, lead.isDear), lead.isDear ? SCENE_STEPS : CHEAP_STEPS];
    if (!workload) return undefined;
    const oracle = orStop(() => new Oracle(workload, budget));
    const steps = oracle.kind === 'ready' ? oracle.steps : oracle.kind === 'over-budget' ? budget : 0;
    this.prober.work += TRACKING * steps + bytesIn(workload.inputs) / 2;
    if (oracle.kind !== 'over-budget' || lead.isDear) return oracle.kind === 'ready' ? oracle : undefined;
    lead.isDear = true;
    return this.attempt(salts, lead);
  }
}

/** `known` holds the other sets, or cheaper likenesses of them. Each scene comes with the oracle that was adopted for it. */
export function revealingInputs(known: readonly Oracle[], scenery: Scenery): [Oracle, Workload][] {
  return new Search(known, scenery).choose();
}
