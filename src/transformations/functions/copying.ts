// What the kinds that copy or move code between functions share.
import { decorationsOf } from '../../spirv/decorations.ts';
import type { Editor } from '../../spirv/editor.ts';
import { isDebugInstruction } from '../../spirv/effects.ts';
import { DebugOp, Decoration, Op } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import type { Context } from '../context.ts';
import { suitsAnyValue } from './signature.ts';

/** DebugFunctionDefinition, which must stay in the entry block of its own function. */
export function isFunctionDefinition(module: Module, instruction: Instruction): boolean {
  return instruction.operands[1] === DebugOp.FunctionDefinition && isDebugInstruction(module, instruction);
}

/** The labels and results of the function's blocks, in layout order. */
export function idsDefinedIn({ blocks }: SpirvFunction): Id[] {
  const ids: Id[] = [];
  for (const { id, body } of blocks) {
    ids.push(id);
    for (let at = body.first; at; at = at.next) if (at.id !== 0) ids.push(at.id);
  }
  return ids;
}

/** Gives `to` those decorations of `from` that describe the value rather than the instruction. */
export function copyValueDecorations(edit: Editor, from: Id, to: Id): void {
  for (const { decoration } of decorationsOf(edit.module, from))
    if (suitsAnyValue(decoration)) edit.decorate(to, decoration);
}

/** For an instruction that is renamed `to`, while `from` goes on to name a copy of its result. */
export function handOverDecorations(edit: Editor, from: Id, to: Id): void {
  edit.copyDecorations(from, to);
  if (decorationsOf(edit.module, from).every(({ decoration }) => suitsAnyValue(decoration))) return;
  edit.removeNamesAndDecorations(from);
  copyValueDecorations(edit, to, from);
}

/** For a new parameter that stands for `source` in another function. */
export function decorateParameter(edit: Editor, source: Instruction, parameter: Id): void {
  if (source.opcode === Op.FunctionParameter || source.opcode === Op.Variable) {
    for (const { decoration, literals } of decorationsOf(edit.module, source.id))
      if (TRAVELS_WITH_POINTER.includes(decoration)) edit.decorate(parameter, decoration, ...literals);
  }
  copyValueDecorations(edit, source.id, parameter);
}

const TRAVELS_WITH_POINTER: readonly Decoration[] = [
  Decoration.Aliased,
  Decoration.AliasedPointer,
  Decoration.Coherent,
  Decoration.Restrict,
  Decoration.RestrictPointer,
  Decoration.Volatile,
];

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

/** Gives each user of an OpSampledImage that is now in another block a copy of its own. */
export function rebuildSampledImage({ module, edit }: Context, sampledImage: Instruction, newId: () => Id): void {
  for (const user of module.usersOf(sampledImage.id).slice()) {
    if (!user.block || user.block === sampledImage.block) continue;
    const { id } = edit.insertBefore(user, sampledImage.copy(newId()));
    edit.copyDecorations(sampledImage.id, id);
    edit.renameOperands(user, (used) => (used === sampledImage.id ? id : used));
  }
}
