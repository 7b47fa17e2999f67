import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { locateUse, type Use, useDescriptorOf } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { drawOrMake, VARIABLE_MAKERS } from '../../shared/pointers/pointer-sites.ts';
import { isOrdinaryClass, pointerOf } from '../../shared/pointers/pointers.ts';
import { hasOnlyRelaxedPrecision } from '../../shared/values/value-decorations.ts';

const USERS: readonly Op[] = [Op.Load, Op.Store, Op.CopyMemory, Op.AccessChain, Op.InBoundsAccessChain, Op.AtomicIAdd];

/** Passes one use of a pointer through an OpCopyObject or an access chain with no index. Both give the same pointer. */
export const copyPointerAtUse = defineTransformation({
  kind: 'copy_pointer_at_use',
  summary: 'Passes a use of a pointer through a copy or an empty access chain.',
  weight: 3,
  freshIds: freshIdOf,

  check({ module }, { use: descriptor, freshId, opcode }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    if (opcode !== Op.CopyObject && !isAccessChain(opcode)) return refuse('not-a-copying-opcode');
    const use = locateUse(module, descriptor);
    return use && suits(module, use) ? accept(use) : refuse('not-a-dereference');
  },

  apply({ module, edit, facts }, { user, slot }, { freshId, opcode }) {
    const pointer = user.operands[slot];
    edit.insertBefore(user, value(opcode, module.typeOf(pointer), freshId, pointer));
    edit.setOperand(user, slot, freshId);
    if (facts.irrelevantPointees.has(pointer)) facts.markPointeeIrrelevant(freshId);
  },

  propose(proposer) {
    const { module, choose, fresh } = proposer;
    const user = drawOrMake(proposer, USERS, (at) => suits(module, { user: at, slot: 0 }), VARIABLE_MAKERS);
    if (!user) return undefined;
    const slot = user.opcode === Op.CopyMemory ? choose.below(2) : 0;
    return {
      use: useDescriptorOf(user, slot),
      freshId: fresh(),
      opcode: choose.chance(0.7) ? Op.CopyObject : Op.AccessChain,
    };
  },
});

function suits(module: Module, { user, slot }: Use): boolean {
  const isAddress = USERS.includes(user.opcode) && slot <= Number(user.opcode === Op.CopyMemory);
  const pointer = isAddress ? pointerOf(module, user.operands[slot]) : undefined;
  if (!pointer || !isOrdinaryClass(pointer.storageClass)) return false;
  // A variable's decorations are about its memory, but NonUniform has to be on the very pointer that is used.
  return module.opcodeOf(pointer.id) === Op.Variable || hasOnlyRelaxedPrecision(module, pointer.id);
}
