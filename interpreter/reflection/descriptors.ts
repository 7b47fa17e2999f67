import { decorationValue, hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Dim, ImageFormat, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { pointeeOf } from '../../spirv/types.ts';
import type { Descriptor, Dimension, ImageKind, TexelFormat } from '../interface.ts';
import { RUNTIME_DESCRIPTORS } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { texelFormatOf } from '../texel-formats.ts';

const DIMENSIONS: Readonly<Partial<Record<Dim, Dimension>>> = {
  [Dim.Dim1D]: '1d',
  [Dim.Dim2D]: '2d',
  [Dim.Dim3D]: '3d',
  [Dim.Cube]: 'cube',
  [Dim.Buffer]: 'buffer',
};

const DEPTH_COMPARISONS = [
  Op.ImageSampleDrefImplicitLod,
  Op.ImageSampleDrefExplicitLod,
  Op.ImageSampleProjDrefImplicitLod,
  Op.ImageSampleProjDrefExplicitLod,
  Op.ImageDrefGather,
];

/** The ids, variables among them, from which an image or sampler may flow into a depth comparison. */
export function depthComparedIds(module: Module): Set<Id> {
  const found = new Set(
    DEPTH_COMPARISONS.flatMap((opcode) => module.withOpcode(opcode).map(({ operands }) => operands[0])),
  );
  for (const id of found) {
    const at = module.definition(id);
    if (!at?.fn) continue;
    const index = at.fn.parameters.indexOf(at);
    if (index >= 0) for (const call of at.fn.calls) found.add(call.operands[index + 1]);
    else if (at.opcode === Op.SampledImage) found.add(at.operands[0]).add(at.operands[1]);
    else if (at.idSlots[0] === 0) found.add(at.operands[0]);
  }
  return found;
}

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

function imageKind(dimension: Dimension, isStorage: boolean, isCombined: boolean): ImageKind {
  if (dimension === 'buffer') return isStorage ? 'storage-texel-buffer' : 'uniform-texel-buffer';
  return isStorage ? 'storage-image' : isCombined ? 'combined-image-sampler' : 'sampled-image';
}

/** Undefined for a kind of resource that is not modelled. */
export function descriptorOf(
  program: Program,
  { id, operands }: Instruction,
  compared: ReadonlySet<Id>,
): Descriptor | undefined {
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
  const usual: TexelFormat = compared.has(id)
    ? 'd32-sfloat'
    : `rgba32-${isFloat ? 'sfloat' : isSigned ? 'sint' : 'uint'}`;
  const format = declared === ImageFormat.Unknown ? usual : texelFormatOf(declared);
  if (!dimension || !format || isMultisampled || width > 32) return undefined;
  return {
    ...base,
    kind: imageKind(dimension, sampled === 2, isCombined),
    dimension,
    isArrayed: arrayed === 1,
    format,
  };
}
