import type { FactConstantUniform, UniformBufferElementDescriptor } from '../../proto/messages.generated.ts';
import { decorationValue } from '../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/instruction.ts';
import { floatOfWords } from '../../spirv/literals.ts';
import { type Module, sameWords } from '../../spirv/module.ts';
import { isScalarType, pointeeOf, typeAtPath, widthOf } from '../../spirv/types.ts';

/** One number in a uniform buffer whose value is known. */
export interface KnownUniform {
  readonly descriptor: UniformBufferElementDescriptor;
  readonly variable: Id;
  readonly type: Id;
  readonly words: readonly number[];
}

export class UniformFacts {
  private readonly known: KnownUniform[] = [];

  constructor(private readonly module: Module) {}

  get all(): readonly KnownUniform[] {
    return this.known;
  }

  /** The first fact about that element. */
  find({ descriptorSet, binding, index }: UniformBufferElementDescriptor): KnownUniform | undefined {
    return this.known.find(
      ({ descriptor }) =>
        descriptor.descriptorSet === descriptorSet &&
        descriptor.binding === binding &&
        sameWords(descriptor.index, index),
    );
  }

  /** Takes the fact only if it names an integer or a finite float in exactly one Uniform variable. */
  add({ uniformBufferElementDescriptor: descriptor, constantWord: words }: FactConstantUniform): boolean {
    const { module } = this;
    const variables = module
      .withOpcode(Op.Variable)
      .filter(
        ({ id, operands }) =>
          operands[0] === StorageClass.Uniform &&
          decorationValue(module, id, Decoration.DescriptorSet) === descriptor.descriptorSet &&
          decorationValue(module, id, Decoration.Binding) === descriptor.binding,
      );
    if (variables.length !== 1) return false;
    const type = typeAtPath(module, pointeeOf(module, variables[0].typeId), descriptor.index);
    const width = widthOf(module, type);
    if (!isScalarType(module, type) || width === 0 || words.length !== Math.ceil(width / 32)) return false;
    if (module.opcodeOf(type) === Op.TypeFloat && (width < 32 || !Number.isFinite(floatOfWords(words, width))))
      return false;
    this.known.push({ descriptor, variable: variables[0].id, type, words });
    module.journal.record(() => this.known.pop());
    return true;
  }
}
