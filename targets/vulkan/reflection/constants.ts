// The values of constants in a module that is not specialised.
import { Program } from '../../../interpreter/machine/program.ts';
import { vertex } from '../../../interpreter/stages/vertex.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';

const programs = new WeakMap<Module, Program>();

/** An integer constant, or a component of a vector of them. Throws a `Halt` if the interpreter cannot work it out. */
export function defaultOf(module: Module, constant: Id, component = 0): number {
  const { opcode, operands = [] } = module.definition(constant) ?? {};
  if (opcode === Op.Constant || opcode === Op.SpecConstant) return operands[0];
  if (opcode === Op.ConstantComposite || opcode === Op.SpecConstantComposite)
    return defaultOf(module, operands[component]);
  // A program works out its constants whatever its stage is.
  const program =
    programs.get(module) ?? new Program({ kind: vertex, name: '', fn: module.functions[0], variables: [] });
  programs.set(module, program);
  return program.constantOf(constant, component);
}

export function arrayLengthOf(module: Module, arrayType: Id): number {
  return defaultOf(module, module.definition(arrayType)?.operands[1] ?? 0);
}
