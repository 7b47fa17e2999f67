// The indexes of access chains.
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { elementTypeOf, findIntType, pointeeOf } from '../../../spirv/types.ts';
import { findScalarConstant } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { type Placed, placedDefinition } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';

/** The value of an integer OpConstant that fits a word. */
export function literalIndex(module: Module, id: Id): number | undefined {
  const index = module.definition(id);
  const isLiteral = index?.opcode === Op.Constant && module.opcodeOf(index.typeId) === Op.TypeInt && !index.operands[1];
  return isLiteral ? index.operands[0] : undefined;
}

/** A 32-bit constant of either sign for the index, or 0. */
export function findIndex(context: Context, index: number): Id {
  const { module } = context;
  return (
    findScalarConstant(context, findIntType(module, 32, true), [index]) ||
    findScalarConstant(context, findIntType(module, 32, false), [index])
  );
}

export function supplyIndex({ context, supply }: Proposer, index: number): Id {
  return findIndex(context, index) || supply.integer(index);
}

export function chainDefining(module: Module, id: Id): Placed | undefined {
  const chain = placedDefinition(module, id);
  return chain && isAccessChain(chain.opcode) ? chain : undefined;
}

/** The type that the first `length` indexes of a chain lead to. */
export function typeAlong(module: Module, { operands }: Instruction, length: number): Id {
  let type = pointeeOf(module, module.typeOf(operands[0]));
  for (let at = 1; at <= length; at++) type = elementTypeOf(module, type, literalIndex(module, operands[at]) ?? 0);
  return type;
}
