// What the kinds that declare types and constants share.

import { typeDeclaration } from '../../../spirv/build.ts';
import { Capability, Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerWords } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import {
  elementCountOf,
  elementTypeOf,
  holdsStorageOnlyType,
  isBlockType,
  isCompositeType,
  isScalarType,
  isSigned,
  isType,
  widthOf,
} from '../../../spirv/types.ts';
import { MAX_CONSTITUENTS } from '../../engine/constants.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';

export const DATA_TYPES: readonly Op[] = [
  Op.TypeBool,
  Op.TypeInt,
  Op.TypeFloat,
  Op.TypeVector,
  Op.TypeMatrix,
  Op.TypeArray,
  Op.TypeStruct,
];

const INT_CAPABILITIES = new Map([
  [8, Capability.Int8],
  [16, Capability.Int16],
  [64, Capability.Int64],
]);
const FLOAT_CAPABILITIES = new Map([
  [16, Capability.Float16],
  [64, Capability.Float64],
]);

/** What arithmetic on integers or floats of the width needs. 32 bits need nothing. */
export function capabilityForWidth(opcode: Op, width: number): Capability | undefined {
  return (opcode === Op.TypeInt ? INT_CAPABILITIES : FLOAT_CAPABILITIES).get(width);
}

export function allowsWidth(module: Module, opcode: Op, width: number): boolean {
  const capability = capabilityForWidth(opcode, width);
  return capability === undefined ? width === 32 : module.declares(capability);
}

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
  return opcode === Op.TypeStruct && isBlockType(module, type) ? 'is-a-block' : undefined;
}

/** Why the ids cannot be the constituents of a constant of the type. */
export function constituentRefusal(
  module: Module,
  type: Id,
  constituents: readonly Id[],
  isAllowed: (opcode: Op) => boolean,
): string | undefined {
  if (!isCompositeType(module, type) || isBlockType(module, type)) return 'not-a-composite-type';
  const count = elementCountOf(module, type);
  const isUnsized = count === 0 && module.opcodeOf(type) !== Op.TypeStruct;
  if (isUnsized || constituents.length !== count || count > MAX_CONSTITUENTS) return 'wrong-constituent-count';
  for (const [at, id] of constituents.entries()) {
    const part = module.definition(id);
    if (!part || part.typeId !== elementTypeOf(module, type, at)) return 'wrong-constituent-type';
    if (part.block || !isAllowed(part.opcode)) return 'constituent-is-not-constant';
  }
  return holdsStorageOnlyType(module, type) ? 'storage-only-type' : undefined;
}

/** Why the words cannot be those of an integer or float constant of the type. */
export function numberRefusal(module: Module, type: Id, words: readonly number[]): string | undefined {
  const width = isScalarType(module, type) ? widthOf(module, type) : 0;
  if (width === 0) return 'not-a-numeric-type';
  if (words.length !== Math.ceil(width / 32)) return 'wrong-word-count';
  if (width >= 32) return undefined;
  if (holdsStorageOnlyType(module, type)) return 'storage-only-type';
  return integerWords(words[0], width, isSigned(module, type))[0] === words[0] ? undefined : 'stray-high-bits';
}
