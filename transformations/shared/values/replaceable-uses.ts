// When one id may stand in for another: by spirv-fuzz's rules, which decide what applies, and by stricter ones.

import { hasDecoration, isDecorated } from '../../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain, isConstant, isFixedConstant } from '../../../spirv/opcodes.ts';
import {
  componentCountOf,
  componentOpcodeOf,
  elementTypeOf,
  hasPhysicalAddressing,
  isCompositeType,
  isPointerType,
  isScalarType,
  pointeeOf,
  storageClassOf,
  widthOf,
} from '../../../spirv/types.ts';
import type { Context } from '../../engine/context.ts';
import { accept, refuse, type Verdict } from '../../engine/contract.ts';
import type { Use } from '../../engine/descriptors.ts';
import { Role, roleOf } from './operand-roles.ts';

/** spirv-fuzz's rule for recording a synonym: a relevant value, undecorated unless that is allowed. */
export function canMakeSynonymOf({ module, facts }: Context, id: Id, allowDecorated = false): boolean {
  const definition = module.definition(id);
  if (!definition || definition.typeId === 0 || definition.opcode === Op.SampledImage) return false;
  const typeOpcode = module.opcodeOf(definition.typeId);
  if (typeOpcode === Op.TypeVoid || facts.isIrrelevant(id)) return false;
  if (typeOpcode === Op.TypePointer && (definition.opcode === Op.ConstantNull || definition.opcode === Op.Undef))
    return false;
  return allowDecorated || !isDecorated(module, id);
}

/** spirv-fuzz's rule for replacing a use. It lets too much through, so follow it with `checkReplacement`. */
export function canReplaceUse({ module, facts }: Context, { user, slot }: Use): boolean {
  const { opcode, operands } = user;
  if (slot > 0 && (isAccessChain(opcode) || opcode === Op.PtrAccessChain || opcode === Op.InBoundsPtrAccessChain)) {
    // An irrelevant index may have been clamped.
    if (facts.isIrrelevant(operands[slot])) return false;
    let type = pointeeOf(module, module.typeOf(operands[0]));
    for (let at = 1; at < slot; at++)
      type = elementTypeOf(module, type, module.definition(operands[at])?.operands[0] ?? 0);
    return type !== 0 && module.opcodeOf(type) !== Op.TypeStruct;
  }
  if (opcode === Op.FunctionCall) return slot === 0 || !isPointerType(module, module.typeOf(operands[slot]));
  if (opcode === Op.ImageTexelPointer) return slot !== 2;
  const isAtomic = opcode >= Op.AtomicLoad && opcode <= Op.AtomicXor && opcode !== Op.AtomicCompareExchangeWeak;
  return !(isAtomic && module.isShader && slot >= 1 && slot <= (opcode === Op.AtomicCompareExchange ? 3 : 2));
}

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

/** Whether the operand may be signed or unsigned, whatever the other types are. */
function ignoresSign({ user: { opcode }, slot }: Use): boolean {
  if (opcode >= Op.IEqual && opcode <= Op.SLessThanEqual) return true;
  if (opcode >= Op.ShiftRightLogical && opcode <= Op.Not) return true;
  if (opcode >= Op.AtomicLoad && opcode <= Op.AtomicXor) {
    const compares = opcode === Op.AtomicCompareExchange || opcode === Op.AtomicCompareExchangeWeak;
    return slot >= 1 && slot <= (compares ? 3 : 2);
  }
  switch (opcode) {
    case Op.SNegate:
    case Op.IAdd:
    case Op.ISub:
    case Op.IMul:
    case Op.SDiv:
    case Op.SRem:
    case Op.SMod:
      return true;
    case Op.AccessChain:
    case Op.AtomicFlagTestAndSet:
    case Op.AtomicFlagClear:
      return slot > 0;
    case Op.AtomicFAddEXT:
      return slot === 1 || slot === 2;
    default:
      return false;
  }
}

/** spirv-fuzz's rule for whether a value of `type` fits in place of a use. */
export function fitsUse(module: Module, use: Use, type: Id): boolean {
  const wanted = module.typeOf(use.user.operands[use.slot]);
  return wanted === type || (ignoresSign(use) && areEqualUpToSign(module, wanted, type));
}
