// The part of SPIR-V that translators to WGSL take.
import { hasDecoration } from '../spirv/decorations.ts';
import { Decoration, ExecutionModel, Op, StorageClass } from '../spirv/enums.generated.ts';
import type { Instruction } from '../spirv/instruction.ts';
import type { Module } from '../spirv/module.ts';
import { decodeString } from '../spirv/strings.ts';
import {
  componentOpcodeOf,
  isPointerType,
  isScalarType,
  pointeeOf,
  vectorAlignmentOf,
  widthOf,
} from '../spirv/types.ts';
import type { Dialect, FormRule } from './dialects.ts';

const names = (text: string): string[] => text.split(/\s+/);

const CAPABILITIES = names(`Int8 Int16 Int64 Int64Atomics Float64 StorageBuffer8BitAccess VariablePointers
  VariablePointersStorageBuffer PhysicalStorageBufferAddresses DemoteToHelperInvocation InterpolationFunction
  SignedZeroInfNanPreserve VulkanMemoryModel DotProduct GroupNonUniformClustered GroupNonUniformRotateKHR`);

const INSTRUCTIONS =
  names(`OpSpecConstantOp OpSpecConstantComposite OpIAddCarry OpISubBorrow OpUMulExtended OpSMulExtended
  OpQuantizeToF16 OpIsNan OpIsInf OpCopyLogical OpNop OpPtrAccessChain OpPtrEqual OpPtrNotEqual OpPtrDiff OpImageTexelPointer
  OpTerminateInvocation OpDemoteToHelperInvocation OpIsHelperInvocationEXT OpDecorationGroup OpDecorateId OpDecorateString
  OpMemberDecorateString OpExecutionModeId OpSDot OpUDot OpSUDot OpSDotAccSat OpUDotAccSat OpSUDotAccSat
  OpGroupNonUniformElect OpGroupNonUniformAllEqual OpGroupNonUniformInverseBallot OpGroupNonUniformBallotBitExtract
  OpGroupNonUniformBallotBitCount OpGroupNonUniformBallotFindLSB OpGroupNonUniformBallotFindMSB
  Modf Frexp ModfStruct FrexpStruct MatrixInverse PackDouble2x32 UnpackDouble2x32
  InterpolateAtCentroid InterpolateAtSample InterpolateAtOffset`);

const signsOf: (...args: Parameters<FormRule>) => Set<boolean | undefined> = (result, operands) =>
  new Set([result, ...operands].map(({ isSigned }) => isSigned));

const FORMS: readonly (readonly [string, FormRule])[] = [
  [
    `OpIAdd OpISub OpIMul OpSDiv OpSRem OpNot OpBitwiseOr OpBitwiseXor OpBitwiseAnd OpBitCount OpIEqual OpINotEqual
     SMin SMax SClamp UMin UMax UClamp FindILsb FindSMsb FindUMsb`,
    (result, operands) => [true, false].some((sign) => !signsOf(result, operands).has(sign)),
  ],
  ['OpSNegate OpSMod SAbs SSign Ldexp', (result, operands) => !signsOf(result, operands).has(false)],
  [
    `PackSnorm4x8 PackUnorm4x8 PackSnorm2x16 PackUnorm2x16 PackHalf2x16
     UnpackSnorm4x8 UnpackUnorm4x8 UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16`,
    (result, operands) => !signsOf(result, operands).has(true),
  ],
  [
    'OpShiftLeftLogical OpShiftRightLogical OpShiftRightArithmetic',
    (result, [base]) => result.isSigned === base.isSigned,
  ],
  ['OpLogicalAnd OpLogicalOr', ({ kind }) => kind === 'scalar'],
  ['Normalize Reflect Refract FaceForward', ({ kind }) => kind === 'vector'],
  ['OpSelect', ({ kind }) => kind !== 'other'],
];

/** WGSL has one layout for each type. */
function lacksLayout(module: Module, [struct, member, decoration, bytes]: readonly number[]): boolean {
  let type = module.definition(module.definition(struct)?.operands[member] ?? 0);
  if (decoration === Decoration.Offset)
    return type?.opcode === Op.TypeVector && bytes % vectorAlignmentOf(module, type.id) > 0;
  if (decoration !== Decoration.MatrixStride) return decoration === Decoration.RowMajor;
  while (type && type.opcode !== Op.TypeVector) type = module.definition(type.operands[0]);
  return type !== undefined && bytes !== vectorAlignmentOf(module, type.id);
}

/** WGSL gives an array of numbers or vectors no room between its elements. */
function lacksStride(module: Module, [array, decoration, bytes]: readonly number[]): boolean {
  if (decoration !== Decoration.ArrayStride) return false;
  const element = module.definition(array)?.operands[0] ?? 0;
  if (module.opcodeOf(element) === Op.TypeVector) return bytes !== vectorAlignmentOf(module, element);
  return isScalarType(module, element) && bytes !== widthOf(module, element) / 8;
}

/** An image is apart from its sampler, and a stage takes and gives only scalars and vectors. */
function lacksVariable(module: Module, { id, typeId, operands: [storage] }: Instruction): boolean {
  const type = pointeeOf(module, typeId);
  if (module.opcodeOf(type) === Op.TypeSampledImage) return true;
  if (!hasDecoration(module, id, Decoration.Location)) return false;
  if (!isScalarType(module, type) && module.opcodeOf(type) !== Op.TypeVector) return true;
  const isVarying = storage === StorageClass.Output && module.entryPoints.first?.operands[0] === ExecutionModel.Vertex;
  return isVarying && componentOpcodeOf(module, type) === Op.TypeInt && !hasDecoration(module, id, Decoration.Flat);
}

function lacksUse(module: Module, at: Instruction): boolean {
  const { opcode, operands } = at;
  switch (opcode) {
    case Op.ExtInstImport:
      return decodeString(operands) !== 'GLSL.std.450';
    case Op.Decorate:
      return lacksStride(module, operands);
    case Op.MemberDecorate:
      return lacksLayout(module, operands);
    case Op.TypeStruct:
      return operands.length === 0;
    case Op.TypeArray:
      return module.opcodeOf(operands[1]) !== Op.Constant;
    case Op.Variable:
      return !at.block && lacksVariable(module, at);
    case Op.Phi:
      return isPointerType(module, at.typeId);
    default:
      return false;
  }
}

export const WGSL: Dialect = {
  lacks: new Set([...CAPABILITIES, ...INSTRUCTIONS]),
  forms: new Map(FORMS.flatMap(([text, rule]) => names(text).map((name) => [name, rule] as const))),
  lacksUse,
};
