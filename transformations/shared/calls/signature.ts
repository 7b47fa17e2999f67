// What the kinds that change a function's parameters or result share.

import { typeDeclaration } from '../../../spirv/build.ts';
import { hasDecoration } from '../../../spirv/decorations.ts';
import { type Editor, isRealUse } from '../../../spirv/editor.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isExtInst } from '../../../spirv/opcodes.ts';
import { findFunctionType } from '../../../spirv/types.ts';
import { hasOnlyValueDecorations } from '../values/value-decorations.ts';
import { isDebugDeclared } from './debug-instructions.ts';

export function returnsVoid({ module, returnType }: SpirvFunction): boolean {
  return module.opcodeOf(returnType) === Op.TypeVoid;
}

/** Whether nothing but calls depends on the signature: it is no entry point and no callback. */
export function isOnlyCalled({ module, id }: SpirvFunction): boolean {
  return module
    .usersOf(id)
    .every((user) => user.opcode === Op.FunctionCall || isExtInst(user.opcode) || !isRealUse(user));
}

export function linkageHazard({ module, id }: SpirvFunction): string | undefined {
  return hasDecoration(module, id, Decoration.LinkageAttributes) ? 'function-is-linked' : undefined;
}

/** Whether the function has a body and a signature that concerns this module's calls alone. */
export function hasPrivateSignature(fn: SpirvFunction): boolean {
  // Old-style debug information may name a parameter before the first block, where no other value is in reach.
  return (
    fn.blocks.length > 0 && !isExtInst((fn.header.last as Instruction).opcode) && isOnlyCalled(fn) && !linkageHazard(fn)
  );
}

/** A parameter with its function and its place in the list. */
export interface Parameter {
  readonly definition: Instruction;
  readonly fn: SpirvFunction;
  readonly index: number;
}

/** Undefined unless `id` is a parameter of a function with a body that is only called. */
export function changeableParameter(module: Module, id: Id): Parameter | undefined {
  const definition = module.definition(id);
  const fn = definition?.opcode === Op.FunctionParameter ? definition.fn : undefined;
  if (!definition || !fn || fn.blocks.length === 0 || !isOnlyCalled(fn)) return undefined;
  return { definition, fn, index: fn.parameters.indexOf(definition) };
}

/** Whether an ordinary instruction may take over the parameter's id, with its decorations and debug information. */
export function mayBecomeValue(module: Module, parameter: Id): boolean {
  return hasOnlyValueDecorations(module, parameter) && !isDebugDeclared(module, parameter);
}

export function appendParameter(edit: Editor, fn: SpirvFunction, parameter: Instruction): void {
  edit.insertAfter(fn.parameters.at(-1) ?? fn.definition, parameter);
}

/** An existing function type, or else a new one. */
export function functionTypeFor(edit: Editor, returnType: Id, parameterTypes: readonly Id[], newId: () => Id): Id {
  return (
    findFunctionType(edit.module, returnType, parameterTypes) ||
    edit.addGlobal(typeDeclaration(Op.TypeFunction, newId(), returnType, ...parameterTypes)).id
  );
}

/** Gives `fn` the type that its result and parameters now call for. An old type with no other user is reused or dropped. */
export function updateFunctionType(edit: Editor, fn: SpirvFunction, newId: () => Id): void {
  const { module } = edit;
  const old = module.definition(fn.functionType) as Instruction;
  const parameterTypes = fn.parameters.map(({ typeId }) => typeId);
  const existing = findFunctionType(module, fn.returnType, parameterTypes);
  if (existing === old.id) return;
  const isUnshared = module.usersOf(old.id).length === 1;
  if (isUnshared && !existing) {
    edit.setOperands(old, [fn.returnType, ...parameterTypes]);
    edit.move(module.globals, old);
    return;
  }
  edit.setOperand(fn.definition, 1, functionTypeFor(edit, fn.returnType, parameterTypes, newId));
  if (isUnshared) edit.remove(old);
}
