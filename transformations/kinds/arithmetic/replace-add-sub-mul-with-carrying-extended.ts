import { value } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { componentOpcodeOf, isLocalData, isSigned } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { placedDefinition } from '../../engine/descriptors.ts';
import { hasOperationDecoration } from '../../shared/values/value-decorations.ts';

const OPCODES = [Op.IAdd, Op.ISub, Op.IMul];

/** Computes a sum, difference or product with its carry or high half, and extracts the low half, which is the old result. */
export const replaceAddSubMulWithCarryingExtended = defineTransformation({
  kind: 'replace_add_sub_mul_with_carrying_extended',
  summary: 'Takes an integer result from the low half of its carrying or extended form.',
  weight: 3,
  freshIds: ({ structFreshId }) => [structFreshId],

  check({ module }, { structFreshId, resultId, keepDecorations }) {
    if (!module.isFresh(structFreshId)) return refuse('id-in-use');
    const instruction = placedDefinition(module, resultId);
    const opcode = instruction && extendedFormOf(module, instruction);
    if (!instruction || opcode === undefined) return refuse('no-extended-form');
    const pairType = module.findGlobal(Op.TypeStruct, 0, [instruction.typeId, instruction.typeId]);
    if (pairType === 0) return refuse('type-not-declared');
    if (keepDecorations && hasOperationDecoration(module, resultId)) return refuse('decoration-needs-arithmetic');
    const losesDecorations = !keepDecorations && isDecorated(module, resultId);
    const hazard = losesDecorations ? 'loses-decorations' : !isLocalData(module, pairType) && 'not-plain-data';
    return accept({ instruction, opcode, pairType }, hazard);
  },

  apply({ edit }, { instruction, opcode, pairType }, { structFreshId, resultId, keepDecorations }) {
    const pair = edit.insertBefore(instruction, value(opcode, pairType, structFreshId, ...instruction.operands));
    if (keepDecorations) edit.remove(instruction);
    else edit.erase(instruction);
    edit.insertAfter(pair, value(Op.CompositeExtract, instruction.typeId, resultId, structFreshId, 0));
  },

  propose({ module, sites, supply, portable, fresh }) {
    const instruction = sites.withOpcode(
      OPCODES,
      (at) => extendedFormOf(module, at) !== undefined && !(portable && isDecorated(module, at.id)),
    );
    if (!instruction) return undefined;
    supply.structType([instruction.typeId, instruction.typeId]);
    return { structFreshId: fresh(), resultId: instruction.id, keepDecorations: isDecorated(module, instruction.id) };
  },
});

function extendedFormOf(module: Module, { opcode, typeId, operands }: Instruction): Op | undefined {
  if (!OPCODES.includes(opcode) || componentOpcodeOf(module, typeId) !== Op.TypeInt) return undefined;
  if (operands.some((id) => module.typeOf(id) !== typeId)) return undefined;
  if (opcode === Op.IMul) return isSigned(module, typeId) ? Op.SMulExtended : Op.UMulExtended;
  if (isSigned(module, typeId)) return undefined;
  return opcode === Op.IAdd ? Op.IAddCarry : Op.ISubBorrow;
}
