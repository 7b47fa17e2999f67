// A step says where it acts by a nearby id, which is often one that an unrelated step made. That would keep the
// other step alive for nothing, so the shrinker describes the place afresh.

import type { Seed } from '../case/seed.ts';
import type { InstructionDescriptor } from '../proto/messages.generated.ts';
import type { Step } from '../proto/sequence.ts';
import { Op } from '../spirv/enums.generated.ts';
import { Instruction } from '../spirv/instruction.ts';
import type { Module } from '../spirv/module.ts';
import { Context } from '../transformations/engine/context.ts';
import { locate } from '../transformations/engine/descriptors.ts';
import { applyStep, checkEntry, firstOverflowId } from './replayer.ts';

/** The serial that the next instruction to be made will exceed. */
export const currentSerial = (): number => new Instruction(Op.Nop, 0, 0).serial;

/**
 * For each step, itself or a copy whose descriptors do without the instructions that step `dropped` makes.
 * All of `steps` apply; the copies need not.
 */
export function reanchor(seed: Seed, steps: readonly Step[], dropped: number): Step[] {
  const context = new Context(seed);
  context.overflow.startAt(firstOverflowId(context.module.bound, steps));
  let [first, last] = [0, 0];
  const isDoomed = ({ serial }: Instruction): boolean => serial > first && serial < last;
  return steps.map((step, at) => {
    const message =
      at > dropped ? withDescriptors(step.message, (old) => redescribe(context.module, old, isDoomed)) : step.message;
    if (at === dropped) first = currentSerial();
    applyStep(context, step, checkEntry(context, step).plan);
    if (at === dropped) last = currentSerial();
    return message === step.message ? step : { kind: step.kind, message };
  });
}

/** The first lasting instruction from the described one on, counted from the nearest lasting id. */
function redescribe(
  module: Module,
  old: InstructionDescriptor,
  isDoomed: (at: Instruction) => boolean,
): InstructionDescriptor {
  let target: Instruction | undefined = locate(module, old);
  while (target && isDoomed(target)) target = target.next;
  if (!target?.block) return old;
  let skipped = 0;
  let base: Instruction | undefined = target;
  while (base && (base.id === 0 || isDoomed(base))) {
    base = base.previous;
    if (base?.opcode === target.opcode && !isDoomed(base)) skipped++;
  }
  const fresh = {
    baseInstructionResultId: (base ?? target.block).id,
    targetInstructionOpcode: target.opcode,
    numOpcodesToIgnore: skipped,
  };
  return Object.entries(fresh).every(([name, value]) => Reflect.get(old, name) === value) ? old : fresh;
}

/** The same object if `change` changes none of the descriptors in it. */
function withDescriptors<T>(value: T, change: (old: InstructionDescriptor) => InstructionDescriptor): T {
  if (typeof value !== 'object' || value === null) return value;
  if ('targetInstructionOpcode' in value) return change(value as unknown as InstructionDescriptor) as T;
  const parts = Object.entries(value).map(([name, part]) => [name, withDescriptors(part, change)] as const);
  if (parts.every(([name, part]) => part === Reflect.get(value, name))) return value;
  return (Array.isArray(value) ? parts.map(([, part]) => part) : Object.fromEntries(parts)) as T;
}
