// The values of constants, as flat lists of words. A specialisation constant has one only if nothing can override it.

import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped, times } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import {
  componentCountOf,
  componentOpcodeOf,
  elementCountOf,
  elementTypeOf,
  isSmallData,
  isWordType,
  widthOf,
} from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { foldWords, isExactHalf } from './constant-folding.ts';

export type Words = readonly number[];

/** Constants share their parts, so a short module can spell an enormous tree. */
const MAX_NODES = 256;

/** Stands for a word of an OpUndef. Operations may move such a word or drop it, but not compute with it. */
export const UNDEFINED_WORD = -1;
const MOVES: readonly Op[] = [Op.CompositeExtract, Op.CompositeInsert, Op.VectorShuffle];

/** Undefined for anything but a small constant whose every bit is known. */
export function constantWords(module: Module, id: Id): Words | undefined {
  const constant = module.definition(id);
  return constant?.opcode === Op.Constant ? constant.operands : constant && declaredWords(module, constant);
}

/** Like `constantWords`, for a valid declaration that need not be in the module yet. */
export function declaredWords(module: Module, declaration: Instruction): Words | undefined {
  let left = MAX_NODES;
  const evaluate = (constant: Instruction | undefined): Words | undefined => {
    if (!constant || left-- <= 0) return undefined;
    const { opcode, operands, typeId, id } = constant;
    if (opcode === Op.Constant) return operands;
    if (opcode === Op.ConstantTrue || opcode === Op.ConstantFalse) return [Number(opcode === Op.ConstantTrue)];
    if (constant.block || !isSmallData(module, typeId) || isDecorated(module, id)) return undefined;
    switch (opcode) {
      case Op.SpecConstant:
        return operands;
      case Op.SpecConstantTrue:
      case Op.SpecConstantFalse:
        return [Number(opcode === Op.SpecConstantTrue)];
      case Op.ConstantNull:
      case Op.Undef:
        return times(wordCountOf(module, typeId), () => (opcode === Op.Undef ? UNDEFINED_WORD : 0));
      case Op.ConstantComposite:
      case Op.SpecConstantComposite: {
        const parts = evaluateAll(operands);
        return parts && flatMapped(parts, (words) => words);
      }
      case Op.SpecConstantOp: {
        const inputs = evaluateAll(operands.slice(1, 1 + inputCountOf(operands)));
        const isComputable = MOVES.includes(operands[0]) || inputs?.every((input) => !input.includes(UNDEFINED_WORD));
        return inputs && isComputable ? operate(module, operands, inputs) : undefined;
      }
      default:
        return undefined;
    }
  };
  const evaluateAll = (ids: readonly Id[]): Words[] | undefined => {
    const values = ids.map((id) => evaluate(module.definition(id)));
    return values.includes(undefined) ? undefined : (values as Words[]);
  };
  const words = evaluate(declaration);
  return words?.includes(UNDEFINED_WORD) ? undefined : words;
}

/** For small data only. */
function wordCountOf(module: Module, type: Id): number {
  const count = elementCountOf(module, type);
  if (module.opcodeOf(type) <= Op.TypeFloat) return widthOf(module, type) > 32 ? 2 : 1;
  return offsetOf(module, type, count);
}

function offsetOf(module: Module, type: Id, index: number): number {
  let offset = 0;
  for (let at = 0; at < index; at++) offset += wordCountOf(module, elementTypeOf(module, type, at));
  return offset;
}

/** Where the words of the part at the end of a path start and end. */
export function spanOf(module: Module, composite: Id, path: readonly number[]): [start: number, end: number] {
  let start = 0;
  let type = composite;
  for (const index of path) {
    start += offsetOf(module, type, index);
    type = elementTypeOf(module, type, index);
  }
  return [start, start + wordCountOf(module, type)];
}

function inputCountOf(operands: readonly number[]): number {
  const opcode = operands[0];
  if (opcode === Op.CompositeExtract) return 1;
  return opcode === Op.CompositeInsert || opcode === Op.VectorShuffle ? 2 : operands.length - 1;
}

function operate(module: Module, [opcode, ...operands]: readonly number[], [a, b, c]: Words[]): Words | undefined {
  const type = module.typeOf(operands[0]);
  switch (opcode) {
    case Op.CompositeExtract:
      return a.slice(...spanOf(module, type, operands.slice(1)));
    case Op.CompositeInsert:
      return b.toSpliced(spanOf(module, module.typeOf(operands[1]), operands.slice(2))[0], a.length, ...a);
    case Op.VectorShuffle: {
      const size = a.length / componentCountOf(module, type);
      const [both, picks] = [a.concat(b), operands.slice(2)];
      return picks.includes(UNDEFINED_LANE)
        ? undefined
        : flatMapped(picks, (at) => both.slice(at * size, (at + 1) * size));
    }
    case Op.QuantizeToF16:
      return a.every(isExactHalf) ? a : undefined;
    case Op.Select:
      return b.map((word, at) => (a[Math.floor((at * a.length) / b.length)] ? word : c[at]));
    default: {
      const isWordSized = (id: Id): boolean =>
        widthOf(module, module.typeOf(id)) === 32 || componentOpcodeOf(module, module.typeOf(id)) === Op.TypeBool;
      const words = operands.every(isWordSized)
        ? a.map((word, at) => foldWords(opcode, word, b?.[at] ?? 0))
        : [undefined];
      return words.includes(undefined) ? undefined : (words as Words);
    }
  }
}

/** The value of a 32-bit integer constant that no later step may change. */
export function fixedWordOf({ module, facts }: Context, id: Id): number | undefined {
  const constant = module.definition(id);
  if (constant?.opcode !== Op.Constant || !isWordType(module, constant.typeId) || facts.isIrrelevant(id))
    return undefined;
  return constant.operands[0];
}
