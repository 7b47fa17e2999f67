import { isAvailableBefore } from '../spirv/availability.ts';
import { hasDecoration } from '../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../spirv/enums.generated.ts';
import type { Id, Instruction } from '../spirv/instruction.ts';
import type { Module } from '../spirv/module.ts';

// Which ids a step may put to a new use as a value.

const ROUNDING_CLASSES: readonly (StorageClass | undefined)[] = [
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Uniform,
  StorageClass.Output,
];

/** In a shader, a conversion with a rounding mode may only be stored to a buffer or an output. */
export function isRoundedConversion(module: Module, id: Id): boolean {
  return module.opcodeOf(id) === Op.FConvert && module.isShader && hasDecoration(module, id, Decoration.FPRoundingMode);
}

export function mayHoldRounded(storageClass: StorageClass | undefined): boolean {
  return ROUNDING_CLASSES.includes(storageClass);
}

/** Whether `id` is a value that a new instruction before `anchor` may take. */
export function isValueBefore(module: Module, id: Id, anchor: Instruction): boolean {
  const isValue = module.typeOf(id) !== 0 && module.opcodeOf(id) !== Op.Function && !isRoundedConversion(module, id);
  return isValue && isAvailableBefore(module, id, anchor);
}

export function isValueOfTypeBefore(module: Module, id: Id, type: Id, anchor: Instruction): boolean {
  return module.typeOf(id) === type && isValueBefore(module, id, anchor);
}

export function isConditionBefore(module: Module, id: Id, anchor: Instruction): boolean {
  return module.opcodeOf(module.typeOf(id)) === Op.TypeBool && isValueBefore(module, id, anchor);
}
