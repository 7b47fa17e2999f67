// spirv-fuzz's rules for when one id may stand in for another. They decide what applies, not what is sound.

import { isDecorated } from '../../spirv/decorations.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isAccessChain } from '../../spirv/opcodes.ts';
import { elementTypeOf, isPointerType, pointeeOf } from '../../spirv/types.ts';
import type { Context } from '../engine/context.ts';
import type { Use } from '../engine/descriptors.ts';
import { areEqualUpToSign } from '../shared/values/replaceable-uses.ts';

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
