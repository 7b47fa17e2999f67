// When a step may mention, read or write through a pointer that the shader did not use at that place.

import { isAvailableBefore } from '../../spirv/availability.ts';
import type { Block } from '../../spirv/block.ts';
import { entryPointsReaching, functionsReaching, listInInterfaces } from '../../spirv/call-graph.ts';
import { hasDecoration, isDecorated } from '../../spirv/decorations.ts';
import { isVolatilePointer, rootOfPointer } from '../../spirv/effects.ts';
import { Decoration, ExecutionModel, FunctionControl, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import {
  containsType,
  elementTypeOf,
  holdsDecoration,
  isBlockType,
  isPlainData,
  isStorageOnlyScalar,
  pointeeOf,
} from '../../spirv/types.ts';
import type { Context } from '../context.ts';
import { mayShareOutputs } from '../operand-roles.ts';

export interface Pointer {
  readonly id: Id;
  readonly storageClass: StorageClass;
  readonly pointee: Id;
  /** What it is derived from by access chains and copies. */
  readonly root: Instruction;
}

/** Undefined for anything but a typed pointer, and for a null or undefined one. */
export function pointerOf(module: Module, id: Id): Pointer | undefined {
  const definition = module.definition(id);
  const type = definition && module.definition(definition.typeId);
  if (!definition || type?.opcode !== Op.TypePointer) return undefined;
  const { opcode } = definition;
  if (opcode === Op.ConstantNull || opcode === Op.Undef || opcode === Op.Function) return undefined;
  const root = rootOfPointer(module, id) ?? definition;
  return { id, storageClass: type.operands[0], pointee: type.operands[1], root };
}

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

/** Memory that no other invocation can see. */
export function isOwnClass(storageClass: number): boolean {
  return storageClass === StorageClass.Function || storageClass === StorageClass.Private;
}

/** Other memory has rules of its own that the validator does not know: a texel, for one, is reached by atomics alone. */
export function isOrdinaryClass(storageClass: StorageClass): boolean {
  return storageClass <= StorageClass.PushConstant || storageClass === StorageClass.StorageBuffer;
}

export function isStageClass(storageClass: StorageClass): boolean {
  return storageClass === StorageClass.Input || storageClass === StorageClass.Output;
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

export function runsIn(fn: SpirvFunction, model: ExecutionModel): boolean {
  return entryPointsReaching(fn).some(({ operands }) => operands[0] === model);
}

/** Whether the variable, or a struct in its type, has the decoration. */
function isMarked(module: Module, { root }: Pointer, decoration: Decoration): boolean {
  return (
    hasDecoration(module, root.id, decoration) || holdsDecoration(module, pointeeOf(module, root.typeId), decoration)
  );
}

/** Whether a Uniform pointer leads into a BufferBlock, or into we know not what. */
function mayBeBufferBlock(module: Module, pointer: Pointer): boolean {
  return pointer.root.opcode !== Op.Variable || isMarked(module, pointer, Decoration.BufferBlock);
}

/** Memory that nothing writes while the shader runs. */
export function isConstantMemory(module: Module, pointer: Pointer): boolean {
  switch (pointer.storageClass) {
    case StorageClass.Input:
    case StorageClass.PushConstant:
    case StorageClass.UniformConstant:
      return true;
    case StorageClass.Uniform:
      return !mayBeBufferBlock(module, pointer);
    default:
      return false;
  }
}

/** Whether `fn`, or a function that calls it, claims one of the `FunctionControl` bits. */
function isUnderPromise(fn: SpirvFunction, bits: number): boolean {
  for (const { definition } of functionsReaching(fn)) if (definition.operands[0] & bits) return true;
  return false;
}

/** Why `fn` may not start to write, or only to read, memory that outlives a call. */
export function promiseHazard(fn: SpirvFunction, writes: boolean): string | undefined {
  const bits = writes ? FunctionControl.Pure | FunctionControl.Const : FunctionControl.Const;
  return isUnderPromise(fn, bits) ? 'breaks-function-control' : undefined;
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

export function hasWorkgroups({ operands: [model] }: Instruction): boolean {
  return model === ExecutionModel.GLCompute || model === ExecutionModel.Kernel;
}

/** Why one more read or write in `block` may change what the shader does, whatever becomes of the value. */
export function accessHazard(context: Context, pointer: Pointer, block: Block, writes: boolean): string | undefined {
  const { module, facts } = context;
  const { root, storageClass } = pointer;
  if (!isOrdinaryClass(storageClass)) return 'special-memory';
  const isLocalVariable = root.opcode === Op.Variable && root.block !== undefined;
  return (
    (isLocalVariable ? undefined : (promiseHazard(block.fn, writes) ?? mentionHazard(module, pointer, block.fn))) ??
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

/** Whether a variable is an array of descriptors or of vertices, of which only some need exist. */
export function holdsSlots(module: Module, root: Instruction): boolean {
  const [storageClass, pointee] = module.definition(root.typeId)?.operands ?? [];
  const opcode = module.opcodeOf(pointee);
  if (opcode !== Op.TypeArray && opcode !== Op.TypeRuntimeArray) return false;
  return (
    isStageClass(storageClass) || (!isOwnClass(storageClass) && !isPlainData(module, elementTypeOf(module, pointee, 0)))
  );
}
