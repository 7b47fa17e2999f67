import { checkSpecConstantOp } from '../../../spirv/checker/check.ts';
import { idsTakenInTrialCopy, spendIdsOnTrialCopy } from '../../../spirv/debug/line-ids.ts';
import { Capability, Op } from '../../../spirv/enums.generated.ts';
import { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { holdsStorageOnlyType } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { appendGlobal } from '../../shared/types/type-rules.ts';
import { FOLDABLE } from '../../shared/values/constant-folding.ts';
import { declaredWords } from '../../shared/values/constant-values.ts';
import { idOperand, wordsOfOperands } from '../../shared/values/message-operands.ts';

const ALWAYS_ALLOWED: readonly Op[] = [
  ...FOLDABLE,
  Op.SConvert,
  Op.FConvert,
  Op.VectorShuffle,
  Op.CompositeExtract,
  Op.CompositeInsert,
  Op.Select,
  Op.CooperativeMatrixLengthKHR,
  Op.CooperativeMatrixLengthNV,
];
const IN_KERNELS: readonly Op[] = [
  Op.ConvertFToS,
  Op.ConvertSToF,
  Op.ConvertFToU,
  Op.ConvertUToF,
  Op.UConvert,
  Op.ConvertPtrToU,
  Op.ConvertUToPtr,
  Op.GenericCastToPtr,
  Op.PtrCastToGeneric,
  Op.Bitcast,
  Op.FNegate,
  Op.FAdd,
  Op.FSub,
  Op.FMul,
  Op.FDiv,
  Op.FRem,
  Op.FMod,
  Op.AccessChain,
  Op.InBoundsAccessChain,
  Op.PtrAccessChain,
  Op.InBoundsPtrAccessChain,
];
const DIVISIONS: readonly Op[] = [Op.UDiv, Op.SDiv, Op.UMod, Op.SRem, Op.SMod];
const MAX_OPERAND_WORDS = 65_532;

/** Declares the result of an operation on constants. An unused declaration changes nothing. */
export const addSpecConstantOp = defineTransformation({
  kind: 'add_spec_constant_op',
  summary: 'Declares an OpSpecConstantOp.',
  weight: 1,
  freshIds: freshIdOf,

  check({ module, validation }, { freshId, typeId, opcode, operand }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    if (idsTakenInTrialCopy(module).includes(freshId)) return refuse('id-goes-to-a-debug-mark');
    if (!isAllowed(module, opcode)) return refuse('operation-not-allowed');
    const words = [opcode, ...wordsOfOperands(operand)];
    const declaration = new Instruction(Op.SpecConstantOp, typeId, freshId, words);
    if (words.length > MAX_OPERAND_WORDS || checkSpecConstantOp(module, declaration, validation))
      return refuse('result-is-invalid');
    if (holdsStorageOnlyType(module, typeId)) return refuse('storage-only-type');
    return accept(
      declaration,
      DIVISIONS.includes(opcode) && !declaredWords(module, declaration) && 'may-divide-by-zero',
    );
  },

  apply(context, declaration) {
    spendIdsOnTrialCopy(context.edit);
    appendGlobal(context, declaration);
  },

  propose({ module, supply, choose, fresh }) {
    const typeId = supply.intType();
    const isInteger = (constant: Instruction): boolean => constant.typeId === typeId;
    const input = (): number =>
      choose.find(module.withOpcode(choose.oneOf([Op.SpecConstant, Op.SpecConstantOp])), isInteger)?.id ??
      supply.integer(choose.below(4));
    const opcode = choose.oneOf([Op.IAdd, Op.ISub, Op.IMul, Op.BitwiseAnd, Op.BitwiseOr, Op.BitwiseXor]);
    return { typeId, opcode, operand: [input(), input()].map(idOperand), freshId: fresh() };
  },
});

function isAllowed(module: Module, opcode: Op): boolean {
  if (ALWAYS_ALLOWED.includes(opcode)) return true;
  if (opcode === Op.QuantizeToF16) return module.isShader;
  if (opcode === Op.UConvert && (module.minorVersion >= 4 || module.hasExtension('SPV_AMD_gpu_shader_int16')))
    return true;
  return IN_KERNELS.includes(opcode) && module.declares(Capability.Kernel);
}
