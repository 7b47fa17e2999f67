import { typeDeclaration, value } from '../../spirv/build.ts';
import { Editor } from '../../spirv/editor.ts';
import { Capability, type Glsl, Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { floatWords } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { readModule } from '../../spirv/read-module.ts';
import { componentCountOf, componentTypeOf, widthOf } from '../../spirv/types.ts';
import { writeModule } from '../../spirv/write-module.ts';
import type { RandomSource } from '../../transformations/engine/generation/chooser.ts';

/** A test compiler's work. It answers the same module for the same draws. */
export type TestCompiler = (words: Uint32Array, random: RandomSource) => Uint32Array;

/** What the test compilers need to change a module. */
export class Rewriter {
  readonly module: Module;
  readonly edit: Editor;

  constructor(
    words: Uint32Array,
    private readonly random: RandomSource,
  ) {
    this.module = readModule(words);
    this.edit = new Editor(this.module);
  }

  get words(): Uint32Array {
    return writeModule(this.module);
  }

  instructions(): Instruction[] {
    return this.module.functions.flatMap((fn) => fn.instructions());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.random.nextInt(0, items.length - 1)];
  }

  oneIn(count: number): boolean {
    return this.random.nextInt(1, count) === 1;
  }

  glslOf({ opcode, operands }: Instruction): Glsl | undefined {
    return opcode === Op.ExtInst && this.module.extendedSetName(operands[0]) === 'GLSL.std.450'
      ? operands[1]
      : undefined;
  }

  global(opcode: Op, type: Id, ...operands: number[]): Id {
    const { module, edit } = this;
    const made =
      type === 0 ? typeDeclaration(opcode, module.bound, ...operands) : value(opcode, type, module.bound, ...operands);
    return module.findGlobal(opcode, type, operands) || edit.addGlobal(made).id;
  }

  /** The scalar type, or a vector of it as long as `shape` is. */
  shapedLike(shape: Id, scalar: Id): Id {
    return this.module.opcodeOf(shape) === Op.TypeVector
      ? this.global(Op.TypeVector, 0, scalar, componentCountOf(this.module, shape))
      : scalar;
  }

  doubleLike(shape: Id): Id {
    this.edit.requireCapability(Capability.Float64);
    return this.shapedLike(shape, this.global(Op.TypeFloat, 0, 64));
  }

  /** A float, or a vector that holds it in every component. */
  float(type: Id, number: number): Id {
    const { module } = this;
    const component = componentTypeOf(module, type);
    const scalar = this.global(Op.Constant, component, ...floatWords(number, widthOf(module, component)));
    return component === type
      ? scalar
      : this.global(Op.ConstantComposite, type, ...new Array(componentCountOf(module, type)).fill(scalar));
  }

  /** Adds an instruction, and answers its result. */
  before(anchor: Instruction, opcode: Op, type: Id, ...operands: number[]): Id {
    return this.edit.insertBefore(anchor, value(opcode, type, this.module.bound, ...operands)).id;
  }

  /** Makes it another instruction with the same result. */
  replace(at: Instruction, opcode: Op, ...operands: number[]): void {
    const next = at.next as Instruction;
    this.edit.remove(at);
    this.edit.insertBefore(next, value(opcode, at.typeId, at.id, ...operands));
  }
}
