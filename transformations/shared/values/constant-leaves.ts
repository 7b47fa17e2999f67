// What a constant is made of, however deeply its composites nest.

import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';

export function isCompositeConstant(opcode: Op): boolean {
  return opcode === Op.ConstantComposite || opcode === Op.SpecConstantComposite;
}

/** Whether each scalar in a constant passes the test. Shared parts are visited once. */
export function everyLeaf(module: Module, id: Id, test: (leaf: Instruction) => boolean): boolean {
  const constant = module.definition(id);
  if (!constant || !isCompositeConstant(constant.opcode)) return constant !== undefined && test(constant);
  const reached = new Set([id]);
  for (const next of reached) {
    const part = module.definition(next) as Instruction;
    if (isCompositeConstant(part.opcode)) for (const inner of part.operands) reached.add(inner);
    else if (!test(part)) return false;
  }
  return true;
}
