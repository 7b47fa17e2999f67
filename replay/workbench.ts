import type { Seed } from '../case/seed.ts';
import type { Entry, Step } from '../proto/sequence.ts';
import { writeModule } from '../spirv/write-module.ts';
import { Context } from '../transformations/engine/context.ts';
import { applyStep, checkEntry, firstOverflowId, skipEntry } from './replayer.ts';

/** A module and the steps that make it, every one of which applies. */
export interface Replayable {
  readonly words: Uint32Array;
  readonly steps: readonly Step[];
}

interface Tried {
  readonly step: Step;
  readonly applied: boolean;
  readonly mark: number;
  readonly tookOverflowIds: boolean;
}

/** Replays many similar sequences on one module, rolling back only as far as they differ. */
export class Workbench {
  private readonly context: Context;
  private readonly seedBound: number;
  private readonly tried: Tried[] = [];
  private overflowStart = 0;
  /** The steps that came with a hazard, and may keep it. Any other step is dropped rather than become one. */
  private readonly hazardous = new WeakSet<Step>();

  constructor(readonly seed: Seed) {
    this.context = new Context(seed);
    this.seedBound = this.context.module.bound;
  }

  /** Replays the input as `replay` does, and notes its hazards. */
  load(entries: readonly Entry[]): Replayable {
    const steps = entries.filter((entry) => entry.kind !== undefined);
    return this.build(this.run(steps, true));
  }

  /** Those of the steps that apply. */
  survivors(steps: readonly Step[]): readonly Step[] {
    return this.run(steps, false);
  }

  /** Replays until the result is what a file of just the applied steps gives, whose overflow and line ids may be lower. */
  build(steps: readonly Step[]): Replayable {
    const applied = this.run(steps, false);
    const { module, overflow } = this.context;
    const isSettled = applied.length === steps.length || (overflow.taken === 0 && !module.debugInfo);
    return isSettled ? { words: writeModule(module), steps: applied } : this.build(applied);
  }

  /** Lets a step that stands in for another keep that one's hazard. */
  succeed(original: Step, replacement: Step): void {
    if (this.hazardous.has(original)) this.hazardous.add(replacement);
  }

  private run(steps: readonly Step[], admitsHazards: boolean): readonly Step[] {
    const { context, tried } = this;
    const { journal } = context.module;
    const overflowStart = firstOverflowId(this.seedBound, steps);
    const keepsOverflow = overflowStart === this.overflowStart;
    let common = 0;
    while (
      common < tried.length &&
      tried[common].step === steps[common] &&
      (keepsOverflow || !tried[common].tookOverflowIds)
    )
      common++;
    if (common < tried.length) journal.rollBack(tried.splice(common)[0].mark);
    this.overflowStart = overflowStart;
    context.overflow.startAt(overflowStart);

    for (let at = common; at < steps.length; at++) {
      const step = steps[at];
      const mark = journal.mark();
      const taken = context.overflow.taken;
      const { refusal, hazard, plan } = checkEntry(context, step);
      if (hazard !== undefined && admitsHazards) this.hazardous.add(step);
      const applied = refusal === undefined && (hazard === undefined || this.hazardous.has(step));
      if (applied) applyStep(context, step, plan);
      else skipEntry(context, step, refusal);
      tried.push({ step, applied, mark, tookOverflowIds: context.overflow.taken > taken });
    }
    return steps.filter((_, at) => tried[at].applied);
  }
}
