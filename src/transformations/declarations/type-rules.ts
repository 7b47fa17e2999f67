// What the kinds that declare types and constants share.
import { typeDeclaration } from '../../spirv/build.ts';
import { hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { containsType, isBlockType, isPlainData, isStorageOnlyScalar, isType } from '../../spirv/types.ts';
import type { Context } from '../context.ts';
import { accept, refuse, type Verdict } from '../contract.ts';

export const DATA_TYPES: readonly Op[] = [
  Op.TypeBool,
  Op.TypeInt,
  Op.TypeFloat,
  Op.TypeVector,
  Op.TypeMatrix,
  Op.TypeArray,
  Op.TypeStruct,
];

/** The specification's limits on a struct's members and on a function's parameters. */
export const MAX_MEMBERS = 16_383;
export const MAX_PARAMETERS = 255;

export const freshIdOf = ({ freshId }: { readonly freshId: Id }): Id[] => [freshId];

export function appendGlobal({ edit }: Context, declaration: Instruction): void {
  edit.addGlobal(declaration);
}

/** Appends a constant, and notes whether its value matters. */
export function appendConstant(
  { edit, facts }: Context,
  constant: Instruction,
  message: { readonly isIrrelevant: boolean },
): void {
  edit.addGlobal(constant);
  if (message.isIrrelevant) facts.markIrrelevant(constant.id);
}

/** Accepts a type of the sort that a module may declare only once. */
export function checkUniqueType(module: Module, opcode: Op, id: Id, operands: readonly number[]): Verdict<Instruction> {
  if (!module.isFresh(id)) return refuse('id-in-use');
  if (module.findGlobal(opcode, 0, operands)) return refuse('already-declared');
  return accept(typeDeclaration(opcode, id, ...operands));
}

/** Why a type cannot be an array's element or a struct's member. */
export function partRefusal(module: Module, type: Id): string | undefined {
  const opcode = module.opcodeOf(type);
  if (!isType(module, type) || opcode === Op.TypeFunction || opcode === Op.TypeVoid) return 'not-a-data-type';
  if (isPlainData(module, type)) return undefined;
  if (containsType(module, type, ({ id }) => isBlockType(module, id))) return 'holds-a-block';
  return hasDecoration(module, type, Decoration.BuiltIn) ? 'holds-built-ins' : undefined;
}

export function holdsStorageOnlyType(module: Module, type: Id): boolean {
  return containsType(module, type, (part) => isStorageOnlyScalar(module, part));
}

/** Plain data with at most about `limit` scalars and vectors. Types built from larger ones would grow exponentially. */
export function isSmallData(module: Module, type: Id, limit = 32): boolean {
  let left = limit;
  const count = (id: Id, times: number): boolean => {
    const { opcode, operands } = module.definition(id) as Instruction;
    if (opcode === Op.TypeStruct) return --left >= 0 && operands.every((member) => count(member, times));
    if (opcode === Op.TypeArray)
      return count(operands[0], times * (module.definition(operands[1]) as Instruction).operands[0]);
    left -= times * (opcode === Op.TypeMatrix ? 4 : 1);
    return left >= 0;
  };
  return isPlainData(module, type) && count(type, 1);
}
