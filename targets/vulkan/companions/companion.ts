// A shader that we write to stand beside the one under test in a pipeline.
import { statement } from '../../../spirv/build.ts';
import { decorationsOf, WHOLE } from '../../../spirv/decorations.ts';
import {
  AddressingModel,
  BuiltIn,
  Capability,
  Decoration,
  type ExecutionMode,
  MemoryModel,
  Op,
  StorageClass,
} from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { Module, versionWord } from '../../../spirv/module.ts';
import { encodeString } from '../../../spirv/strings.ts';
import { writeModule } from '../../../spirv/write-module.ts';
import type { JobShader } from '../job.ts';
import { conversionOf, ModuleWriter } from '../module-writer.ts';
import { arrayLengthOf } from '../reflection/constants.ts';
import type { EntryShader } from '../reflection/entry-shader.ts';
import { type Slot, type Varying, VERTEX_BUILT_INS } from '../reflection/varyings.ts';
import { type PipelineStage, STAGES } from '../stages.ts';

export type Mode = readonly [ExecutionMode, ...operands: number[]];

/** A variable of a companion that matches one of the shader under test. */
export interface Mirror {
  readonly variable: Id;
  readonly storage: StorageClass;
  readonly isArrayed: boolean;
  /** Those that the companion may touch. */
  readonly slots: readonly Slot[];
}

/** Those that must be the same on both sides of an interface. */
const MATCHED = [
  Decoration.Block,
  Decoration.BuiltIn,
  Decoration.Location,
  Decoration.Component,
  Decoration.Patch,
  Decoration.Invariant,
  Decoration.PerPrimitiveEXT,
];

/** A type in an interface may need one of these, which the shader under test then has. */
const FOR_TYPES = [
  Capability.Int8,
  Capability.Int16,
  Capability.Int64,
  Capability.Float16,
  Capability.Float64,
  Capability.StorageInputOutput16,
];

/**
 * All that it reads goes into one float, the signal, and all that it writes comes from that. A driver that links the
 * stages can so neither drop an output of the shader under test, nor take one of its inputs for a constant.
 */
export class Companion extends ModuleWriter {
  private readonly listed: Id[] = [];
  private readonly copies = new Map<Id, Id>();
  private current: Id | undefined;

  /** Mesh and ray tracing pipelines need SPIR-V 1.4. */
  constructor(
    private readonly stage: PipelineStage,
    private readonly tested: EntryShader,
    minorVersion = 0,
  ) {
    super(new Module());
    this.module.version = versionWord(minorVersion);
    this.requireCapability(Capability.Shader);
    for (const capability of FOR_TYPES) if (tested.module.declares(capability)) this.requireCapability(capability);
    if (this.module.declares(Capability.StorageInputOutput16)) this.requireExtension('SPV_KHR_16bit_storage');
  }

  get signal(): Id {
    return this.current ?? this.constant(1, 'f32');
  }

  listedVariable(storage: StorageClass, type: Id): Id {
    const variable = this.variable(storage, type);
    this.listed.push(variable);
    return variable;
  }

  builtIn(storage: StorageClass, builtIn: BuiltIn, type: Id): Id {
    const variable = this.listedVariable(storage, type);
    this.decorate(variable, Decoration.BuiltIn, builtIn);
    return variable;
  }

  /** Loads an input built-in, and adds it to the signal. */
  readBuiltIn(builtIn: BuiltIn, typeName: string, count = 1): Id {
    const type = this.numberType(typeName, count);
    const value = this.emit(Op.Load, type, this.builtIn(StorageClass.Input, builtIn, type));
    this.absorb(value, typeName, count);
    return value;
  }

  /** With a `length`, it is an array of that many vertices or primitives. */
  mirror(varying: Varying, storage: StorageClass, length?: number): Mirror {
    const type = this.copyOf(varying.type);
    const variable = this.listedVariable(storage, length === undefined ? type : this.arrayOf(type, length));
    if (storage === StorageClass.Input || storage === StorageClass.Output) this.match(varying.variable, variable);
    return {
      variable,
      storage,
      isArrayed: length !== undefined,
      slots: varying.slots.filter((slot) => this.mayTouch(slot)),
    };
  }

  /** Adds it to the signal. Of an array of vertices, that is the first. */
  read(mirror: Mirror): void {
    for (const slot of mirror.slots) {
      const [type, pointer] = this.reach(mirror, slot, this.constant(0));
      this.absorb(this.emit(Op.Load, type, pointer), slot.type, slot.count);
    }
  }

  /** Fills it from the signal. Of an array of vertices, that is the one with the index `row`. */
  write(mirror: Mirror, row = this.constant(0)): void {
    for (const slot of mirror.slots)
      this.emit(Op.Store, 0, this.reach(mirror, slot, row)[1], this.nextValue(slot.type, slot.count));
  }

  /** A scalar or vector made from the signal, whose components differ from all before. */
  nextValue(typeName: string, count = 1): Id {
    const float = this.numberType('f32');
    const parts = Array.from({ length: count }, () => {
      this.current = this.emit(Op.FMul, float, this.signal, this.constant(1.5, 'f32'));
      return this.current;
    });
    const floats = count === 1 ? parts[0] : this.emit(Op.CompositeConstruct, this.numberType('f32', count), ...parts);
    if (typeName === 'bool') return this.emit(Op.IsInf, this.valueType('bool', count), floats);
    const wide = `${typeName[0]}32`;
    const toInteger = typeName[0] === 'i' ? Op.ConvertFToS : Op.ConvertFToU;
    const value = wide === 'f32' ? floats : this.emit(toInteger, this.numberType(wide, count), floats);
    return wide === typeName ? value : this.emit(conversionOf(typeName), this.numberType(typeName, count), value);
  }

  finish(modes: readonly Mode[], write: () => void): JobShader<PipelineStage> {
    const { module, stage } = this;
    const main = this.procedure(write);
    const isAddressed = module.declares(Capability.PhysicalStorageBufferAddresses);
    const addressing = isAddressed ? AddressingModel.PhysicalStorageBuffer64 : AddressingModel.Logical;
    this.insert(module.memoryModel, statement(Op.MemoryModel, addressing, MemoryModel.GLSL450));
    const entry = statement(Op.EntryPoint, STAGES[stage].model, main, ...encodeString('main'), ...this.listed);
    this.insert(module.entryPoints, entry);
    for (const mode of modes) this.insert(module.executionModes, statement(Op.ExecutionMode, main, ...mode));
    return { stage, entryPoint: 'main', words: writeModule(module) };
  }

  private valueType(typeName: string, count: number): Id {
    if (typeName !== 'bool') return this.numberType(typeName, count);
    return count === 1 ? this.type(Op.TypeBool) : this.type(Op.TypeVector, this.type(Op.TypeBool), count);
  }

  private reach({ variable, storage, isArrayed }: Mirror, slot: Slot, row: Id): [type: Id, pointer: Id] {
    const type = this.valueType(slot.type, slot.count);
    const indexes = [...(isArrayed ? [row] : []), ...slot.path.map((index) => this.constant(index))];
    return [type, this.chain(storage, type, variable, ...indexes)];
  }

  private absorb(value: Id, typeName: string, count: number): void {
    const float = this.numberType('f32');
    const wide = typeName === 'bool' ? typeName : `${typeName[0]}32`;
    const widened = wide === typeName ? value : this.emit(conversionOf(typeName), this.numberType(wide, count), value);
    for (let index = 0; index < count; index++) {
      let part = count === 1 ? widened : this.emit(Op.CompositeExtract, this.valueType(wide, 1), widened, index);
      if (wide === 'bool') part = this.emit(Op.Select, float, part, this.signal, this.constant(1, 'f32'));
      else if (wide !== 'f32') part = this.emit(wide === 'i32' ? Op.ConvertSToF : Op.ConvertUToF, float, part);
      this.current = this.emit(Op.FAdd, float, this.signal, part);
    }
  }

  /** A block may declare built-ins that its module has no capability to use. */
  private mayTouch({ builtIn }: Slot): boolean {
    if (builtIn === undefined || builtIn === BuiltIn.Position) return true;
    if (builtIn === BuiltIn.PointSize && this.stage === 'vertex') return true;
    if (!VERTEX_BUILT_INS.includes(builtIn)) return false;
    const distance = builtIn === BuiltIn.ClipDistance ? Capability.ClipDistance : Capability.CullDistance;
    const capability = builtIn === BuiltIn.PointSize ? Capability.TessellationPointSize : distance;
    if (this.tested.module.declares(capability)) this.requireCapability(capability);
    return this.module.declares(capability);
  }

  private match(original: Id, copy: Id): void {
    for (const { decoration, member, literals } of decorationsOf(this.tested.module, original)) {
      if (!MATCHED.includes(decoration)) continue;
      if (member === WHOLE) this.decorate(copy, decoration, ...literals);
      else this.insert(this.module.annotations, statement(Op.MemberDecorate, copy, member, decoration, ...literals));
    }
  }

  private copyOf(type: Id): Id {
    const { opcode, operands } = this.tested.module.definition(type) as Instruction;
    if (opcode === Op.TypeArray) return this.arrayOf(this.copyOf(operands[0]), arrayLengthOf(this.tested.module, type));
    if (opcode === Op.TypeVector || opcode === Op.TypeMatrix)
      return this.type(opcode, this.copyOf(operands[0]), operands[1]);
    if (opcode !== Op.TypeStruct) return this.type(opcode, ...operands);
    if (!this.copies.has(type)) {
      const copy = this.declare(opcode, 0, ...operands.map((member) => this.copyOf(member)));
      this.match(type, copy);
      this.copies.set(type, copy);
    }
    return this.copies.get(type) as Id;
  }
}
