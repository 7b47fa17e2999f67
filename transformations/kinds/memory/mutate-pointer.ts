import { canInsertBefore } from '../../../spirv/availability.ts';
import { statement, value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { containsType, isBlockType, isCompositeType, isOwnClass } from '../../../spirv/types.ts';
import { findZeroConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { accessHazard, noteMention, pointerBefore } from '../../shared/pointers/pointer-access.ts';
import { drawAnchor, drawPointer } from '../../shared/pointers/pointer-sites.ts';
import type { Pointer } from '../../shared/pointers/pointers.ts';
import { suitsVariable } from '../../shared/pointers/variables.ts';

/**
 * Saves what a pointer points to, overwrites it with an irrelevant constant and restores
 * it. No other invocation sees the memory meanwhile, so meaning is preserved.
 */
export const mutatePointer = defineTransformation({
  kind: 'mutate_pointer',
  summary: 'Saves, overwrites and restores memory.',
  weight: 4,
  freshIds: freshIdOf,

  check(context, { pointerId, freshId, insertBefore }) {
    const { module } = context;
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const anchor = locate(module, insertBefore);
    if (!anchor || !canInsertBefore(anchor)) return refuse('no-insertion-point');
    const pointer = pointerBefore(module, pointerId, anchor);
    if (!pointer) return refuse('pointer-unavailable');
    if (!isMutable(pointer)) return refuse('storage-class-not-allowed');
    const type = pointer.pointee;
    const filler = findZeroConstant(context, type, true);
    if (!filler || (isCompositeType(module, type) && containsType(module, type, ({ id }) => isBlockType(module, id))))
      return refuse('no-irrelevant-zero');
    return accept({ anchor, type, filler }, accessHazard(context, pointer, anchor.block, true));
  },

  apply(context, { anchor, type, filler }, { pointerId, freshId }) {
    const { edit } = context;
    edit.insertBefore(anchor, value(Op.Load, type, freshId, pointerId));
    edit.insertBefore(anchor, statement(Op.Store, pointerId, filler));
    edit.insertBefore(anchor, statement(Op.Store, pointerId, freshId));
    noteMention(context, pointerId, anchor.block.fn);
  },

  propose(proposer) {
    const { context, module, supply, enable, fresh } = proposer;
    const anchor = drawAnchor(proposer);
    if (!anchor) return undefined;
    const suits = (pointer: Pointer): boolean =>
      isMutable(pointer) &&
      suitsVariable(module, pointer.pointee) &&
      !accessHazard(context, pointer, anchor.block, true);
    const pointer =
      drawPointer(proposer, anchor, suits) ?? (enable('add_local_variable') && drawPointer(proposer, anchor, suits));
    if (!pointer) return undefined;
    supply.zero(pointer.pointee, true);
    return { pointerId: pointer.id, freshId: fresh(), insertBefore: descriptorOf(anchor) };
  },
});

function isMutable({ storageClass }: Pointer): boolean {
  return isOwnClass(storageClass) || storageClass === StorageClass.Workgroup;
}
