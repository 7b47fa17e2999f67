import type { Kind } from '../../../proto/schema.ts';
import { canInsertBefore } from '../../../spirv/availability.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { isPointerType } from '../../../spirv/types.ts';
import type { Placed } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { pointerBefore } from './pointer-access.ts';
import type { Pointer } from './pointers.ts';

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

/** Draws an instruction with one of the opcodes. Where none suits, it lets each of `makers` in turn add some. */
export function drawOrMake(
  { sites, enable }: Proposer,
  opcodes: readonly Op[],
  suits: (candidate: Placed) => unknown,
  makers: readonly Kind[],
): Placed | undefined {
  let found = sites.withOpcode(opcodes, suits);
  for (const maker of makers) found ??= enable(maker) && sites.withOpcode(opcodes, suits);
  return found;
}

/** The kinds that give local variables to a shader in SSA form. */
export const VARIABLE_MAKERS: readonly Kind[] = ['replace_phi_with_variable', 'push_id_through_variable'];
