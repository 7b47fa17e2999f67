// For the kinds that take a composite apart.

import { Op, type StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { elementCountOf, elementTypeOf, findPointerType, isPlainData } from '../../../spirv/types.ts';

const MAX_ELEMENTS = 16;

/** The type of each element of a plain composite; undefined unless there are few enough to spell out. */
export function elementTypesOf(module: Module, type: Id): Id[] | undefined {
  const count = module.opcodeOf(type) > Op.TypeFloat ? elementCountOf(module, type) : 0;
  if (count === 0 || count > MAX_ELEMENTS || !isPlainData(module, type)) return undefined;
  return times(count, (at) => elementTypeOf(module, type, at));
}

export function findPointerTypes(
  module: Module,
  storageClass: StorageClass,
  pointees: readonly Id[],
): Id[] | undefined {
  const types = pointees.map((pointee) => findPointerType(module, storageClass, pointee));
  return types.includes(0) ? undefined : types;
}

/** Whether the list starts with `count` fresh ids. */
export function hasFreshIds(module: Module, ids: readonly Id[], count: number): boolean {
  return ids.length >= count && module.areFresh(ids.slice(0, count));
}
