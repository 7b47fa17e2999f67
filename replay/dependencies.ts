import type { Step } from '../proto/sequence.ts';
import type { Id } from '../spirv/instruction.ts';
import { findTransformation } from '../transformations/registry.ts';
import type { Workbench } from './workbench.ts';

/** Which steps need which. Ids show it in the messages; facts and block shapes show only in a replay. */
export class Dependencies {
  private readonly needs = new Map<Step, Step[]>();

  constructor(
    private readonly bench: Workbench,
    steps: readonly Step[],
  ) {
    const makers = new Map<Id, Step>();
    for (const step of steps) {
      const own = new Set(findTransformation(step.kind)?.freshIds(step.message));
      const needed = new Set<Step>();
      for (const id of idsMentionedIn(step.message)) {
        const maker = own.has(id) ? undefined : makers.get(id);
        if (maker) needed.add(maker);
      }
      this.needs.set(step, [...needed]);
      for (const id of own) if (id !== 0) makers.set(id, step);
    }
  }

  /**
   * The steps of `whole` that `wanted` picks, with as few others as it takes for those to apply.
   * All of `whole` applies. What a replay reveals is remembered for later calls.
   */
  supported(whole: readonly Step[], wanted: (step: Step, index: number) => boolean): readonly Step[] {
    const kept = new Set(whole.filter(wanted));
    const present = new Set(whole);
    for (;;) {
      for (const step of kept) for (const need of this.needs.get(step) ?? []) if (present.has(need)) kept.add(need);
      const candidate = whole.filter((step) => kept.has(step));
      const applied = this.bench.survivors(candidate);
      if (applied.length === candidate.length) return candidate;
      const stuck = candidate.find((step, at) => step !== applied[at]) as Step;
      const need = this.missingNeed(whole.slice(0, whole.indexOf(stuck) + 1), kept);
      if (!need) return whole;
      kept.add(need);
      this.needs.set(stuck, [...(this.needs.get(stuck) ?? []), need]);
    }
  }

  /** A step that is not kept and that the last of `prefix` needs, found by bisection, which costs no test. */
  private missingNeed(prefix: readonly Step[], kept: ReadonlySet<Step>): Step | undefined {
    const stuck = prefix[prefix.length - 1];
    const absent = prefix.flatMap((step, at) => (kept.has(step) ? [] : [at]));
    let [tooFew, enough] = [0, absent.length];
    while (enough - tooFew > 1) {
      const middle = (tooFew + enough) >> 1;
      const applied = this.bench.survivors(prefix.filter((step, at) => at < absent[middle] || kept.has(step)));
      if (applied[applied.length - 1] === stuck) enough = middle;
      else tooFew = middle;
    }
    return prefix[absent[enough - 1]];
  }
}

/** Fields that hold literals, or ids that a step merely offers to map. Their numbers prove no need. */
const NO_NEED =
  /^(first|second|operandData|operandType|opcode|targetInstructionOpcode|numOpcodesToIgnore|index|word|component|phiId)$/;

/** Fields named like ids only: a need that this misses is found by replay, but a false one would stay. */
function idsMentionedIn(message: object, found: Id[] = []): Id[] {
  for (const [name, value] of Object.entries(message)) {
    if (NO_NEED.test(name)) continue;
    if (typeof value === 'number') {
      if (/(^id|Id\d?$|Block$)/.test(name) && !/fresh|valId|valueId/i.test(name)) found.push(value);
    } else if (typeof value === 'object' && value !== null && !Array.isArray(value)) idsMentionedIn(value, found);
  }
  return found;
}
