import type { Instruction } from './instruction.ts';
import type { Module } from './module.ts';
import { isExtInst } from './opcodes.ts';

/** Whether the instructions of an extended set may be dropped with no change in meaning, going by its name. */
export function isNonSemanticSet(name: string): boolean {
  return name.startsWith('NonSemantic.');
}

export function isNonSemantic(module: Module, { opcode, operands }: Instruction): boolean {
  return isExtInst(opcode) && isNonSemanticSet(module.extendedSetName(operands[0]));
}
