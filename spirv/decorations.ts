import { type Decoration, Op } from './enums.generated.ts';
import type { Id } from './instruction.ts';
import type { Module } from './module.ts';
import { isDirectDecoration } from './opcodes.ts';

/** Stands in `AppliedDecoration.member` for the id itself. */
export const WHOLE = -1;

export interface AppliedDecoration {
  readonly decoration: Decoration;
  /** The struct member that it is on, or `WHOLE`. */
  readonly member: number;
  readonly literals: readonly number[];
}

const NONE: readonly AppliedDecoration[] = [];

/** Every decoration of an id and its members, those that come through groups too. */
export function decorationsOf(module: Module, id: Id, followGroups = true): readonly AppliedDecoration[] {
  const annotations = module.index.annotationsOf(id);
  if (annotations.length === 0) return NONE;
  const found: AppliedDecoration[] = [];
  for (const { opcode, operands } of annotations) {
    if (isDirectDecoration(opcode)) {
      if (operands[0] !== id) continue;
      const at = opcode === Op.Decorate || opcode === Op.DecorateId || opcode === Op.DecorateString ? 1 : 2;
      found.push({
        decoration: operands[at],
        member: at === 1 ? WHOLE : operands[1],
        literals: operands.slice(at + 1),
      });
    } else if (followGroups) {
      const stride = opcode === Op.GroupDecorate ? 1 : 2;
      for (let at = 1; at < operands.length; at += stride) {
        if (operands[at] !== id) continue;
        const member = stride === 1 ? WHOLE : operands[at + 1];
        for (const applied of decorationsOf(module, operands[0], false)) found.push({ ...applied, member });
      }
    }
  }
  return found;
}

export function isDecorated(module: Module, id: Id): boolean {
  return decorationsOf(module, id).length > 0;
}

/** Whether the id itself, or any of its members, has the decoration. */
export function hasDecoration(module: Module, id: Id, decoration: Decoration): boolean {
  const annotations = module.index.annotationsOf(id);
  for (let at = 0; at < annotations.length; at++) {
    const { opcode, operands } = annotations[at];
    if (opcode !== Op.Decorate && opcode !== Op.MemberDecorate) return isAmong(decoration, decorationsOf(module, id));
    if (operands[opcode === Op.Decorate ? 1 : 2] === decoration) return true;
  }
  return false;
}

function isAmong(decoration: Decoration, all: readonly AppliedDecoration[]): boolean {
  return all.some((applied) => applied.decoration === decoration);
}

/** The first literal of a decoration on the id, or on one member of it. */
export function decorationValue(
  module: Module,
  id: Id,
  decoration: Decoration,
  member: number = WHOLE,
): number | undefined {
  return decorationsOf(module, id).find((applied) => applied.decoration === decoration && applied.member === member)
    ?.literals[0];
}
