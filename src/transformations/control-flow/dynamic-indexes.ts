import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';

/** Where spirv-fuzz has made a vector operation dynamic, it still takes the index for a literal and never renames it. */
export function isDynamicIndex(module: Module, id: Id): boolean {
  return module
    .usersOf(id)
    .some(
      ({ opcode, operands }) =>
        (opcode === Op.VectorExtractDynamic || opcode === Op.VectorInsertDynamic) && operands.at(-1) === id,
    );
}
