// Vulkan has no portable way to read the outputs of a stage before the rasteriser, so the shader is made to store them.
import type { Binding } from '../../../interpreter/inputs.ts';
import type { ShaderInterface, StageSlot } from '../../../interpreter/interface.ts';
import { unsupported } from '../../../interpreter/machine/halt.ts';
import { type Outputs, SLOT_BYTES } from '../../../interpreter/outputs.ts';
import { statement } from '../../../spirv/build.ts';
import { interfaceOf } from '../../../spirv/call-graph.ts';
import { decorationValue } from '../../../spirv/decorations.ts';
import { type BuiltIn, Decoration, Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { componentOpcodeOf, elementTypeOf, pointeeOf, storageClassOf } from '../../../spirv/types.ts';
import { conversionOf, ModuleWriter } from '../module-writer.ts';
import { entryOf } from '../stages.ts';

const SLOT_WORDS = SLOT_BYTES / 4;
const MAX_BYTES = 2 ** 27;

/** Makes the interpreter's outputs of the columns, or says why they cannot be compared. */
export type Arrangement = (columns: Outputs) => Outputs | string;

/** A buffer that holds a column for each name in turn, with `SLOT_BYTES` for each row. */
export interface Capture extends Binding {
  readonly names: readonly string[];
  readonly rows: number;
  readonly variable: Id;
  readonly arrange: Arrangement;
}

export function rowsOf(column: Uint8Array | undefined, rows: readonly number[]): Uint8Array {
  const picked = new Uint8Array(rows.length * SLOT_BYTES);
  for (const [at, row] of rows.entries())
    picked.set(column?.subarray(row * SLOT_BYTES, (row + 1) * SLOT_BYTES) ?? [], at * SLOT_BYTES);
  return picked;
}

/** A column of integers, row by row. */
export function wordsIn(column: Uint8Array | undefined): number[][] {
  const words = [...new Uint32Array(new Uint8Array(column ?? []).buffer)];
  return Array.from({ length: words.length / SLOT_WORDS }, (_, row) =>
    words.slice(row * SLOT_WORDS, (row + 1) * SLOT_WORDS),
  );
}

export function columnOf(rows: readonly (readonly number[])[]): Uint8Array {
  const words = new Uint32Array(rows.length * SLOT_WORDS);
  for (const [at, row] of rows.entries()) words.set(row, at * SLOT_WORDS);
  return new Uint8Array(words.buffer);
}

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

/** Adds the buffer to one entry point, which is the only one that the module keeps. */
export class Recorder extends ModuleWriter {
  private readonly entry: Instruction;
  private readonly names: readonly string[];
  private readonly binding: number;
  private readonly storage: StorageClass;
  private readonly buffer: Id;

  /** There is a column for each output, and for each of `extras`. */
  constructor(
    module: Module,
    shader: ShaderInterface,
    private readonly rows: number,
    extras: readonly string[] = [],
  ) {
    super(module);
    this.entry = entryOf(module, shader);
    for (const other of module.entryPoints.toArray()) if (other !== this.entry) this.remove(other);
    for (const mode of module.executionModes.toArray())
      if (mode.operands[0] !== this.entry.operands[1]) this.remove(mode);
    this.names = [...new Set([...shader.outputs.map(({ name }) => name), ...extras])];
    if (this.names.length * rows * SLOT_BYTES > MAX_BYTES) unsupported('capturing so many outputs');
    this.binding = Math.max(-1, ...shader.descriptors.map((one) => (one.set === 0 ? one.binding : -1))) + 1;
    this.storage = module.minorVersion < 3 ? StorageClass.Uniform : StorageClass.StorageBuffer;
    this.buffer = this.declareBuffer();
  }

  get word(): Id {
    return this.numberType('u32');
  }

  finish(arrange: Arrangement): Capture {
    const { binding, names, rows, buffer } = this;
    return { set: 0, binding, element: 0, names, rows, variable: buffer, arrange };
  }

  /** Under Vulkan's own model the shader's accesses may be private, and no barrier of ours would order those. */
  requireOrderedMemory(): void {
    if (this.module.hasVulkanMemoryModel) unsupported('capturing shared outputs under the Vulkan memory model');
  }

  listed(storage: StorageClass, type: Id, ...initialiser: Id[]): Id {
    const variable = this.variable(storage, type, ...initialiser);
    const isInterface = storage === StorageClass.Input || storage === StorageClass.Output;
    if (isInterface || this.module.minorVersion >= 4) this.appendOperands(this.entry, variable);
    return variable;
  }

  /** Loads an input built-in, which is declared with the type if the shader lacks it. */
  builtIn(builtIn: BuiltIn, typeName: string, count = 1): Id {
    const { module } = this;
    let variable = interfaceOf(this.entry).find(
      (id) =>
        decorationValue(module, id, Decoration.BuiltIn) === builtIn &&
        storageClassOf(module, module.typeOf(id)) === StorageClass.Input,
    );
    if (!variable) {
      variable = this.listed(StorageClass.Input, this.numberType(typeName, count));
      this.decorate(variable, Decoration.BuiltIn, builtIn);
    }
    return this.emit(Op.Load, pointeeOf(module, module.typeOf(variable)), variable);
  }

  /** `index * scale + offset`, of integers of either sign. */
  scaled(index: Id, scale: number, offset: Id): Id {
    return this.emit(Op.IAdd, this.word, this.emit(Op.IMul, this.word, index, this.constant(scale)), offset);
  }

  /** Gives the entry point a new function, which calls the old one and then does what `write` emits. */
  afterMain(write: () => void): void {
    const old = this.entry.operands[1];
    const wrapper = this.procedure(() => {
      this.emit(Op.FunctionCall, this.type(Op.TypeVoid), old);
      write();
    });
    this.setOperand(this.entry, 1, wrapper);
    for (const mode of this.module.executionModes.toArray()) this.setOperand(mode, 0, wrapper);
  }

  /** Stores integers of 32 bits in a row, from its word `first` on. */
  storeWords(name: string, row: Id, words: readonly Id[], first = 0): void {
    const start = this.names.indexOf(name) * this.rows * SLOT_WORDS + first;
    for (const [offset, value] of words.entries()) {
      const at = this.scaled(row, SLOT_WORDS, this.constant(start + offset));
      const word = this.module.typeOf(value) === this.word ? value : this.emit(Op.Bitcast, this.word, value);
      this.emit(Op.Store, 0, this.chain(this.storage, this.word, this.buffer, this.constant(0), at), word);
    }
  }

  /** Stores one component of an output, widened to 32 bits if it is narrower. */
  storeComponent({ name, type, component: first }: StageSlot, component: number, row: Id, value: Id): void {
    if (componentOpcodeOf(this.module, this.module.typeOf(value)) === Op.TypeBool) {
      const word = this.emit(Op.Select, this.word, value, this.constant(1), this.constant(0));
      this.storeWords(name, row, [word], first + component);
    } else if (type.endsWith('64')) {
      const pair = this.emit(Op.Bitcast, this.numberType('u32', 2), value);
      const halves = [0, 1].map((half) => this.emit(Op.CompositeExtract, this.word, pair, half));
      this.storeWords(name, row, halves, first + 2 * component);
    } else {
      const wide = type.endsWith('32') ? value : this.emit(conversionOf(type), this.numberType(`${type[0]}32`), value);
      this.storeWords(name, row, [wide], first + component);
    }
  }

  /** Loads outputs and stores them in a row. `vertex` is the index into those that are arrays of vertices. */
  record(slots: readonly StageSlot[], row: Id, vertex?: Id): void {
    const { module } = this;
    for (const slot of slots) {
      const pointer = module.typeOf(slot.variable);
      for (let component = 0; component < slot.count; component++) {
        const path = pathTo(slot, component);
        const scalar = this.partOf(pointeeOf(module, pointer), vertex ? [0, ...path] : path);
        const indexes = [...(vertex ? [vertex] : []), ...path.map((index) => this.constant(index))];
        const place = this.chain(storageClassOf(module, pointer) as StorageClass, scalar, slot.variable, ...indexes);
        this.storeComponent(slot, component, row, this.emit(Op.Load, scalar, place));
      }
    }
  }

  partOf(type: Id, path: readonly number[]): Id {
    return path.reduce((whole, index) => elementTypeOf(this.module, whole, index), type);
  }

  private declareBuffer(): Id {
    const words = this.declare(Op.TypeRuntimeArray, 0, this.word);
    const block = this.declare(Op.TypeStruct, 0, words);
    const buffer = this.listed(this.storage, block);
    this.decorate(words, Decoration.ArrayStride, 4);
    this.decorate(block, this.storage === StorageClass.Uniform ? Decoration.BufferBlock : Decoration.Block);
    this.insert(this.module.annotations, statement(Op.MemberDecorate, block, 0, Decoration.Offset, 0));
    this.decorate(buffer, Decoration.DescriptorSet, 0);
    this.decorate(buffer, Decoration.Binding, this.binding);
    return buffer;
  }
}

/** The indexes that lead to one component, after that of the vertex or primitive. */
export function pathTo({ path, count }: StageSlot, component: number): readonly number[] {
  return count > 1 ? [...path, component] : path;
}
