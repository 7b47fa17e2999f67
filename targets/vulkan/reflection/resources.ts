// What a pipeline's layout and render pass must hold for an entry point.
import { unsupported } from '../../../interpreter/machine/halt.ts';
import { RUNTIME_DESCRIPTORS } from '../../../interpreter/machine/layouts.ts';
import { bindingOf } from '../../../interpreter/reflection/descriptors.ts';
import { decorationValue, hasDecoration } from '../../../spirv/decorations.ts';
import { Decoration, Dim, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { integerValueOf } from '../../../spirv/literals.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { elementTypeOf, pointeeOf } from '../../../spirv/types.ts';
import type { DescriptorKind, InputAttachment, LayoutBinding } from '../job.ts';
import { arrayLengthOf } from './constants.ts';
import { numberTypeOf } from './varyings.ts';

const RESOURCES = [StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.UniformConstant];
/** A driver may keep a table as long as the highest number, and run out of memory without having a bug. */
const MAX_BINDING = 0xffff;
/** A combined image sampler serves any of these. */
const SAMPLING: readonly DescriptorKind[] = ['sampler', 'sampled-image', 'combined-image-sampler'];

export function checkBinding(binding: number): void {
  if (binding > MAX_BINDING) unsupported(`a binding above ${MAX_BINDING}`);
}

/** The type of one descriptor of a variable. */
function elementOf(module: Module, variable: Id): Instruction {
  const type = module.definition(pointeeOf(module, module.typeOf(variable))) as Instruction;
  const isArray = type.opcode === Op.TypeArray || type.opcode === Op.TypeRuntimeArray;
  return isArray ? (module.definition(elementTypeOf(module, type.id, 0)) as Instruction) : type;
}

/** An array of no stated length reaches as far as its constant indexes do. */
function countOf(module: Module, variable: Id): number {
  const type = pointeeOf(module, module.typeOf(variable));
  if (module.opcodeOf(type) === Op.TypeArray) return arrayLengthOf(module, type);
  if (module.opcodeOf(type) !== Op.TypeRuntimeArray) return 1;
  const chains = module.usersOf(variable).filter(({ opcode }) => isAccessChain(opcode));
  const reaches = chains.map(({ operands }) => Number(integerValueOf(module, operands[1]) ?? 0) + 1);
  return Math.max(RUNTIME_DESCRIPTORS, ...reaches);
}

function kindOf(module: Module, { id, operands: [storage] }: Instruction): DescriptorKind | undefined {
  const type = elementOf(module, id);
  if (storage === StorageClass.StorageBuffer) return 'storage-buffer';
  if (storage === StorageClass.Uniform)
    return hasDecoration(module, type.id, Decoration.BufferBlock) ? 'storage-buffer' : 'uniform-buffer';
  if (type.opcode === Op.TypeSampler) return 'sampler';
  if (type.opcode === Op.TypeAccelerationStructureKHR) return 'acceleration-structure';
  const isCombined = type.opcode === Op.TypeSampledImage;
  const image = isCombined ? module.definition(type.operands[0]) : type;
  if (image?.opcode !== Op.TypeImage) return undefined;
  const [, dim, , , , sampled] = image.operands;
  if (dim === Dim.SubpassData) return 'input-attachment';
  if (dim === Dim.Buffer) return sampled === 2 ? 'storage-texel-buffer' : 'uniform-texel-buffer';
  return sampled === 2 ? 'storage-image' : isCombined ? 'combined-image-sampler' : 'sampled-image';
}

/** One for each set and binding that `variables` have. */
export function bindingsOf(module: Module, variables: readonly Instruction[]): LayoutBinding[] {
  const found = new Map<string, LayoutBinding>();
  for (const declaration of variables.filter(({ operands }) => RESOURCES.includes(operands[0]))) {
    const variable = declaration.id;
    const { set, binding } = bindingOf(module, variable);
    checkBinding(binding);
    const kind = kindOf(module, declaration) ?? unsupported('a resource of this type');
    const own = { set, binding, kind, count: countOf(module, variable), variable };
    const first = found.get(`${set} ${binding}`) ?? own;
    if (first.kind !== kind && !(SAMPLING.includes(first.kind) && SAMPLING.includes(kind)))
      unsupported('a binding with resources of two kinds');
    found.set(`${set} ${binding}`, {
      ...own,
      kind: first.kind === kind ? kind : 'combined-image-sampler',
      count: Math.max(first.count, own.count),
      variable: hasDecoration(module, variable, Decoration.NonWritable) ? first.variable : variable,
    });
  }
  return [...found.values()];
}

export function inputAttachmentsOf(module: Module, variables: readonly Instruction[]): InputAttachment[] {
  const attachments = variables
    .filter((variable) => variable.operands[0] === StorageClass.UniformConstant)
    .filter((variable) => kindOf(module, variable) === 'input-attachment')
    .map(({ id }) => {
      const [sampledType, , , , multisampled] = elementOf(module, id).operands;
      const index =
        decorationValue(module, id, Decoration.InputAttachmentIndex) ??
        unsupported('an input attachment with no index');
      return {
        index,
        count: countOf(module, id),
        type: numberTypeOf(module, sampledType),
        isMultisampled: !!multisampled,
      };
    })
    .sort((a, b) => a.index - b.index);
  if (attachments.some(({ index, count }, at) => index + count > (attachments[at + 1]?.index ?? index + count)))
    unsupported('an input attachment with two variables');
  return attachments;
}
