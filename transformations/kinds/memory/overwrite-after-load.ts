import { canInsertBefore } from '../../../spirv/availability.ts';
import { statement } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Effect, effectsOf, rootOfPointer } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isOwnClass } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed, placedDefinition } from '../../engine/descriptors.ts';
import { accessHazard } from '../../shared/pointers/pointer-access.ts';
import { drawOrMake, VARIABLE_MAKERS } from '../../shared/pointers/pointer-sites.ts';
import { pointerOf } from '../../shared/pointers/pointers.ts';
import { suitsVariable } from '../../shared/pointers/variables.ts';
import { isValueOfTypeBefore } from '../../shared/values/usable-values.ts';

const MAX_SPAN = 16;

/**
 * Overwrites memory right after a load, and stores the loaded value back some instructions later. Those between do not
 * touch that variable, so meaning is preserved, but a compiler that reads it again at a use of the value goes wrong.
 */
export const overwriteAfterLoad = defineTransformation({
  kind: 'overwrite_after_load',
  summary: 'Overwrites a variable while a value loaded from it is in use, then restores it.',
  weight: 4,
  freshIds: () => [],

  check(context, { loadId, fillerId, restoreBefore }) {
    const { module } = context;
    const load = placedDefinition(module, loadId);
    if (!load || !canOverwrite(context, load)) return refuse('not-a-load-of-own-memory');
    if (!isValueOfTypeBefore(module, fillerId, load.typeId, load)) return refuse('wrong-filler');
    const end = locate(module, restoreBefore);
    return end && placesToRestore(module, load).includes(end)
      ? accept({ load, end })
      : refuse('memory-is-used-between');
  },

  apply({ edit }, { load, end }, { fillerId }) {
    const [pointer] = load.operands;
    edit.insertAfter(load, statement(Op.Store, pointer, fillerId));
    edit.insertBefore(end, statement(Op.Store, pointer, load.id));
  },

  propose(proposer) {
    const { context, module, supply, choose } = proposer;
    const load = drawOrMake(proposer, [Op.Load], (at) => canOverwrite(context, at), VARIABLE_MAKERS);
    if (!load) return undefined;
    const fillerId = supply.constant(load.typeId, choose.oneOf([0, 1, 7]));
    return { loadId: load.id, fillerId, restoreBefore: descriptorOf(placesToRestore(module, load).at(-1) ?? load) };
  },

  followUp: ({ module, recommend }, { loadId }) =>
    recommend(['copy_pointer_at_use', 'split_memory_access'], module.definition(loadId)?.block?.id),
});

function canOverwrite(context: Context, load: Placed): boolean {
  const { module, facts } = context;
  const pointer = load.opcode === Op.Load ? pointerOf(module, load.operands[0]) : undefined;
  if (!pointer || !isOwnClass(pointer.storageClass) || !suitsVariable(module, pointer.pointee)) return false;
  // The store back must keep the very value that was loaded.
  const isExact = load.operands.length === 1 && !facts.irrelevantIds.has(load.id) && !isDecorated(module, load.id);
  return isExact && load.block.isReachable && !accessHazard(context, pointer, load.block, true);
}

/** The instructions after the load, up to the first that may touch the same variable. */
function placesToRestore(module: Module, load: Placed): Instruction[] {
  const root = rootOfPointer(module, load.operands[0]);
  const isElsewhere = ({ opcode, operands }: Instruction): boolean => {
    const other = opcode === Op.Load || opcode === Op.Store ? rootOfPointer(module, operands[0]) : undefined;
    return root?.opcode === Op.Variable && other?.opcode === Op.Variable && other !== root;
  };
  const places: Instruction[] = [];
  for (let at = load.next; at && places.length < MAX_SPAN && canInsertBefore(at); at = at.next) {
    places.push(at);
    if (at.opcode === Op.FunctionCall || (effectsOf(module, at) & ~Effect.Partial && !isElsewhere(at))) break;
  }
  return places;
}
