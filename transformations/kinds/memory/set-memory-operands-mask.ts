import { MemoryAccess, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { storageClassOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { firstMaskSlot, hasBindingOperands, PLAIN_BITS, secondMaskSlot } from './memory-operands.ts';

/**
 * Makes a memory access volatile, or sets or clears its Nontemporal hint. The one only
 * takes freedom from a compiler and the other means nothing, so meaning is preserved.
 */
export const setMemoryOperandsMask = defineTransformation({
  kind: 'set_memory_operands_mask',
  summary: 'Adds Volatile to a memory access, or toggles Nontemporal.',
  weight: 2,
  freshIds: () => [],

  check({ module }, { memoryAccessInstruction, memoryOperandsMask: mask, memoryOperandsMaskIndex: index }) {
    const access = locate(module, memoryAccessInstruction);
    const first = access ? firstMaskSlot(access.opcode) : 0;
    if (!access || first === 0) return refuse('not-a-memory-access');
    const { operands } = access;
    // spirv-fuzz takes any index above 1 for the next mask that is free.
    const isSecond = index === 1 || (index > 1 && operands.length > first);
    if (isSecond && !(isCopy(access) && module.minorVersion >= 4)) return refuse('no-second-mask');
    const slot = isSecond ? secondMaskSlot(access) : first;
    const old = operands[slot] ?? 0;
    if (old & ~mask & MemoryAccess.Volatile) return refuse('drops-volatile');
    if ((old | PLAIN_BITS) !== (mask | PLAIN_BITS)) return refuse('changes-other-bits');
    // Until now the first mask has spoken for the source too.
    const takesOver = isSecond && slot >= operands.length && hasBindingOperands(access);
    const isPhysical = (pointer: number): boolean =>
      storageClassOf(module, module.typeOf(pointer)) === StorageClass.PhysicalStorageBuffer;
    if (takesOver && (operands[first] & MemoryAccess.MakePointerVisible || operands.slice(0, 2).some(isPhysical)))
      return refuse('source-needs-its-operands');
    return accept({ access, slot }, takesOver && 'source-loses-memory-operands');
  },

  apply({ edit }, { access, slot }, { memoryOperandsMask }) {
    const operands = access.operands.slice();
    while (operands.length < slot) operands.push(0);
    operands[slot] = memoryOperandsMask;
    edit.setOperands(access, operands);
  },

  propose({ module, sites, choose }) {
    const access = sites.withOpcode([Op.Load, Op.Store, Op.CopyMemory, Op.CopyMemorySized]);
    if (!access) return undefined;
    const isSecond = isCopy(access) && module.minorVersion >= 4 && choose.chance();
    const old = access.operands[isSecond ? secondMaskSlot(access) : firstMaskSlot(access.opcode)] ?? 0;
    return {
      memoryAccessInstruction: descriptorOf(access),
      memoryOperandsMask:
        (old ^ (choose.chance(0.7) ? MemoryAccess.Nontemporal : 0)) | (choose.chance(0.4) ? MemoryAccess.Volatile : 0),
      memoryOperandsMaskIndex: Number(isSecond),
    };
  },
});

function isCopy({ opcode }: Instruction): boolean {
  return opcode === Op.CopyMemory || opcode === Op.CopyMemorySized;
}
