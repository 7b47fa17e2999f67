// What the kinds that declare a variable share.

import { statement, value, variable } from '../../../spirv/build.ts';
import { listInInterfaces } from '../../../spirv/call-graph.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import { findPointerType, isLocalData, isOwnClass, isSmallData } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { promiseHazard } from '../calls/function-control.ts';
import { DATA_TYPES } from '../types/type-rules.ts';

export function isConstantOfType(module: Module, id: Id, type: Id): boolean {
  const constant = module.definition(id);
  return constant !== undefined && isConstant(constant.opcode) && constant.typeId === type;
}

/** Puts a Function variable first in `fn`, and any other last among the globals and in every interface that wants it. */
export function declareVariable({ module, edit }: Context, declaration: Instruction, fn?: SpirvFunction): void {
  if (fn && declaration.operands[0] === StorageClass.Function) edit.prepend(fn.entry, declaration);
  else {
    edit.addGlobal(declaration);
    if (module.minorVersion >= 4) listInInterfaces(edit, declaration.id, module.entryPoints.toArray());
  }
}

export function contentHazard(module: Module, type: Id): string | undefined {
  return isLocalData(module, type) ? undefined : 'type-does-not-suit-a-variable';
}

/** A new Function or Private variable that `fn` is going to write. */
interface Temporary {
  readonly id: Id;
  readonly type: Id;
  readonly storageClass: number;
  readonly initialiser: Id;
}

/** Its plan is the OpVariable, for `declareVariable`. */
export function checkTemporary(
  context: Context,
  fn: SpirvFunction,
  { id, type, storageClass, initialiser }: Temporary,
): Verdict<Instruction> {
  const { module } = context;
  if (!isOwnClass(storageClass)) return refuse('storage-class-not-allowed');
  const pointerType = findPointerType(module, storageClass, type);
  if (!pointerType) return refuse('no-pointer-type');
  if (!isConstantOfType(module, initialiser, type)) return refuse('wrong-initialiser');
  return accept(
    variable(pointerType, id, storageClass, initialiser),
    contentHazard(module, type) ?? (storageClass === StorageClass.Private && privateHazard(context, fn)),
  );
}

/** Whether a proposer should put the type in a variable of its own. */
export function suitsVariable(module: Module, type: Id, maxParts = 64): boolean {
  return module.opcodeOf(type) <= Op.TypeMatrix
    ? isLocalData(module, type)
    : isSmallData(module, type, maxParts) && isLocalData(module, type);
}

export function drawVariableType({ module, sites, supply }: Proposer, maxParts?: number): Id {
  return sites.type(DATA_TYPES, (type) => suitsVariable(module, type, maxParts)) || supply.intType();
}

/** Takes the steps that a temporary of the type needs. */
export function supplyTemporary(
  { context, module, supply, choose, fresh }: Proposer,
  type: Id,
  fn: SpirvFunction,
): Temporary {
  const storageClass =
    module.isShader && choose.chance(0.3) && !privateHazard(context, fn) ? StorageClass.Private : StorageClass.Function;
  supply.pointerType(storageClass, type);
  const initialiser = (choose.chance(0.8) && supply.zero(type)) || supply.null(type);
  return { id: fresh(), type, storageClass, initialiser };
}

/** Declares the variable and, before `anchor`, stores a value in it and loads that back as `result`. */
export function passThrough(
  context: Context,
  declaration: Instruction,
  stored: Id,
  result: Id,
  anchor: Instruction,
): void {
  const { module, edit } = context;
  declareVariable(context, declaration, anchor.fn);
  const load = edit.insertBefore(anchor, value(Op.Load, module.typeOf(stored), result, declaration.id));
  edit.insertBefore(load, statement(Op.Store, declaration.id, stored));
}

/** Why `fn` should not keep a value of its own in a Private variable. */
export function privateHazard({ facts }: Context, fn: SpirvFunction): string | undefined {
  // A call may come to stand in the middle of an inlined copy, and the two would share the variable.
  return facts.livesafeFunctions.has(fn.id) ? 'function-may-be-reentered' : promiseHazard(fn, true);
}
