// The debug instructions that tie code to its own function.
import type { Block } from '../../../spirv/block.ts';
import { isDebugInstruction } from '../../../spirv/effects.ts';
import { DebugOp } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';

/** DebugFunctionDefinition, which must stay in the entry block of its own function. */
export function isFunctionDefinition(module: Module, instruction: Instruction): boolean {
  return instruction.operands[1] === DebugOp.FunctionDefinition && isDebugInstruction(module, instruction);
}

export function holdsFunctionDefinition({ fn, body }: Block): boolean {
  for (let at = body.first; at; at = at.next) if (isFunctionDefinition(fn.module, at)) return true;
  return false;
}

/** DebugDeclare may name only a variable or a parameter. */
export function isDebugDeclared(module: Module, id: Id): boolean {
  return module.usersOf(id).some((user) => user.operands[1] === DebugOp.Declare && isDebugInstruction(module, user));
}
