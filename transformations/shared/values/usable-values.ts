// Which ids a step may put to a new use as a value.
import { isAvailableBefore } from '../../../spirv/availability.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';

/** Whether `id` is a value that a new instruction before `anchor` may take. */
export function isValueBefore(module: Module, id: Id, anchor: Instruction): boolean {
  return module.typeOf(id) !== 0 && module.opcodeOf(id) !== Op.Function && isAvailableBefore(module, id, anchor);
}

export function isValueOfTypeBefore(module: Module, id: Id, type: Id, anchor: Instruction): boolean {
  return module.typeOf(id) === type && isValueBefore(module, id, anchor);
}

export function isConditionBefore(module: Module, id: Id, anchor: Instruction): boolean {
  return module.opcodeOf(module.typeOf(id)) === Op.TypeBool && isValueBefore(module, id, anchor);
}
