// Which values may pass through an OpPhi, and what stands in for them on edges where they do not matter.

import { Capability, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer } from '../../../spirv/opcodes.ts';
import * as types from '../../../spirv/types.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';

export enum Passage {
  Free,
  /** Valid, but beyond what every implementation must handle: variable pointers, blocks and opaque types. */
  Doubtful,
  Barred,
}

export function isLogicalPointerType(module: Module, type: Id): boolean {
  const storageClass = types.storageClassOf(module, type);
  return (
    storageClass !== undefined &&
    storageClass !== StorageClass.PhysicalStorageBuffer &&
    types.hasLogicalPointers(module)
  );
}

export function passageOf(module: Module, value: Instruction): Passage {
  const { typeId } = value;
  if (types.isPlainData(module, typeId)) return Passage.Free;
  switch (module.opcodeOf(typeId)) {
    case Op.Nop:
    case Op.TypeVoid:
    case Op.TypeSampledImage:
    case Op.TypeUntypedPointerKHR:
      return Passage.Barred;
    case Op.TypeImage:
    case Op.TypeSampler:
      return module.isShader && !module.declares(Capability.BindlessTextureNV) ? Passage.Barred : Passage.Doubtful;
    case Op.TypePointer:
      if (isLogicalPointerType(module, typeId))
        return mayBecomeVariablePointer(module, value) ? Passage.Doubtful : Passage.Barred;
      // Even in a kernel, only atomics may take a pointer to a texel.
      return types.storageClassOf(module, typeId) === StorageClass.Image ? Passage.Doubtful : Passage.Free;
    default:
      return types.containsType(module, typeId, (part) => types.isStorageOnlyScalar(module, part))
        ? Passage.Barred
        : Passage.Doubtful;
  }
}

function mayBecomeVariablePointer(module: Module, { id, typeId }: Instruction): boolean {
  const storageClass = types.storageClassOf(module, typeId);
  const isAllowed = storageClass !== undefined && types.hasVariablePointers(module, storageClass);
  const pointee = types.pointeeOf(module, typeId);
  // OpArrayLength may not take a variable pointer, and none may lead to an array of blocks.
  const isBarredBlock = (part: Instruction): boolean =>
    types.isBlockType(module, part.id) && (part.id !== pointee || module.withOpcode(Op.ArrayLength).length > 0);
  return (
    isAllowed &&
    !types.containsType(module, pointee, (part) => part.opcode === Op.TypeMatrix || isBarredBlock(part)) &&
    !pointsIntoMatrix(module, id)
  );
}

function pointsIntoMatrix(module: Module, pointer: Id): boolean {
  let at = module.definition(pointer);
  for (; at && derivesPointer(at.opcode); at = module.definition(at.operands[0]))
    if (types.indexesIntoMatrix(module, at)) return true;
  return false;
}

/** Whether a new OpPhi may take the value, with no hazard. */
export function passesFreely(module: Module, value: Instruction): boolean {
  return passageOf(module, value) === Passage.Free;
}

/** The global that an OpPhi takes along edges where its value does not matter, or 0. */
export function findFiller(module: Module, type: Id, isUndef: boolean): Id {
  return module.findGlobal(isUndef ? Op.Undef : Op.ConstantNull, type, []);
}

export function supplyFillers({ supply }: Proposer, values: readonly Instruction[], isUndef: boolean): void {
  for (const { typeId } of values) {
    if (isUndef) supply.undef(typeId);
    else supply.null(typeId);
  }
}
