import { statement, value } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { isLoadable } from '../../shared/pointers/pointer-access.ts';
import { pointerOf } from '../../shared/pointers/pointers.ts';
import { hasBindingOperands, splitCopyOperands } from './memory-operands.ts';

/** Replaces an OpCopyMemory by a load and a store, which is what it means. */
export const replaceCopyMemoryWithLoadStore = defineTransformation({
  kind: 'replace_copy_memory_with_load_store',
  summary: 'Replaces an OpCopyMemory by a load and a store.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module }, { freshId, copyMemoryInstructionDescriptor, keepMemoryOperands }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const copy = locate(module, copyMemoryInstructionDescriptor);
    if (copy?.opcode !== Op.CopyMemory) return refuse('not-a-copy');
    const target = pointerOf(module, copy.operands[0]);
    const source = pointerOf(module, copy.operands[1]);
    if (!target || !source || !isLoadable(module, source.pointee)) return refuse('not-loadable');
    const isPhysical = [target, source].some(({ storageClass }) => storageClass === StorageClass.PhysicalStorageBuffer);
    if (isPhysical && !keepMemoryOperands) return refuse('needs-alignment');
    const dropsOperands = !keepMemoryOperands && hasBindingOperands(copy);
    return accept(
      { copy, type: source.pointee },
      dropsOperands ? 'drops-memory-operands' : !isPlainData(module, source.pointee) && 'not-plain-data',
    );
  },

  apply({ edit }, { copy, type }, { freshId, keepMemoryOperands }) {
    const [target, source] = copy.operands;
    const { read, write } = keepMemoryOperands ? splitCopyOperands(copy) : { read: [], write: [] };
    const store = edit.insertBefore(copy, statement(Op.Store, target, freshId, ...write));
    edit.insertBefore(store, value(Op.Load, type, freshId, source, ...read));
    edit.remove(copy);
  },

  propose({ sites, enable, fresh, portable }) {
    const copy = sites.withOpcode([Op.CopyMemory]) ?? (enable('add_copy_memory') && sites.withOpcode([Op.CopyMemory]));
    return (
      copy && {
        freshId: fresh(),
        copyMemoryInstructionDescriptor: descriptorOf(copy),
        keepMemoryOperands: !portable && copy.operands.length > 2,
      }
    );
  },
});
