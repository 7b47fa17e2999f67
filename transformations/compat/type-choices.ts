// Which types spirv-fuzz picks, and which it takes.

import { Op, type StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { containsType, holdsStorageOnlyType, isBlockType, isType } from '../../spirv/types.ts';
import { DATA_TYPES } from '../shared/types/type-rules.ts';

/** Among twin pointer types, spirv-fuzz's type manager answers with the last. */
export function findLastPointerType(
  module: Module,
  storageClass: StorageClass,
  pointee: Id,
  suits: (id: Id) => boolean = () => true,
): Id {
  let last = 0;
  module.findGlobal(Op.TypePointer, 0, [storageClass, pointee], (id) => {
    if (suits(id)) last = id;
    return false;
  });
  return last;
}

/** The types that spirv-fuzz passes around, less those that may only be loaded and stored. */
export function isPassableData(module: Module, type: Id): boolean {
  const isBarred = ({ opcode, id }: Instruction): boolean => !DATA_TYPES.includes(opcode) || isBlockType(module, id);
  return isType(module, type) && !containsType(module, type, isBarred) && !holdsStorageOnlyType(module, type);
}
