// Where spirv-fuzz reads a control-flow graph in a way of its own. These readings decide what applies.

import type { Block } from '../../spirv/block.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isBranch } from '../../spirv/opcodes.ts';
import { phiValueFrom } from '../shared/graph/phi-values.ts';

/** How many branch operands name the block. spirv-fuzz counts predecessors this way. */
export function edgeCountInto(block: Block): number {
  let count = 0;
  for (const { opcode, operands, idSlots } of block.fn.module.usersOf(block.id)) {
    if (isBranch(opcode)) for (const slot of idSlots) if (operands[slot] === block.id) count++;
  }
  return count;
}

/** The block that holds an id, which may be its label. spirv-fuzz reads some `block_id` fields this loosely. */
export function blockHolding(module: Module, id: Id): Block | undefined {
  return module.definition(id)?.block;
}

/** Whether a reachable OpPhi takes a computed value from an unreachable block, which spirv-fuzz reads as a fault. */
export function hasPhiValueFromNowhere({ blocks, dominators, module }: SpirvFunction): boolean {
  for (const block of blocks) {
    if (dominators.contains(block)) continue;
    for (const next of block.successors) {
      if (!dominators.contains(next)) continue;
      if (next.phis.some((phi) => module.definition(phiValueFrom(phi, block.id))?.block)) return true;
    }
  }
  return false;
}
