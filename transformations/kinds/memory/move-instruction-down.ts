import { canInsertBefore } from '../../../spirv/availability.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { coreGrammar } from '../../../spirv/grammar.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { isOwnClass } from '../../../spirv/types.ts';
import { footprintOf, NO_FOOTPRINT } from '../../compat/memory-footprints.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse, type Verdict } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { pointerOf } from '../../shared/pointers/pointers.ts';

/**
 * Swaps an instruction with the next. Meaning is preserved: the second does not
 * use the first, and neither writes memory that matters and that the other touches.
 */
export const moveInstructionDown = defineTransformation({
  kind: 'move_instruction_down',
  summary: 'Swaps an instruction with the next one.',
  weight: 6,
  freshIds: () => [],

  check(context, { instruction, tellVariablesApart }) {
    const moved = locate(context.module, instruction);
    return moved ? checkSwap(context, moved, tellVariablesApart ?? false) : refuse('no-such-instruction');
  },

  apply({ edit }, moved) {
    edit.moveBefore(moved.next?.next as Instruction, moved);
  },

  propose({ context, sites, portable }) {
    const moved = sites.instruction((at) => {
      const { plan, hazard } = checkSwap(context, at, !portable);
      return plan && !hazard;
    });
    if (!moved) return undefined;
    const { refusal, hazard } = checkSwap(context, moved, false);
    return { instruction: descriptorOf(moved), tellVariablesApart: (refusal ?? hazard) !== undefined };
  },
});

function checkSwap(context: Context, moved: Instruction, tellsVariablesApart: boolean): Verdict<Instruction> {
  const { module } = context;
  const first = footprintOf(module, moved);
  if (!first) return refuse('unsupported-instruction');
  const { next } = moved;
  if (!next?.next || !canInsertBefore(next.next)) return refuse('no-room-below');
  if (moved.id !== 0 && next.uses(moved.id)) return refuse('next-uses-it');
  if (first === NO_FOOTPRINT) return accept(moved, !coreGrammar.instruction(next.opcode) && 'passes-unknown-opcode');
  const second = footprintOf(module, next);
  if (!second) return refuse('unsupported-instruction');
  if (second === NO_FOOTPRINT) return accept(moved);
  if (first.isBarrier || second.isBarrier) return refuse('barrier');

  const conflict = (a: Id, b: Id): boolean => mayConflict(context, a, b, tellsVariablesApart);
  const isIrrelevant = (pointer: Id): boolean => context.facts.irrelevantPointees.has(pointer);
  const writesClash = conflict(first.writes, second.writes);
  const readsClash = conflict(first.reads, second.writes) || conflict(first.writes, second.reads);
  // Between two writers, spirv-fuzz overlooks one sort of clash where the other is ruled out.
  const isOverlooked = writesClash
    ? !readsClash && (first.reads || second.reads)
    : first.writes && second.writes && (isIrrelevant(first.writes) || isIrrelevant(second.writes));
  if (writesClash || readsClash)
    return isOverlooked ? accept(moved, 'accesses-may-conflict') : refuse('accesses-may-conflict');
  return accept(
    moved,
    ((effectsOf(module, moved) | effectsOf(module, next)) & Effect.Ordered) !== 0 && 'ordered-access',
  );
}

function mayConflict({ module, facts }: Context, a: Id, b: Id, tellsVariablesApart: boolean): boolean {
  if (!a || !b || facts.irrelevantPointees.has(a) || facts.irrelevantPointees.has(b)) return false;
  if (!tellsVariablesApart) return true;
  const [left, right] = [pointerOf(module, a), pointerOf(module, b)];
  if (left?.root.opcode !== Op.Variable || right?.root.opcode !== Op.Variable || left.root === right.root) return true;
  // Two bindings may name one buffer.
  return !isOwnClass(left.storageClass) && !isOwnClass(right.storageClass);
}
