import { canInsertBefore } from '../../spirv/availability.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Instruction } from '../../spirv/instruction.ts';
import { isPointerType } from '../../spirv/types.ts';
import type { Placed } from '../descriptors.ts';
import type { Proposer } from '../generation/proposer.ts';
import { type Pointer, pointerBefore } from './pointer-access.ts';

/** Draws a pointer that a new instruction before `anchor` may use: a recent one, or a variable. */
export function drawPointer(
  { module, sites, choose }: Proposer,
  anchor: Placed,
  suits: (pointer: Pointer) => unknown,
): Pointer | undefined {
  let found: Pointer | undefined;
  const usable = ({ id, typeId }: Instruction): boolean => {
    const pointer = isPointerType(module, typeId) ? pointerBefore(module, id, anchor) : undefined;
    if (!pointer || !suits(pointer)) return false;
    found = pointer;
    return true;
  };
  if (choose.chance()) sites.valueBefore(anchor, usable);
  if (!found) choose.find(module.withOpcode(Op.Variable), usable, 12);
  return found;
}

/** Draws an insertion point, often in a dead block, where any memory may be touched. */
export function drawAnchor({ sites, choose }: Proposer): Placed | undefined {
  const dead = choose.chance(0.4) && sites.deadBlock(({ isReachable }) => isReachable);
  return dead ? sites.instructionIn(dead, canInsertBefore) : sites.insertionPoint();
}
