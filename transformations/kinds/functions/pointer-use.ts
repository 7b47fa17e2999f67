// What a function does with a pointer, in its own body and in its callees.

import { isRealUse } from '../../../spirv/editor.ts';
import { isDebugInstruction } from '../../../spirv/effects.ts';
import { MemoryAccess, Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer, isAccessChain } from '../../../spirv/opcodes.ts';

export interface PointerUse {
  reads: boolean;
  writes: boolean;
  /** Anything but plain loads and stores, indexing, copying and passing it on: atomics, comparisons, volatile accesses. */
  escapes: boolean;
  /** Whether it passes on a pointer into the object, rather than the pointer itself. */
  passesOnPart: boolean;
  /** The pointer, and all pointers that are derived from it or stand for it in callees. */
  readonly aliases: ReadonlySet<Id>;
}

const HARMLESS_ACCESS = MemoryAccess.Aligned | MemoryAccess.Nontemporal;

export function useOfPointer(module: Module, pointer: Id): PointerUse {
  const aliases = new Set([pointer]);
  const use = { reads: false, writes: false, escapes: false, passesOnPart: false, aliases };
  for (const alias of aliases) {
    for (const user of module.usersOf(alias)) {
      if (isRealUse(user) && user.block && !isDebugInstruction(module, user)) note(module, user, alias, use, aliases);
    }
  }
  return use;
}

function note(module: Module, user: Instruction, alias: Id, use: PointerUse, aliases: Set<Id>): void {
  const { opcode, operands } = user;
  if (derivesPointer(opcode)) aliases.add(user.id);
  else if (opcode === Op.Load) {
    use.reads = true;
    use.escapes ||= Boolean(operands[1] & ~HARMLESS_ACCESS);
  } else if (opcode === Op.Store) {
    use.writes = true;
    use.escapes ||= operands[1] === alias || Boolean(operands[2] & ~HARMLESS_ACCESS);
  } else if (opcode === Op.CopyMemory) {
    use.writes ||= operands[0] === alias;
    use.reads ||= operands[1] === alias;
    use.escapes ||= operands.length > 2;
  } else if (opcode === Op.FunctionCall) {
    const callee = module.function(operands[0]);
    use.escapes ||= !callee?.blocks.length;
    use.passesOnPart ||= module.opcodeOf(alias) !== Op.FunctionParameter;
    for (const [at, { id }] of callee?.parameters.entries() ?? []) if (operands[at + 1] === alias) aliases.add(id);
  } else use.escapes = true;
}

/** Whether every call that returns applies one of the opcodes to the parameter, or to a part of it if `orPart`. */
export function alwaysAccesses(parameter: Instruction, opcodes: readonly Op[], orPart = false): boolean {
  const fn = parameter.fn as SpirvFunction;
  const { module, entry } = fn;
  const pointers = [parameter.id];
  for (const pointer of pointers) {
    for (const { opcode, operands, block, id } of module.usersOf(pointer)) {
      if (!block || operands[0] !== pointer) continue;
      if (opcodes.includes(opcode) && (block === entry || fn.postDominators.dominates(block, entry))) return true;
      if (orPart && isAccessChain(opcode)) pointers.push(id);
    }
  }
  return false;
}
