// When a step may mention, read or write through a pointer that the shader did not use at that place.

import { isAvailableBefore } from '../../../spirv/availability.ts';
import type { Block } from '../../../spirv/block.ts';
import { entryPointsReaching, listInInterfaces } from '../../../spirv/call-graph.ts';
import { hasDecoration, isDecorated } from '../../../spirv/decorations.ts';
import { isVolatilePointer } from '../../../spirv/effects.ts';
import { Decoration, ExecutionModel, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { containsType, isBlockType, isOwnClass, isPlainData, isStorageOnlyScalar } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { promiseHazard } from '../calls/function-control.ts';
import { hasWorkgroups, runsIn } from '../calls/stages.ts';
import { mayShareOutputs } from '../values/operand-roles.ts';
import {
  holdsSlots,
  isConstantMemory,
  isLocalVariable,
  isMarked,
  isOrdinaryClass,
  isStageClass,
  type Pointer,
  pointerOf,
} from './pointers.ts';

/** The pointer, if a new instruction before `anchor` may mention it. */
export function pointerBefore(module: Module, id: Id, anchor: Instruction): Pointer | undefined {
  const pointer = pointerOf(module, id);
  if (!pointer || !isAvailableBefore(module, id, anchor)) return undefined;
  const isStageVariable =
    pointer.root.id === id && isGlobalVariable(pointer.root) && isStageClass(pointer.storageClass);
  if (isStageVariable && !entryPointsReaching(anchor.fn as SpirvFunction).every((entry) => entry.uses(id)))
    return undefined;
  return pointer;
}

/** From SPIR-V 1.4 on, lists a global variable that `fn` now mentions in the entry points that reach it. */
export function noteMention({ module, edit }: Context, id: Id, fn: SpirvFunction): void {
  if (module.minorVersion >= 4 && isGlobalVariable(module.definition(id) as Instruction))
    listInInterfaces(edit, id, entryPointsReaching(fn));
}

function isGlobalVariable({ opcode, block }: Instruction): boolean {
  return opcode === Op.Variable && !block;
}

/** Why an OpLoad with no memory operands would be invalid. */
export function readRefusal(module: Module, pointer: Pointer, fn: SpirvFunction): string | undefined {
  const { storageClass, pointee } = pointer;
  if (storageClass === StorageClass.PhysicalStorageBuffer) return 'needs-alignment';
  if (storageClass === StorageClass.Output && runsIn(fn, ExecutionModel.MeshEXT)) return 'mesh-output';
  return isLoadable(module, pointee) ? undefined : 'not-loadable';
}

export function isLoadable(module: Module, type: Id): boolean {
  const opcode = module.opcodeOf(type);
  if (opcode < Op.TypeArray || opcode > Op.TypeStruct) return opcode !== Op.TypeVoid;
  const isUnloadable = (part: Instruction): boolean =>
    part.opcode === Op.TypeRuntimeArray || (module.isShader && isStorageOnlyScalar(module, part));
  return !containsType(module, type, isUnloadable);
}

/** A pipeline binds, and a stage's rules cover, only the variables that its entry point mentions, even in dead code. */
export function mentionHazard(
  module: Module,
  { id, root, storageClass }: Pointer,
  fn: SpirvFunction,
): string | undefined {
  if (root.id !== id || storageClass === StorageClass.Private || !isGlobalVariable(root)) return undefined;
  const users = module.usersOf(id);
  if (users.some((user) => user.fn === fn)) return undefined;
  const reaching = entryPointsReaching(fn);
  const entryPoints = reaching.length > 0 ? reaching : module.entryPoints.toArray();
  if (storageClass === StorageClass.Workgroup && entryPoints.every(hasWorkgroups)) return undefined;
  const user = users.find(({ block }) => block)?.fn;
  const served = user ? entryPointsReaching(user) : [];
  return entryPoints.every((entry) => served.includes(entry)) ? undefined : 'variable-is-new-to-entry-point';
}

/** Why one more read or write in `block` may change what the shader does, whatever becomes of the value. */
export function accessHazard(context: Context, pointer: Pointer, block: Block, writes: boolean): string | undefined {
  const { module, facts } = context;
  const { root, storageClass } = pointer;
  if (!isOrdinaryClass(storageClass)) return 'special-memory';
  return (
    (isLocalVariable(root)
      ? undefined
      : (promiseHazard(block.fn, writes) ?? mentionHazard(module, pointer, block.fn))) ??
    (isTransferable(module, pointer.pointee, writes) ? undefined : 'not-plain-data') ??
    (writes ? writeHazard(context, pointer) : undefined) ??
    (!writes && !isOwnClass(storageClass) && isMarked(module, pointer, Decoration.NonReadable)
      ? 'memory-is-not-readable'
      : undefined) ??
    (facts.isDead(block) ? undefined : liveAccessHazard(context, pointer))
  );
}

function isTransferable(module: Module, type: Id, writes: boolean): boolean {
  const opcode = module.opcodeOf(type);
  if (opcode <= Op.TypeMatrix) return true;
  if (opcode <= Op.TypeSampledImage) return !writes;
  return (
    isPlainData(module, type) ||
    (!writes && blockMembersOf(module, type)?.every((member) => isPlainData(module, member)) === true)
  );
}

/** The member types of a Block that holds no built-ins. */
export function blockMembersOf(module: Module, type: Id): readonly Id[] | undefined {
  const isDataBlock =
    module.opcodeOf(type) === Op.TypeStruct &&
    isBlockType(module, type) &&
    !hasDecoration(module, type, Decoration.BuiltIn);
  return isDataBlock ? module.definition(type)?.operands : undefined;
}

function writeHazard({ module, validation }: Context, pointer: Pointer): string | undefined {
  const { root, storageClass } = pointer;
  if (root.opcode !== Op.Variable) {
    // Before legalisation, a Function parameter may stand for any memory.
    const isTrusted = isOwnClass(storageClass) && !validation.beforeHlslLegalization && !isDecorated(module, root.id);
    return isTrusted ? undefined : 'memory-may-be-read-only';
  }
  if (isConstantMemory(module, pointer) || isMarked(module, pointer, Decoration.NonWritable))
    return 'memory-may-be-read-only';
  // The mere presence of a write to the depth or the sample mask changes what a pipeline does.
  return storageClass === StorageClass.Output && isMarked(module, pointer, Decoration.BuiltIn)
    ? 'writes-built-in'
    : undefined;
}

function liveAccessHazard({ module, validation }: Context, pointer: Pointer): string | undefined {
  const { root, storageClass } = pointer;
  if (root.opcode !== Op.Variable) {
    if (root.opcode !== Op.FunctionParameter || !module.isShader) return 'pointer-may-be-null';
    if (validation.beforeHlslLegalization) return 'may-race';
  }
  if (isVolatilePointer(module, pointer.id)) return 'volatile-memory';
  if (isOwnClass(storageClass)) return undefined;
  const isOwnOutput = storageClass === StorageClass.Output && !mayShareOutputs(module);
  if (!isOwnOutput && !isConstantMemory(module, pointer)) return 'may-race';
  return holdsSlots(module, root) ? 'element-may-be-absent' : undefined;
}
