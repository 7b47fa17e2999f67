// Between facts about uniforms and the bytes of buffers.
import type { Fact, FactConstantUniform } from '../../proto/messages.generated.ts';
import { StorageClass } from '../../spirv/enums.generated.ts';
import { floatWords, integerWords } from '../../spirv/literals.ts';
import type { BufferInput } from '../inputs.ts';
import type { BufferDescriptor, ShaderInterface } from '../interface.ts';
import type { Leaf } from '../machine/layouts.ts';
import type { Program } from '../machine/program.ts';
import { numberAt, viewOf } from '../machine/scalars.ts';
import { blockLayoutOf } from '../memory-map.ts';

/** Every fact is checked whenever a variant is begun, and a few are enough. */
const MAX_ADDED_FACTS = 16;

interface Uniform {
  readonly buffer: BufferInput;
  readonly leaf: Leaf;
  readonly index: readonly number[];
}

/** The numbers that a fact can name. */
export class Uniforms {
  private readonly byName = new Map<string, Uniform>();

  constructor(program: Program, { descriptors }: ShaderInterface, buffers: readonly BufferInput[]) {
    for (const buffer of buffers) {
      const { set, binding, element } = buffer;
      const descriptor = descriptors.find(
        (other) => other.set === set && other.binding === binding,
      ) as BufferDescriptor;
      if (program.storageOf(descriptor.variable) !== StorageClass.Uniform) continue;
      const prefix = program.pointeeOf(descriptor.variable).element ? [element] : [];
      for (const leaf of blockLayoutOf(program, descriptor).leaves) {
        const index = [...prefix, ...leaf.path];
        if (!leaf.layout.isPointer) this.byName.set([set, binding, ...index].join(), { buffer, leaf, index });
      }
    }
  }

  /** Writes the values that the facts state into the buffers. Of two facts about one number the first counts. */
  obey(facts: readonly Fact[]): void {
    for (const { constantUniformFact: fact } of facts.toReversed()) {
      const uniform = fact && this.find(fact);
      if (!uniform) continue;
      const bytes = new Uint8Array(Uint32Array.from(fact.constantWord).buffer);
      uniform.buffer.bytes.set(bytes.subarray(0, uniform.leaf.layout.size), uniform.leaf.offset);
    }
  }

  /** The facts with the values that the buffers now hold, followed by some about other numbers. */
  describe(facts: readonly Fact[]): Fact[] {
    const stated = new Set<Uniform>();
    const kept = facts.map((fact) => {
      const uniform = fact.constantUniformFact && this.find(fact.constantUniformFact);
      if (uniform) stated.add(uniform);
      return uniform ? factAbout(uniform) : fact;
    });
    const others = [...this.byName.values()].filter(
      (uniform) => !stated.has(uniform) && uniform.buffer.kind === 'uniform-buffer' && uniform.leaf.layout.size >= 4,
    );
    others.sort((a, b) => a.index.length - b.index.length);
    return [...kept, ...others.slice(0, MAX_ADDED_FACTS).map(factAbout)];
  }

  private find({
    uniformBufferElementDescriptor: { descriptorSet, binding, index },
    constantWord,
  }: FactConstantUniform): Uniform | undefined {
    const uniform = this.byName.get([descriptorSet, binding, ...index].join());
    return uniform && constantWord.length === Math.ceil(uniform.leaf.layout.size / 4) ? uniform : undefined;
  }
}

function factAbout({ buffer, leaf: { offset, layout }, index }: Uniform): Fact {
  const { scalar } = layout;
  const value = numberAt(viewOf(buffer.bytes), offset, scalar);
  const constantWord = scalar.isFloat
    ? floatWords(Number(value), scalar.width)
    : integerWords(value, scalar.width, scalar.isSigned);
  const uniformBufferElementDescriptor = { descriptorSet: buffer.set, binding: buffer.binding, index: [...index] };
  return { constantUniformFact: { uniformBufferElementDescriptor, constantWord } };
}
