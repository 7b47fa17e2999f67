// The masks, with their literals and scopes, that end an OpLoad, OpStore or OpCopyMemory.
import { MemoryAccess, Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';

/** The bits that bring no word and that any access may have. */
export const PLAIN_BITS = MemoryAccess.Volatile | MemoryAccess.Nontemporal;

/** The bits that bring one word each, in the order of those words. */
const BITS_WITH_WORD = [
  MemoryAccess.Aligned,
  MemoryAccess.MakePointerAvailable,
  MemoryAccess.MakePointerVisible,
  MemoryAccess.AliasScopeINTELMask,
  MemoryAccess.NoAliasINTELMask,
];

/** Where the first mask stands, or would; 0 if the opcode takes none. */
export function firstMaskSlot(opcode: Op): number {
  if (opcode === Op.Load) return 1;
  if (opcode === Op.Store || opcode === Op.CopyMemory) return 2;
  return opcode === Op.CopyMemorySized ? 3 : 0;
}

export function secondMaskSlot({ opcode, operands }: Instruction): number {
  const first = firstMaskSlot(opcode);
  return first + 1 + BITS_WITH_WORD.filter((bit) => operands[first] & bit).length;
}

/** Whether dropping the memory operands of the instruction would lose more than a hint. */
export function hasBindingOperands({ opcode, operands }: Instruction): boolean {
  const slot = firstMaskSlot(opcode);
  for (let at = slot; at < operands.length; at++) if (operands[at] & ~MemoryAccess.Nontemporal) return true;
  return false;
}

function without([mask, ...words]: readonly number[], dropped: MemoryAccess): number[] {
  if (mask === undefined) return [];
  const place = BITS_WITH_WORD.filter((bit) => mask & bit).indexOf(dropped);
  return [(mask & ~dropped) >>> 0, ...words.filter((_, at) => at !== place)];
}

/** What an OpCopyMemory asks of its read and of its write. A lone mask speaks for both. */
export function splitCopyOperands(copy: Instruction): { read: number[]; write: number[] } {
  const second = secondMaskSlot(copy);
  const first = copy.operands.slice(2, second);
  return {
    read:
      second < copy.operands.length ? copy.operands.slice(second) : without(first, MemoryAccess.MakePointerAvailable),
    write: without(first, MemoryAccess.MakePointerVisible),
  };
}
