// What a pointer leads into, and what sort of memory that is.
import { hasDecoration } from '../../../spirv/decorations.ts';
import { rootOfPointer } from '../../../spirv/effects.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  elementTypeOf,
  holdsDecoration,
  isOwnClass,
  isPlainData,
  pointeeOf,
  storageClassOf,
} from '../../../spirv/types.ts';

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

/** Other memory has rules of its own that the validator does not know: a texel, for one, is reached by atomics alone. */
export function isOrdinaryClass(storageClass: StorageClass): boolean {
  return storageClass <= StorageClass.PushConstant || storageClass === StorageClass.StorageBuffer;
}

export function isStageClass(storageClass: StorageClass): boolean {
  return storageClass === StorageClass.Input || storageClass === StorageClass.Output;
}

/** Whether the variable, or a struct in its type, has the decoration. */
export function isMarked(module: Module, { root }: Pointer, decoration: Decoration): boolean {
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

/** Whether a variable is an array of descriptors or of vertices, of which only some need exist. */
export function holdsSlots(module: Module, root: Instruction): boolean {
  const pointee = pointeeOf(module, root.typeId);
  const opcode = module.opcodeOf(pointee);
  if (opcode !== Op.TypeArray && opcode !== Op.TypeRuntimeArray) return false;
  const storageClass = storageClassOf(module, root.typeId) as StorageClass;
  return (
    isStageClass(storageClass) || (!isOwnClass(storageClass) && !isPlainData(module, elementTypeOf(module, pointee, 0)))
  );
}

export function isMemoryObject({ opcode }: Instruction): boolean {
  return opcode === Op.Variable || opcode === Op.FunctionParameter;
}

export function isLocalVariable({ opcode, block }: Instruction): boolean {
  return opcode === Op.Variable && block !== undefined;
}
