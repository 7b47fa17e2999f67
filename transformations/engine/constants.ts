// Constants as checks look them up: the first match whose irrelevance is the one asked for, or 0.
import { hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { elementCountOf, elementTypeOf, findBoolType, isCompositeType, widthOf } from '../../spirv/types.ts';
import type { Context } from './context.ts';

function findConstant(
  { module, facts }: Context,
  opcode: Op,
  type: Id,
  operands: readonly number[],
  irrelevant: boolean,
): Id {
  return module.findGlobal(opcode, type, operands, (id) => facts.isIrrelevant(id) === irrelevant);
}

export function findBoolConstant(context: Context, value: boolean, irrelevant = false): Id {
  return findConstant(
    context,
    value ? Op.ConstantTrue : Op.ConstantFalse,
    findBoolType(context.module),
    [],
    irrelevant,
  );
}

/** For a boolean type, the one word is 0 or 1. */
export function findScalarConstant(context: Context, type: Id, words: readonly number[], irrelevant = false): Id {
  if (context.module.opcodeOf(type) === Op.TypeBool) return findBoolConstant(context, words[0] !== 0, irrelevant);
  return findConstant(context, Op.Constant, type, words, irrelevant);
}

export function findCompositeConstant(context: Context, type: Id, constituents: readonly Id[], irrelevant = false): Id {
  return findConstant(context, Op.ConstantComposite, type, constituents, irrelevant);
}

/** No instruction has room for more constituents. */
export const MAX_CONSTITUENTS = 65_532;

/** An all-zero constant spelt out, not OpConstantNull. An irrelevant one may have relevant parts. */
export function findZeroConstant(context: Context, type: Id, irrelevant = false): Id {
  const { module } = context;
  if (!isCompositeType(module, type))
    return findScalarConstant(context, type, widthOf(module, type) > 32 ? [0, 0] : [0], irrelevant);
  const count = elementCountOf(module, type);
  if (count > MAX_CONSTITUENTS) return 0;
  const isStruct = module.opcodeOf(type) === Op.TypeStruct;
  const parts: Id[] = [];
  for (let at = 0; at < count; at++) {
    const partType = elementTypeOf(module, type, at);
    const part =
      at > 0 && !isStruct
        ? parts[0]
        : findZeroConstant(context, partType, irrelevant) || (irrelevant ? findZeroConstant(context, partType) : 0);
    if (part === 0) return 0;
    parts.push(part);
  }
  return findCompositeConstant(context, type, parts, irrelevant);
}

/** The constant decorated WorkgroupSize is not interchangeable with an equal one. */
export function isBuiltInConstant(module: Module, id: Id): boolean {
  return hasDecoration(module, id, Decoration.BuiltIn);
}
