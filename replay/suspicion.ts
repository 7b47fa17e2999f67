// How likely each step is to be what a bug needs. Only the number of test calls depends on it, not correctness.

import type { Seed } from '../case/seed.ts';
import type { Step } from '../proto/sequence.ts';
import { Op } from '../spirv/enums.generated.ts';
import type { Id } from '../spirv/instruction.ts';
import { isMerge, isTerminator } from '../spirv/opcodes.ts';
import { Context } from '../transformations/engine/context.ts';
import { currentSerial } from './reanchor.ts';
import { applyStep, checkEntry, firstOverflowId } from './replayer.ts';

/** The weight of a step by the boldest thing that it does. */
const WEIGHT = { facts: 0.01, declares: 0.05, addsCode: 1, changesCode: 1.5, changesControlFlow: 5 };
const SAME_BLOCK = 4;
const OTHER_FUNCTION = 0.3;

interface Footprint {
  weight: number;
  readonly blocks: Set<Id>;
  readonly functions: Set<Id>;
}

export class Suspicion {
  private readonly footprints = new Map<Step, Footprint>();

  /** All of `steps` apply. */
  constructor(seed: Seed, steps: readonly Step[]) {
    const context = new Context(seed);
    context.overflow.startAt(firstOverflowId(context.module.bound, steps));
    for (const step of steps) {
      const { plan } = checkEntry(context, step);
      const footprint: Footprint = { weight: WEIGHT.facts, blocks: new Set(), functions: new Set() };
      const firstNew = currentSerial();
      context.edit.watcher = ({ opcode, serial, block, fn }) => {
        const isControl = block && (opcode === Op.Label || isTerminator(opcode) || isMerge(opcode));
        const isOld = serial < firstNew;
        const weight = isControl
          ? WEIGHT.changesControlFlow
          : isOld
            ? WEIGHT.changesCode
            : fn
              ? WEIGHT.addsCode
              : WEIGHT.declares;
        footprint.weight = Math.max(footprint.weight, weight);
        if (block) footprint.blocks.add(block.id);
        if (fn?.header.first) footprint.functions.add(fn.id);
      };
      applyStep(context, step, plan);
      context.edit.watcher = undefined;
      this.footprints.set(step, footprint);
    }
  }

  /** Whether the step only declares something or records a fact, and so mostly matters as another's support. */
  isInert(step: Step): boolean {
    return (this.footprints.get(step)?.weight ?? WEIGHT.addsCode) <= WEIGHT.declares;
  }

  /** One weight for each suspect. Common kinds count for less each, and steps near the known culprits for more. */
  weigh(suspects: readonly Step[], culprits: readonly Step[]): number[] {
    const known = culprits.flatMap((step) => this.footprints.get(step) ?? []);
    const blocks = new Set(known.flatMap((footprint) => [...footprint.blocks]));
    const functions = new Set(known.flatMap((footprint) => [...footprint.functions]));
    const counts = new Map<string, number>();
    for (const { kind } of suspects) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return suspects.map((step) => {
      const footprint = this.footprints.get(step) as Footprint;
      const isElsewhere = functions.size > 0 && !overlaps(footprint.functions, functions);
      const nearness = overlaps(footprint.blocks, blocks) ? SAME_BLOCK : isElsewhere ? OTHER_FUNCTION : 1;
      return (footprint.weight * nearness) / Math.sqrt(counts.get(step.kind) ?? 1);
    });
  }
}

function overlaps(few: ReadonlySet<Id>, many: ReadonlySet<Id>): boolean {
  for (const id of few) if (many.has(id)) return true;
  return false;
}
