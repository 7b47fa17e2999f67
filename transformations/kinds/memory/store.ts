import { canInsertBefore, isAvailableBefore } from '../../../spirv/availability.ts';
import { statement } from '../../../spirv/build.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, ExecutionModel, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Module } from '../../../spirv/module.ts';
import { elementTypeOf, isCompositeType, isSmallData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { runsIn } from '../../shared/calls/stages.ts';
import { accessHazard, noteMention, pointerBefore } from '../../shared/pointers/pointer-access.ts';
import { drawAnchor, drawPointer } from '../../shared/pointers/pointer-sites.ts';
import type { Pointer } from '../../shared/pointers/pointers.ts';
import { isSurelyDefined } from '../../shared/values/defined-values.ts';
import { atomicHazard, atomicRefusal, drawAtomicFields } from './atomic-access.ts';

/**
 * Stores a value through a pointer, plainly or atomically. Meaning is preserved because
 * the store either never runs, or writes memory whose content is known not to matter.
 */
export const store = defineTransformation({
  kind: 'store',
  summary: 'Stores in a dead block, or to memory whose content does not matter.',
  weight: 6,
  freshIds: () => [],

  check(context, message) {
    const { module, facts } = context;
    const { pointerId, valueId, isAtomic } = message;
    const anchor = locate(module, message.instructionToInsertBefore);
    if (!anchor || !canInsertBefore(anchor)) return refuse('no-insertion-point');
    const pointer = pointerBefore(module, pointerId, anchor);
    if (!pointer) return refuse('pointer-unavailable');
    if (isReadOnly(module, pointer, anchor.block.fn)) return refuse('read-only-pointer');
    if (!facts.isDead(anchor.block) && !facts.irrelevantPointees.has(pointerId)) return refuse('store-would-matter');
    if (module.typeOf(valueId) !== pointer.pointee || module.opcodeOf(valueId) === Op.Function)
      return refuse('wrong-value-type');
    if (!isAvailableBefore(module, valueId, anchor)) return refuse('value-unavailable');
    const refusal = isAtomic
      ? atomicRefusal(module, pointer, message)
      : pointer.storageClass === StorageClass.PhysicalStorageBuffer && 'needs-alignment';
    if (refusal) return refuse(refusal);
    return accept(
      anchor,
      (isAtomic && atomicHazard(module, pointer, message)) || accessHazard(context, pointer, anchor.block, true),
    );
  },

  apply(context, anchor, { pointerId, valueId, isAtomic, memoryScopeId, memorySemanticsId }) {
    context.edit.insertBefore(
      anchor,
      isAtomic
        ? statement(Op.AtomicStore, pointerId, memoryScopeId, memorySemanticsId, valueId)
        : statement(Op.Store, pointerId, valueId),
    );
    noteMention(context, pointerId, anchor.block.fn);
  },

  propose(proposer) {
    const { context, module, facts, sites, supply, choose, enable } = proposer;
    const anchor = drawAnchor(proposer);
    if (!anchor) return undefined;
    const isDead = facts.isDead(anchor.block);
    const suits = (pointer: Pointer | undefined): boolean =>
      pointer !== undefined &&
      isSmallData(module, pointer.pointee, 64) &&
      !isReadOnly(module, pointer, anchor.block.fn) &&
      !accessHazard(context, pointer, anchor.block, true);
    const drawIrrelevant = (): Pointer | undefined => {
      const id = choose.find(facts.irrelevantPointees.ids, (id) => suits(pointerBefore(module, id, anchor)), 12);
      return pointerBefore(module, id ?? 0, anchor);
    };
    const pointer = isDead
      ? drawPointer(proposer, anchor, suits)
      : (drawIrrelevant() ??
        (enable(module.isShader ? 'add_global_variable' : 'add_local_variable') && drawIrrelevant()));
    if (!pointer) return undefined;
    const stored = sites.valueOfType(pointer.pointee, anchor, ({ id }) => isDead || isSurelyDefined(module, id));
    return {
      pointerId: pointer.id,
      valueId: stored?.id ?? supply.constant(pointer.pointee, 1),
      instructionToInsertBefore: descriptorOf(anchor),
      ...drawAtomicFields(proposer, pointer),
    };
  },
});

/** Judges by the pointer alone, so a member of a BufferBlock counts as read-only. */
function isReadOnly(module: Module, { id, storageClass, pointee }: Pointer, fn: SpirvFunction): boolean {
  switch (storageClass) {
    case StorageClass.UniformConstant:
    case StorageClass.Input:
    case StorageClass.PushConstant:
    case StorageClass.ShaderRecordBufferKHR:
      return true;
    case StorageClass.HitAttributeKHR:
      return runsIn(fn, ExecutionModel.AnyHitKHR) || runsIn(fn, ExecutionModel.ClosestHitKHR);
    case StorageClass.Uniform: {
      const isStruct = module.opcodeOf(pointee) === Op.TypeStruct;
      const block = isStruct || !isCompositeType(module, pointee) ? pointee : elementTypeOf(module, pointee, 0);
      return !hasDecoration(module, block, Decoration.BufferBlock) || hasDecoration(module, id, Decoration.NonWritable);
    }
    default:
      return module.isShader && hasDecoration(module, id, Decoration.NonWritable);
  }
}
