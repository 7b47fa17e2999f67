import { decorationValue, hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Dim, ImageFormat, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { pointeeOf } from '../../spirv/types.ts';
import type { Descriptor, Dimension, ImageKind, TexelFormat } from '../interface.ts';
import { RUNTIME_DESCRIPTORS } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { texelFormatOf } from '../texel-formats.ts';
import type { ImageUses } from './image-uses.ts';

const DIMENSIONS: Readonly<Partial<Record<Dim, Dimension>>> = {
  [Dim.Dim1D]: '1d',
  [Dim.Dim2D]: '2d',
  [Dim.Dim3D]: '3d',
  [Dim.Cube]: 'cube',
  [Dim.Buffer]: 'buffer',
  [Dim.SubpassData]: '2d',
};

export function variablesIn({ globalVariables }: Program, ...classes: StorageClass[]): Instruction[] {
  return globalVariables.filter(({ operands }) => classes.includes(operands[0]));
}

export function resourceVariables(program: Program): Instruction[] {
  return variablesIn(program, StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.UniformConstant);
}

/** The type that a pointer points to, or that an untyped variable is declared with. 0 if there is none. */
export function contentTypeOf(module: Module, pointer: Id): Id {
  const definition = module.definition(pointer);
  if (definition?.opcode === Op.UntypedVariableKHR) return definition.operands[1] ?? 0;
  return pointeeOf(module, module.typeOf(pointer));
}

export function bindingOf(module: Module, variable: Id): { set: number; binding: number } {
  return {
    set: decorationValue(module, variable, Decoration.DescriptorSet) ?? 0,
    binding: decorationValue(module, variable, Decoration.Binding) ?? 0,
  };
}

function imageKind(dim: Dim, isStorage: boolean, isCombined: boolean): ImageKind {
  if (dim === Dim.SubpassData) return 'input-attachment';
  if (dim === Dim.Buffer) return isStorage ? 'storage-texel-buffer' : 'uniform-texel-buffer';
  return isStorage ? 'storage-image' : isCombined ? 'combined-image-sampler' : 'sampled-image';
}

export function mayHaveLevels(kind: ImageKind): boolean {
  return kind === 'sampled-image' || kind === 'combined-image-sampler';
}

/** Undefined for a kind of resource that is not modelled. */
export function descriptorOf(program: Program, { id, operands }: Instruction, uses: ImageUses): Descriptor | undefined {
  const { module, layouts } = program;
  const whole = program.pointeeOf(id);
  const { type, opcode } = whole.element ?? whole;
  const count = !whole.element ? 1 : Number.isFinite(whole.length) ? whole.length : RUNTIME_DESCRIPTORS;
  const base = { ...bindingOf(module, id), count, variable: id };
  if (opcode === Op.TypeStruct && operands[0] !== StorageClass.UniformConstant) {
    const isStorage = operands[0] === StorageClass.StorageBuffer || hasDecoration(module, type, Decoration.BufferBlock);
    const { size, tailStride } = layouts.inBuffer(type);
    return { ...base, kind: isStorage ? 'storage-buffer' : 'uniform-buffer', size, stride: tailStride };
  }
  if (opcode === Op.TypeSampler) return { ...base, kind: 'sampler' };
  const isCombined = opcode === Op.TypeSampledImage;
  const image = module.definition(isCombined ? (module.definition(type)?.operands[0] ?? 0) : type);
  if (image?.opcode !== Op.TypeImage) return undefined;
  const [sampledType, dim, , arrayed, isMultisampled, sampled, declared] = image.operands;
  const { isFloat, isSigned, width } = layouts.ofValue(sampledType).scalar;
  const dimension = DIMENSIONS[dim as Dim];
  const integers = `${width > 32 ? 'r64' : 'rgba32'}-${isSigned ? 'sint' : 'uint'}` as const;
  const usual: TexelFormat = uses.isCompared(id) ? 'd32-sfloat' : isFloat ? 'rgba32-sfloat' : integers;
  const format = declared === ImageFormat.Unknown ? usual : texelFormatOf(declared);
  if (!dimension || !format || (width > 32 && isFloat)) return undefined;
  const kind = imageKind(dim, sampled === 2, isCombined);
  return {
    ...base,
    kind,
    dimension,
    isArrayed: arrayed === 1,
    format,
    isMultisampled: isMultisampled === 1,
    levels: mayHaveLevels(kind) && !isMultisampled ? uses.levelsFor(id) : 1,
    attachmentIndex: decorationValue(module, id, Decoration.InputAttachmentIndex),
  };
}
