// What a module needs of a device by the way that it uses its capabilities: Vulkan's "runtime" rules for SPIR-V.
import { decorationValue, hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, ExecutionMode, ImageOperands, Op, StorageClass } from '../../spirv/enums.generated.ts';
import { opcodeName } from '../../spirv/grammar.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { integerValueOf } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { containsType, pointeeOf, storageClassOf, widthOf } from '../../spirv/types.ts';
import { floatControl, independence, subgroupsIn } from './features.ts';
import type { Requirements } from './job.ts';
import type { PipelineStage } from './stages.ts';

const WIDTHS = [16, 32, 64];
/** NotNaN, NotInf and NSZ. Without all three, a fast-math mode asks that such values be kept. */
const FORGETS_SPECIAL_VALUES = 0x7;

function atomicFeatures(module: Module, { opcode, operands: [pointer] }: Instruction): string[] {
  const storage = storageClassOf(module, module.typeOf(pointer));
  const place = storage === StorageClass.Image ? 'Image' : storage === StorageClass.Workgroup ? 'Shared' : 'Buffer';
  const type = pointeeOf(module, module.typeOf(pointer));
  const width = widthOf(module, type);
  if (module.opcodeOf(type) === Op.TypeInt) return width === 64 ? [`shader${place}Int64Atomics`] : [];
  return [`shader${place}Float${width}${opcode === Op.AtomicFAddEXT ? 'AtomicAdd' : 'Atomics'}`];
}

function subgroupFeatures(module: Module, stage: PipelineStage, { opcode, operands }: Instruction): string[] {
  const isQuad = opcode === Op.GroupNonUniformQuadBroadcast || opcode === Op.GroupNonUniformQuadSwap;
  const isBroadcast = opcode === Op.GroupNonUniformBroadcast || opcode === Op.GroupNonUniformQuadBroadcast;
  return [
    ...(isQuad && stage !== 'fragment' && stage !== 'compute' ? ['quadOperationsInAllStages'] : []),
    ...(isBroadcast && !opcodeName(module.opcodeOf(operands[2])).includes('Constant')
      ? ['subgroupBroadcastDynamicId']
      : []),
    ...(opcode === Op.GroupNonUniformRotateKHR && operands.length > 3 ? ['shaderSubgroupRotateClustered'] : []),
  ];
}

function holdsWidth(module: Module, type: Id, width: number, kinds: readonly Op[]): boolean {
  return containsType(module, type, ({ opcode, operands }) => kinds.includes(opcode) && operands[0] === width);
}

/** A module that can compute with narrow numbers need not declare that it also stores them. */
function storageFeatures(module: Module, { typeId, opcode, id }: Instruction): string[] {
  const pointer = opcode === Op.Variable ? typeId : id;
  const [storage, type] = [storageClassOf(module, pointer), pointeeOf(module, pointer)];
  if (opcode !== Op.Variable && storage !== StorageClass.PhysicalStorageBuffer) return [];
  return [8, 16]
    .filter((width) => holdsWidth(module, type, width, [Op.TypeInt, Op.TypeFloat]))
    .flatMap((width) => {
      const holds = (decoration: Decoration): boolean =>
        containsType(module, type, (part) => hasDecoration(module, part.id, decoration));
      switch (storage) {
        case StorageClass.Uniform:
          return `${holds(Decoration.BufferBlock) ? 's' : 'uniformAndS'}torageBuffer${width}BitAccess`;
        case StorageClass.StorageBuffer:
        case StorageClass.PhysicalStorageBuffer:
        case StorageClass.ShaderRecordBufferKHR:
          return `storageBuffer${width}BitAccess`;
        case StorageClass.PushConstant:
          return `storagePushConstant${width}`;
        case StorageClass.Input:
        case StorageClass.Output:
          return `storageInputOutput${width}`;
        case StorageClass.Workgroup:
          return holds(Decoration.Block) ? `workgroupMemoryExplicitLayout${width}BitAccess` : [];
        default:
          return [];
      }
    });
}

function fastMathFeatures(module: Module, flags: number | undefined, types: () => readonly Id[]): string[] {
  if (flags === undefined || (flags & FORGETS_SPECIAL_VALUES) === FORGETS_SPECIAL_VALUES) return [];
  return WIDTHS.filter((width) => types().some((type) => holdsWidth(module, type, width, [Op.TypeFloat]))).map(
    (width) => floatControl('SignedZeroInfNanPreserve', width),
  );
}

/** Not every device can treat floats of one width otherwise than those of another. */
function independenceFeatures(module: Module): string[] {
  const rivals = {
    denormBehavior: [ExecutionMode.DenormPreserve, ExecutionMode.DenormFlushToZero],
    roundingMode: [ExecutionMode.RoundingModeRTE, ExecutionMode.RoundingModeRTZ],
  };
  const modes = module.executionModes.toArray();
  return (['denormBehavior', 'roundingMode'] as const).flatMap((kind) => {
    const [half, single, double] = WIDTHS.map(
      (width) => modes.find(({ operands }) => rivals[kind].includes(operands[1]) && operands[2] === width)?.operands[1],
    );
    if (half && double && half !== double) return independence(kind, 'all');
    return single && (half ?? double ?? single) !== single ? independence(kind, '32-bit') : [];
  });
}

export function usageFeatures(module: Module, stage: PipelineStage): string[] {
  const features = independenceFeatures(module);
  for (const { operands } of module.executionModes.toArray()) {
    const [, mode, type, flags] = operands;
    if (mode === ExecutionMode.SubgroupUniformControlFlowKHR)
      features.push('shaderSubgroupUniformControlFlow', subgroupsIn(stage));
    if (mode === ExecutionMode.FPFastMathDefault)
      features.push(...fastMathFeatures(module, Number(integerValueOf(module, flags) ?? 0), () => [type]));
  }
  module.forEachInstruction((instruction) => {
    const { opcode, id, typeId, operands } = instruction;
    const name = opcodeName(opcode);
    if (name.startsWith('OpAtomic')) features.push(...atomicFeatures(module, instruction));
    if (name.startsWith('OpGroupNonUniform')) features.push(...subgroupFeatures(module, stage, instruction));
    if (opcode === Op.Variable || opcode === Op.TypePointer) features.push(...storageFeatures(module, instruction));
    const flags = id ? decorationValue(module, id, Decoration.FPFastMathMode) : undefined;
    features.push(...fastMathFeatures(module, flags, () => [typeId, ...operands.map((one) => module.typeOf(one))]));
  });
  return features;
}

function numbersIn(module: Module, constant: Id): number[] {
  const { opcode, operands = [] } = module.definition(constant) ?? {};
  if (opcode === Op.Constant || opcode === Op.SpecConstant) return [operands[0] | 0];
  const isComposite = opcode === Op.ConstantComposite || opcode === Op.SpecConstantComposite;
  return isComposite ? operands.flatMap((part) => numbersIn(module, part)) : [];
}

/** How far the constant offsets of image instructions reach. */
export function offsetLimits(module: Module): Requirements['limits'] {
  const limits = { minTexelOffset: 0, maxTexelOffset: 0, minTexelGatherOffset: 0, maxTexelGatherOffset: 0 };
  module.forEachInstruction(({ opcode, operands }) => {
    const name = opcodeName(opcode);
    if (!/^OpImage(?:Sparse)?(?:Sample|Fetch|(?:Dref)?Gather)/.test(name)) return;
    const [mask = 0, ...values] = operands.slice(/Dref|Gather/.test(name) ? 3 : 2);
    if (!(mask & (ImageOperands.ConstOffset | ImageOperands.Offset | ImageOperands.ConstOffsets))) return;
    const before = mask & ImageOperands.Grad ? 2 : mask & (ImageOperands.Bias | ImageOperands.Lod) ? 1 : 0;
    const kind = name.includes('Gather') ? 'TexelGatherOffset' : 'TexelOffset';
    for (const offset of numbersIn(module, values[before])) {
      limits[`min${kind}`] = Math.min(limits[`min${kind}`], offset);
      limits[`max${kind}`] = Math.max(limits[`max${kind}`], offset);
    }
  });
  return limits;
}
