import { Capability, Op } from '../enums.generated.ts';
import type { ValidationOptions } from '../environment.ts';
import { opcodeName } from '../grammar.ts';
import type { Instruction } from '../instruction.ts';
import type { Module } from '../module.ts';
import { ARITHMETIC_RULES } from './arithmetic-rules.ts';
import { COMPOSITE_RULES } from './composite-rules.ts';
import { CONTROL_RULES } from './control-rules.ts';
import { DECLARATION_RULES } from './declaration-rules.ts';
import { GLSL_RULES } from './glsl-rules.ts';
import { MEMORY_RULES } from './memory-rules.ts';
import { type CheckedInstruction, type Complaint, isExtensionType, type Rule, type RuleTable } from './rule.ts';

function byOpcode(...tables: readonly RuleTable[]): ReadonlyMap<number, Rule> {
  return new Map(tables.flat().flatMap(([opcodes, rule]) => opcodes.map((opcode) => [opcode, rule] as const)));
}

const coreRules = byOpcode(ARITHMETIC_RULES, COMPOSITE_RULES, CONTROL_RULES, DECLARATION_RULES, MEMORY_RULES, [
  [[Op.SpecConstantOp], checkSpecialisedOperation],
  [[Op.ExtInst], checkExtendedOperation],
]);
const glslRules = byOpcode(GLSL_RULES);

/** Whether the types of an instruction's result and operands suit its opcode. */
export function checkTypes(module: Module, instruction: Instruction, validation: ValidationOptions): Complaint {
  const { opcode, typeId, operands, idSlots, fn } = instruction;
  const rule = coreRules.get(opcode);
  if (!rule || isExtensionType(module, typeId)) return undefined;
  for (const slot of idSlots) if (isExtensionType(module, module.typeOf(operands[slot]))) return undefined;
  return rule({ module, validation, instruction, fn, type: typeId, operands });
}

function checkExtendedOperation(checked: CheckedInstruction): Complaint {
  const [set, number, ...operands] = checked.operands;
  if (checked.module.opcodeOf(set) !== Op.ExtInstImport) return `%${set} is not an imported instruction set`;
  if (checked.module.extendedSetName(set) !== 'GLSL.std.450') return undefined;
  return glslRules.get(number)?.({ ...checked, operands });
}

// biome-ignore format: a table
const SPECIALISABLE: ReadonlySet<Op> = new Set([
  Op.SConvert, Op.UConvert, Op.FConvert, Op.QuantizeToF16, Op.SNegate, Op.Not, Op.IAdd, Op.ISub, Op.IMul, Op.UDiv,
  Op.SDiv, Op.UMod, Op.SRem, Op.SMod, Op.ShiftRightLogical, Op.ShiftRightArithmetic, Op.ShiftLeftLogical,
  Op.BitwiseOr, Op.BitwiseXor, Op.BitwiseAnd, Op.VectorShuffle, Op.CompositeExtract, Op.CompositeInsert,
  Op.LogicalOr, Op.LogicalAnd, Op.LogicalNot, Op.LogicalEqual, Op.LogicalNotEqual, Op.Select, Op.IEqual,
  Op.INotEqual, Op.ULessThan, Op.SLessThan, Op.UGreaterThan, Op.SGreaterThan, Op.ULessThanEqual, Op.SLessThanEqual,
  Op.UGreaterThanEqual, Op.SGreaterThanEqual, Op.CooperativeMatrixLengthNV, Op.CooperativeMatrixLengthKHR,
]);

// biome-ignore format: a table
const SPECIALISABLE_IN_KERNELS: ReadonlySet<Op> = new Set([
  Op.ConvertFToS, Op.ConvertSToF, Op.ConvertFToU, Op.ConvertUToF, Op.ConvertPtrToU, Op.ConvertUToPtr,
  Op.GenericCastToPtr, Op.PtrCastToGeneric, Op.Bitcast, Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem,
  Op.FMod, Op.AccessChain, Op.InBoundsAccessChain, Op.PtrAccessChain, Op.InBoundsPtrAccessChain,
  Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR, Op.UntypedPtrAccessChainKHR,
  Op.UntypedInBoundsPtrAccessChainKHR,
]);

function checkSpecialisedOperation(checked: CheckedInstruction): Complaint {
  const { module } = checked;
  const [opcode, ...operands] = checked.operands;
  const isKernel = module.declares(Capability.Kernel);
  if (!SPECIALISABLE.has(opcode) && !(isKernel && SPECIALISABLE_IN_KERNELS.has(opcode))) {
    return `${opcodeName(opcode)} cannot make a specialisation constant here`;
  }
  if (opcode === Op.QuantizeToF16 && !module.isShader) return 'OpQuantizeToF16 needs the Shader capability';
  if (opcode === Op.UConvert && !isKernel && module.minorVersion < 4) {
    if (!module.hasExtension('SPV_AMD_gpu_shader_int16')) return 'OpUConvert needs SPIR-V 1.4 here';
  }
  return coreRules.get(opcode)?.({ ...checked, operands });
}
