// What is done with a variable, for the kinds that reshape or move one.
import { isRealUse } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer } from '../../../spirv/opcodes.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';

export function localVariable(module: Module, id: Id): Placed | undefined {
  const declaration = placedDefinition(module, id);
  return declaration?.opcode === Op.Variable ? declaration : undefined;
}

/** The instructions that use a pointer, without names, decorations and entry points. */
export function codeUsing(module: Module, pointer: Id): Instruction[] {
  return module.usersOf(pointer).filter(isCode);
}

function isCode(user: Instruction): boolean {
  return isRealUse(user) && user.opcode !== Op.EntryPoint;
}

/** Whether the user reads or writes through the pointer, rather than storing the pointer itself. */
export function isAccess({ opcode, operands }: Instruction, pointer: Id): boolean {
  return opcode === Op.Load || opcode === Op.CopyMemory || (opcode === Op.Store && operands[1] !== pointer);
}

/** The chains and copies made from a pointer, at any depth. Undefined if any of them is put to another use than an access. */
export function derivedPointers(module: Module, root: Id): Instruction[] | undefined {
  const derived: Instruction[] = [];
  for (let at = -1; at < derived.length; at++) {
    const pointer = at < 0 ? root : derived[at].id;
    for (const user of module.usersOf(pointer)) {
      if (!isCode(user)) continue;
      if (user.block && derivesPointer(user.opcode)) derived.push(user);
      else if (!isAccess(user, pointer)) return undefined;
    }
  }
  return derived;
}
