// Types that differ in layout alone, and values that pass between them.

import { value } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { times } from '../../../spirv/lists.ts';
import { elementCountOf, elementTypeOf, hasExplicitLayout, isLocalData } from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import type { FreshIds } from './fresh-ids.ts';

/** A type of the same shape that a Function variable may have; the type itself if it has no explicit layout. */
export function layoutFreeTwin(context: Context, ids: FreshIds, type: Id): Id {
  const { module, edit } = context;
  if (!hasExplicitLayout(module, type)) return type;
  const { opcode, operands } = module.definition(type) as Instruction;
  const parts = operands.map((part, at) =>
    opcode === Op.TypeArray && at > 0 ? part : layoutFreeTwin(context, ids, part),
  );
  return edit.requireGlobal(opcode, 0, parts, ids.spare, (id) => isLocalData(module, id));
}

/** Inserts before `anchor` what turns a value into one of a type with the same shape, and answers the result. */
export function convertLayout(context: Context, ids: FreshIds, source: Id, to: Id, anchor: Instruction): Id {
  const { module, edit } = context;
  const from = module.typeOf(source);
  const emit = (opcode: Op, type: Id, ...operands: number[]): Id =>
    edit.insertBefore(anchor, value(opcode, type, ids.spare(), ...operands)).id;
  if (from === to) return source;
  if (module.minorVersion >= 4) return emit(Op.CopyLogical, to, source);
  const parts = times(elementCountOf(module, to), (at) => {
    const part = emit(Op.CompositeExtract, elementTypeOf(module, from, at), source, at);
    return convertLayout(context, ids, part, elementTypeOf(module, to, at), anchor);
  });
  return emit(Op.CompositeConstruct, to, ...parts);
}
