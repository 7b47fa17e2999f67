import { canInsertBefore } from '../../../spirv/availability.ts';
import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { isSmallData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { accessHazard, noteMention, pointerBefore, readRefusal } from '../../shared/pointers/pointer-access.ts';
import { drawAnchor, drawPointer } from '../../shared/pointers/pointer-sites.ts';
import type { Pointer } from '../../shared/pointers/pointers.ts';
import { isSurelyInitialised } from '../../shared/values/defined-values.ts';
import { atomicHazard, atomicRefusal, drawAtomicFields } from './atomic-access.ts';

/**
 * Loads through a pointer, plainly or atomically. Nothing uses the value yet, so meaning is preserved
 * wherever the read itself is harmless: in dead blocks, and from memory that no other invocation writes.
 */
export const load = defineTransformation({
  kind: 'load',
  summary: 'Loads a value that nothing uses yet.',
  weight: 5,
  freshIds: freshIdOf,

  check(context, message) {
    const { module } = context;
    if (!module.isFresh(message.freshId)) return refuse('id-in-use');
    const anchor = locate(module, message.instructionToInsertBefore);
    if (!anchor || !canInsertBefore(anchor)) return refuse('no-insertion-point');
    const pointer = pointerBefore(module, message.pointerId, anchor);
    if (!pointer) return refuse('pointer-unavailable');
    const { isAtomic } = message;
    const refusal = isAtomic ? atomicRefusal(module, pointer, message) : readRefusal(module, pointer, anchor.block.fn);
    if (refusal) return refuse(refusal);
    return accept(
      { anchor, type: pointer.pointee },
      (isAtomic && atomicHazard(module, pointer, message)) || accessHazard(context, pointer, anchor.block, false),
    );
  },

  apply(context, { anchor, type }, { freshId, pointerId, isAtomic, memoryScopeId, memorySemanticsId }) {
    context.edit.insertBefore(
      anchor,
      isAtomic
        ? value(Op.AtomicLoad, type, freshId, pointerId, memoryScopeId, memorySemanticsId)
        : value(Op.Load, type, freshId, pointerId),
    );
    noteMention(context, pointerId, anchor.block.fn);
  },

  propose(proposer) {
    const { context, module, facts, enable, fresh } = proposer;
    const anchor = drawAnchor(proposer);
    if (!anchor) return undefined;
    // Later steps compute with the value, so it had better be defined.
    const suits = (candidate: Pointer): boolean =>
      isSmallData(module, candidate.pointee, 64) &&
      !accessHazard(context, candidate, anchor.block, false) &&
      (facts.isDead(anchor.block) || isSurelyInitialised(module, candidate, anchor));
    const pointer =
      drawPointer(proposer, anchor, suits) ?? (enable('add_local_variable') && drawPointer(proposer, anchor, suits));
    return (
      pointer && {
        freshId: fresh(),
        pointerId: pointer.id,
        instructionToInsertBefore: descriptorOf(anchor),
        ...drawAtomicFields(proposer, pointer),
      }
    );
  },
});
