import type { FactConstantUniform, UniformBufferElementDescriptor } from '../../../proto/messages.generated.ts';
import { decorationValue } from '../../../spirv/decorations.ts';
import { Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { floatOfWords } from '../../../spirv/literals.ts';
import { type Module, sameWords } from '../../../spirv/module.ts';
import { isScalarType, pointeeOf, typeAtPath, widthOf } from '../../../spirv/types.ts';

/** One number in a uniform buffer whose value is known. */
export interface KnownUniform {
  readonly descriptor: UniformBufferElementDescriptor;
  readonly variable: Id;
  readonly type: Id;
  readonly words: readonly number[];
}

const NONE: readonly KnownUniform[] = [];

function hashOf({ descriptorSet, binding, index }: UniformBufferElementDescriptor): number {
  let hash = Math.imul(descriptorSet, 0x9e3779b1) ^ binding;
  for (const word of index) hash = Math.imul(hash, 0x85ebca6b) + word;
  return hash >>> 2;
}

function isSameBuffer(a: UniformBufferElementDescriptor, b: UniformBufferElementDescriptor): boolean {
  return a.descriptorSet === b.descriptorSet && a.binding === b.binding;
}

export class UniformFacts {
  private readonly known: KnownUniform[] = [];
  private readonly byPlace = new Map<number, KnownUniform[]>();
  private readonly byFirstWord = new Map<number, KnownUniform[]>();

  constructor(private readonly module: Module) {}

  get all(): readonly KnownUniform[] {
    return this.known;
  }

  /** The first fact about that element. */
  find(wanted: UniformBufferElementDescriptor): KnownUniform | undefined {
    return this.byPlace
      .get(hashOf(wanted))
      ?.find(({ descriptor }) => isSameBuffer(descriptor, wanted) && sameWords(descriptor.index, wanted.index));
  }

  /** The elements known to hold a value. */
  holding(type: Id, words: readonly number[]): readonly KnownUniform[] {
    return this.byFirstWord.get(words[0])?.filter((one) => one.type === type && sameWords(one.words, words)) ?? NONE;
  }

  /** Takes the fact only if it names an integer or a finite float in exactly one Uniform variable. */
  add({ uniformBufferElementDescriptor: descriptor, constantWord: words }: FactConstantUniform): boolean {
    const { module } = this;
    const variable = this.variableOf(descriptor);
    const type = typeAtPath(module, pointeeOf(module, module.typeOf(variable)), descriptor.index);
    const width = widthOf(module, type);
    if (!isScalarType(module, type) || width === 0 || words.length !== Math.ceil(width / 32)) return false;
    if (module.opcodeOf(type) === Op.TypeFloat && (width < 32 || !Number.isFinite(floatOfWords(words, width))))
      return false;
    const lists = [this.known, listIn(this.byPlace, hashOf(descriptor)), listIn(this.byFirstWord, words[0])];
    const fact = { descriptor, variable, type, words };
    for (const list of lists) list.push(fact);
    module.journal.record(() => {
      for (const list of lists) list.pop();
    });
    return true;
  }

  private variableOf(descriptor: UniformBufferElementDescriptor): Id {
    const { module } = this;
    // Facts come buffer by buffer.
    const last = this.known.at(-1);
    if (last && isSameBuffer(last.descriptor, descriptor)) return last.variable;
    const variables = module
      .withOpcode(Op.Variable)
      .filter(
        ({ id, operands }) =>
          operands[0] === StorageClass.Uniform &&
          decorationValue(module, id, Decoration.DescriptorSet) === descriptor.descriptorSet &&
          decorationValue(module, id, Decoration.Binding) === descriptor.binding,
      );
    return variables.length === 1 ? variables[0].id : 0;
  }
}

function listIn(table: Map<number, KnownUniform[]>, key: number): KnownUniform[] {
  const list = table.get(key) ?? [];
  table.set(key, list);
  return list;
}
