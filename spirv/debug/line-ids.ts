// spirv-fuzz spends ids on marks in the middle of a sequence, and later ids follow from that. So its kinds do here too.

import { type Id, type Instruction, MAX_ID_BOUND } from '../instruction.ts';
import type { Module } from '../module.ts';
import type { PrimitiveEditor } from '../primitive-editor.ts';
import { MarkWriter } from './write-marks.ts';

/** Like `original.copy`, but each DebugLine and DebugNoLine of the copy takes an id from the bound. */
export function cloneWithLineIds(
  edit: PrimitiveEditor,
  original: Instruction,
  id?: Id,
  rename?: (id: Id) => Id,
): Instruction {
  const clone = original.copy(id, rename);
  if (clone.lines) renumberLines(edit, clone);
  return clone;
}

/** Gives an instruction's lines the ids that those of a clone would get. */
export function renumberLines(edit: PrimitiveEditor, instruction: Instruction): void {
  const { module } = edit;
  if (!module.debugInfo || !instruction.lines) return;
  const renumbered = instruction.lines.map((line) => {
    if (line.typeId === 0 || module.bound >= MAX_ID_BOUND) return line;
    edit.reserveId(module.bound);
    return line.copy(module.bound - 1);
  });
  giveLines(edit, instruction, renumbered);
}

/** Sets an instruction's lines, whose ids are then in use for as long as it is in the module. */
export function giveLines(edit: PrimitiveEditor, carrier: Instruction, lines: readonly Instruction[]): void {
  const { debugInfo, journal } = edit.module;
  edit.setLines(carrier, lines);
  if (!debugInfo) return;
  const { carriers } = debugInfo;
  for (const { id } of lines) {
    const old = carriers.get(id);
    carriers.set(id, carrier);
    journal.record(() => (old ? carriers.set(id, old) : carriers.delete(id)));
  }
}

export function clearScope({ module }: PrimitiveEditor, instruction: Instruction): void {
  const { scope } = instruction;
  if (!scope) return;
  instruction.scope = undefined;
  module.journal.record(() => {
    instruction.scope = scope;
  });
}

/** spirv-fuzz tries some steps on a copy, and writing the module out for that raises its bound. */
export function spendIdsOnTrialCopy(edit: PrimitiveEditor): void {
  if (edit.module.debugInfo) edit.reserveId(new MarkWriter(edit.module).writeAll().bound - 1);
}

/** The ids that DebugNoLines get in that copy. spirv-fuzz refuses a step that defines one of them. */
export function idsTakenInTrialCopy(module: Module): readonly Id[] {
  return module.debugInfo ? new MarkWriter(module).writeAll().noLineIds : [];
}
