import { canInsertBefore } from '../../../spirv/availability.ts';
import { statement } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isBlockType, isCompositeType, isScalarType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { accessHazard, noteMention, pointerBefore, readRefusal } from '../../shared/pointers/pointer-access.ts';
import { drawAnchor, drawPointer } from '../../shared/pointers/pointer-sites.ts';
import { checkTemporary, declareVariable, suitsVariable, supplyTemporary } from '../../shared/pointers/variables.ts';

/**
 * Copies from a pointer into a new variable whose content does not matter.
 * Meaning is preserved wherever the read itself is harmless, as for `load`.
 */
export const addCopyMemory = defineTransformation({
  kind: 'add_copy_memory',
  summary: 'Copies memory into a new variable.',
  weight: 4,
  freshIds: freshIdOf,

  check(context, { instructionDescriptor, freshId, sourceId, storageClass, initializerId }) {
    const { module } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const anchor = locate(module, instructionDescriptor);
    if (!anchor || !canInsertBefore(anchor)) return refuse('no-insertion-point');
    const source = pointerBefore(module, sourceId, anchor);
    if (!source) return refuse('pointer-unavailable');
    const { fn } = anchor.block;
    const type = source.pointee;
    const unreadable = isCopyable(module, type) ? readRefusal(module, source, fn) : 'not-copyable';
    if (unreadable) return refuse(unreadable);
    const temporary = checkTemporary(context, fn, { id: freshId, type, storageClass, initialiser: initializerId });
    if (temporary.refusal !== undefined) return temporary;
    return accept(
      { anchor, variable: temporary.plan },
      temporary.hazard ?? accessHazard(context, source, anchor.block, false),
    );
  },

  apply(context, { anchor, variable }, { freshId, sourceId }) {
    declareVariable(context, variable, anchor.fn);
    context.edit.insertBefore(anchor, statement(Op.CopyMemory, freshId, sourceId));
    noteMention(context, sourceId, anchor.block.fn);
    context.facts.markPointeeIrrelevant(freshId);
  },

  propose(proposer) {
    const { context, module } = proposer;
    const anchor = drawAnchor(proposer);
    if (!anchor) return undefined;
    const source = drawPointer(
      proposer,
      anchor,
      (pointer) => suitsVariable(module, pointer.pointee) && !accessHazard(context, pointer, anchor.block, false),
    );
    if (!source) return undefined;
    const { id, storageClass, initialiser } = supplyTemporary(proposer, source.pointee, anchor.block.fn);
    return {
      instructionDescriptor: descriptorOf(anchor),
      freshId: id,
      sourceId: source.id,
      storageClass,
      initializerId: initialiser,
    };
  },
});

/** spirv-fuzz looks into structs, but takes any array on trust. */
function isCopyable(module: Module, pointee: Id): boolean {
  const types = new Set([pointee]);
  for (const type of types) {
    const { opcode, operands } = module.definition(type) as Instruction;
    if (opcode === Op.TypeStruct) for (const member of operands) types.add(member);
    else if (!isScalarType(module, type) && !isCompositeType(module, type)) return false;
  }
  return !isBlockType(module, pointee);
}
