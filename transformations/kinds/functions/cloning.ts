// Copies of a function's code: whole, or in another function.

import { isDebugInstruction } from '../../../spirv/effects.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Id } from '../../../spirv/instruction.ts';
import type { Context } from '../../engine/context.ts';
import { idsDefinedIn } from '../../shared/graph/block-copies.ts';
import type { FreshIds } from './fresh-ids.ts';

/** Every id that a copy of the function has to define anew. */
export function idsToClone(fn: SpirvFunction): Id[] {
  return [fn.id, ...fn.parameters.map(({ id }) => id), ...idsDefinedIn(fn.blocks)];
}

/** Appends a copy without the debug instructions, which describe the original. It must not be linked by name. */
export function appendClone(context: Context, fn: SpirvFunction, ids: FreshIds): SpirvFunction {
  const { module, edit, facts } = context;
  const copies = ids.renaming(idsToClone(fn));
  const rename = (id: Id): Id => copies.get(id) ?? id;
  const clone = edit.insertFunction(fn.definition.copy(rename(fn.id)));
  for (const parameter of fn.parameters) edit.insert(clone.header, parameter.copy(rename(parameter.id)));
  for (const { id, body } of fn.blocks) {
    const block = edit.appendBlock(clone, rename(id));
    for (let at = body.first; at; at = at.next)
      if (!isDebugInstruction(module, at)) edit.append(block, at.copy(rename(at.id), rename));
  }
  inheritFactsAndDecorations(context, copies);
  if (facts.livesafeFunctions.has(fn.id)) facts.livesafeFunctions.add(clone.id);
  return clone;
}

/** Passes on to the copies what is known of the originals on every run of them, with their decorations. */
export function inheritFactsAndDecorations({ edit, facts }: Context, renamed: ReadonlyMap<Id, Id>): void {
  for (const [from, to] of renamed) {
    if (!edit.module.definition(to)) continue;
    edit.copyDecorations(from, to);
    if (facts.deadBlocks.has(from)) facts.deadBlocks.add(to);
    if (facts.irrelevantIds.has(from)) facts.markIrrelevant(to);
    if (facts.irrelevantPointees.has(from)) facts.markPointeeIrrelevant(to);
  }
}
