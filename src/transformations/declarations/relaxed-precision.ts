import { decorationsOf } from '../../spirv/decorations.ts';
import { Decoration } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';

/** True also of an undecorated id. Any other decoration says something that a rewrite could lose or break. */
export function hasOnlyRelaxedPrecision(module: Module, id: Id): boolean {
  return decorationsOf(module, id).every(({ decoration }) => decoration === Decoration.RelaxedPrecision);
}
