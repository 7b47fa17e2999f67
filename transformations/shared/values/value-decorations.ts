// Which decorations belong to a value and which to its instruction, for the kinds that move an id or copy one.

import { decorationsOf, hasDecoration } from '../../../spirv/decorations.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Decoration, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';

/** True also of an undecorated id. Any other decoration says something that a rewrite could lose or break. */
export function hasOnlyRelaxedPrecision(module: Module, id: Id): boolean {
  return decorationsOf(module, id).every(({ decoration }) => decoration === Decoration.RelaxedPrecision);
}

/** Whether a decoration may stand on any value, whatever instruction defines it. */
function suitsAnyValue(decoration: Decoration): boolean {
  return decoration === Decoration.RelaxedPrecision || decoration === Decoration.NonUniform;
}

/** Whether any instruction may take over the id, with its decorations. */
export function hasOnlyValueDecorations(module: Module, id: Id): boolean {
  return decorationsOf(module, id).every(({ decoration }) => suitsAnyValue(decoration));
}

/** Whether the id has a decoration that only certain arithmetic may have. */
export function hasOperationDecoration(module: Module, id: Id): boolean {
  return decorationsOf(module, id).some(
    ({ decoration }) =>
      decoration === Decoration.FPRoundingMode ||
      decoration === Decoration.NoSignedWrap ||
      decoration === Decoration.NoUnsignedWrap,
  );
}

/** Keeps an OpPhi that stands in for `from` marked NonUniform, the one decoration that its users may need. */
export function passOnNonUniform(edit: Editor, from: Id, phi: Id): void {
  if (hasDecoration(edit.module, from, Decoration.NonUniform)) edit.decorate(phi, Decoration.NonUniform);
}

/** Gives `to` those decorations of `from` that describe the value rather than the instruction. */
export function copyValueDecorations(edit: Editor, from: Id, to: Id): void {
  for (const { decoration } of decorationsOf(edit.module, from))
    if (suitsAnyValue(decoration)) edit.decorate(to, decoration);
}

/** For an instruction that is renamed `to`, while `from` goes on to name a copy of its result. */
export function handOverDecorations(edit: Editor, from: Id, to: Id): void {
  edit.copyDecorations(from, to);
  if (hasOnlyValueDecorations(edit.module, from)) return;
  edit.removeNamesAndDecorations(from);
  copyValueDecorations(edit, to, from);
}

const TRAVELS_WITH_POINTER: readonly Decoration[] = [
  Decoration.Aliased,
  Decoration.AliasedPointer,
  Decoration.Coherent,
  Decoration.Restrict,
  Decoration.RestrictPointer,
  Decoration.Volatile,
];

/** For a new parameter that stands for `source` in another function. */
export function decorateParameter(edit: Editor, source: Instruction, parameter: Id): void {
  // A group may say Restrict of what is itself Aliased, but one id may not say both.
  const isOverruled = (decoration: Decoration): boolean =>
    decoration === Decoration.Restrict && hasDecoration(edit.module, source.id, Decoration.Aliased);
  if (source.opcode === Op.FunctionParameter || source.opcode === Op.Variable) {
    for (const { decoration, literals } of decorationsOf(edit.module, source.id))
      if (TRAVELS_WITH_POINTER.includes(decoration) && !isOverruled(decoration))
        edit.decorate(parameter, decoration, ...literals);
  }
  copyValueDecorations(edit, source.id, parameter);
}
