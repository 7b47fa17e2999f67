// When one id may stand in for another and leave the module valid, with the same meaning.

import { hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain, isConstant, isFixedConstant } from '../../../spirv/opcodes.ts';
import {
  componentCountOf,
  componentOpcodeOf,
  hasPhysicalAddressing,
  isCompositeType,
  isPointerType,
  isScalarType,
  storageClassOf,
  widthOf,
} from '../../../spirv/types.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import type { Use } from '../../engine/descriptors.ts';
import { Role, roleOf } from './operand-roles.ts';

/**
 * Whether an equal value of the same type may take this use's place: refused where the module would be invalid,
 * a hazard unless the operand is known to be good. Without `replacement`, the value is computed at run time.
 * Availability is the caller's business.
 */
export function checkReplacement(module: Module, { user, slot }: Use, replacement: Id = 0): Verdict<undefined> {
  const role = roleOf(module, user, slot);
  const replaced = user.operands[slot];
  const opcode = module.opcodeOf(replacement);
  if (role === Role.Fixed || opcode === Op.Function) return refuse('operand-cannot-change');
  if (opcode === Op.SampledImage && module.definition(replacement)?.block !== user.block)
    return refuse('parts-sampled-image-from-use');
  if (wouldBeNegativeIndex(module, user, replacement)) return refuse('negative-constant-index');
  if (role === Role.Constant) {
    const isInitialiser = user.opcode === Op.Variable;
    if (!(isInitialiser ? isConstant(opcode) : isFixedConstant(opcode))) return refuse('operand-must-be-constant');
    return accept(undefined, !isInitialiser && 'operand-not-known-to-be-replaceable');
  }
  if (role === Role.Doubtful) return accept(undefined, 'operand-not-known-to-be-replaceable');
  const type = module.typeOf(replaced);
  if (!isScalarType(module, type) && !isCompositeType(module, type) && !isPointerType(module, type))
    return accept(undefined, 'opaque-operand');
  return accept(undefined, isNonUniform(module, replaced) && 'loses-non-uniform');
}

/** spirv-val rejects a negative constant as an index into logical memory, even in code that never runs. */
export function wouldBeNegativeIndex(module: Module, user: Instruction, replacement: Id): boolean {
  return (
    isAccessChain(user.opcode) &&
    (integerValueOf(module, replacement) ?? 0n) < 0n &&
    !hasPhysicalAddressing(module) &&
    storageClassOf(module, user.typeId) !== StorageClass.PhysicalStorageBuffer
  );
}

/** Whether `replacement` would be such an index if it took over every use of `id`. */
export function wouldGiveNegativeIndex(module: Module, id: Id, replacement: Id): boolean {
  return module.usersOf(id).some((user) => wouldBeNegativeIndex(module, user, replacement));
}

function isNonUniform(module: Module, id: Id): boolean {
  return module.opcodeOf(id) !== Op.Constant && hasDecoration(module, id, Decoration.NonUniform);
}

/** Whether any equal value that is computed at run time may take this use's place, with no hazard. */
export function isFreeUse(module: Module, use: Use): boolean {
  const { refusal, hazard } = checkReplacement(module, use);
  return refusal === undefined && hazard === undefined;
}

/** The same type, or integer scalars or vectors that differ only in sign. */
export function areEqualUpToSign(module: Module, a: Id, b: Id): boolean {
  return (
    a === b ||
    (componentOpcodeOf(module, a) === Op.TypeInt &&
      componentOpcodeOf(module, b) === Op.TypeInt &&
      widthOf(module, a) === widthOf(module, b) &&
      componentCountOf(module, a) === componentCountOf(module, b))
  );
}
