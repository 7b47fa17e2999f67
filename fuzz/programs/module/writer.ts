// The sections of a module as words. Whatever is declared is declared on first use, and so is each capability.
import { MAGIC } from '../../../spirv/binary.ts';
import {
  AddressingModel,
  Capability,
  type ExecutionModel,
  MemoryModel,
  Op,
  StorageClass,
} from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { versionWord } from '../../../spirv/module.ts';
import { encodeString } from '../../../spirv/strings.ts';
import { type Cell, type Cells, wordsOfCell } from '../values/cells.ts';
import { cellOfPart, isScalar, type Type, U32 } from './types.ts';

const TYPE_CAPABILITIES: Readonly<Record<string, Capability | undefined>> = {
  int8: Capability.Int8,
  int16: Capability.Int16,
  int64: Capability.Int64,
  float16: Capability.Float16,
  float64: Capability.Float64,
};

export const capabilityOf = ({ kind, width }: Type): Capability | undefined => TYPE_CAPABILITIES[kind + width];

/** Declarations by their words, one word a level. */
interface Declarations {
  id: Id;
  next: Map<number, Declarations> | undefined;
}

function childOf(node: Declarations, word: number): Declarations {
  node.next ??= new Map();
  let child = node.next.get(word | 0);
  if (!child) {
    child = { id: 0, next: undefined };
    node.next.set(word | 0, child);
  }
  return child;
}

export class Writer {
  /** How many instructions have been written. */
  count = 0;
  readonly modes: number[] = [];
  readonly functions: number[] = [];
  private bound = 1;
  private readonly capabilities = new Set([Capability.Shader]);
  private readonly extensions = new Set<string>();
  private readonly annotations: number[] = [];
  private readonly globals: number[] = [];
  private readonly interfaceIds: Id[] = [];
  private readonly types = new Map<Type, Id>();
  private readonly unique: Declarations = { id: 0, next: undefined };
  private glslSet = 0;

  /** For SPIR-V 1.`minor`. */
  constructor(readonly minor: number) {}

  fresh(): Id {
    return this.bound++;
  }

  write(section: number[], opcode: Op, operands: readonly number[]): void {
    section.push(((operands.length + 1) << 16) | opcode);
    for (const operand of operands) section.push(operand | 0);
    this.count++;
  }

  /** Answers whether it is new. */
  require(capability: Capability): boolean {
    return this.capabilities.size < this.capabilities.add(capability).size;
  }

  /** For an extension that is part of SPIR-V 1.`coreSince`. */
  extend(name: string, coreSince: number): void {
    if (this.minor < coreSince) this.extensions.add(name);
  }

  get glsl(): Id {
    this.glslSet ||= this.fresh();
    return this.glslSet;
  }

  decorate(target: Id, ...words: readonly number[]): void {
    this.write(this.annotations, Op.Decorate, [target, ...words]);
  }

  /** `typeId` is 0 for a type. */
  declare(opcode: Op, typeId: Id, operands: readonly number[], id: Id = this.fresh()): Id {
    this.write(this.globals, opcode, typeId ? [typeId, id, ...operands] : [id, ...operands]);
    return id;
  }

  declareOnce(opcode: Op, typeId: Id, operands: readonly number[] = []): Id {
    let node = childOf(childOf(this.unique, opcode), typeId);
    for (const operand of operands) node = childOf(node, operand);
    node.id ||= this.declare(opcode, typeId, operands);
    return node.id;
  }

  /** Void where there is no type. */
  typeId(type: Type | undefined): Id {
    if (!type) return this.declareOnce(Op.TypeVoid, 0);
    let id = this.types.get(type);
    if (id !== undefined) return id;
    id = this.declareType(type);
    this.types.set(type, id);
    for (const { member, words } of type.decorations ?? []) {
      if (member === undefined) this.decorate(id, ...words);
      else this.write(this.annotations, Op.MemberDecorate, [id, member, ...words]);
    }
    return id;
  }

  pointerType(storage: StorageClass, type: Type): Id {
    return this.declareOnce(Op.TypePointer, 0, [storage, this.typeId(type)]);
  }

  constant(type: Type, cells: Cells): Id {
    const typeId = this.typeId(type);
    if (type.kind === 'bool') return this.declareOnce(cells[0] ? Op.ConstantTrue : Op.ConstantFalse, typeId);
    if (isScalar(type)) return this.declareOnce(Op.Constant, typeId, wordsOfCell(cells[0], type));
    const parts = type.parts.map((part, at) => this.constant(part, cells.slice(cellOfPart(type, at))));
    return this.declareOnce(Op.ConstantComposite, typeId, parts);
  }

  splat(type: Type, cell: Cell): Id {
    return this.constant(type, new Array(type.leaves.length).fill(cell));
  }

  natural(value: number): Id {
    return this.declareOnce(Op.Constant, this.typeId(U32), [value]);
  }

  variable(storage: StorageClass, type: Type, initialiser?: Id, id: Id = this.fresh()): Id {
    this.declare(Op.Variable, this.pointerType(storage, type), initialiser ? [storage, initialiser] : [storage], id);
    if (this.minor >= 4 || storage === StorageClass.Input || storage === StorageClass.Output)
      this.interfaceIds.push(id);
    return id;
  }

  finish(model: ExecutionModel, main: Id): Uint32Array {
    const head = [MAGIC, versionWord(this.minor), 0, this.bound, 0];
    for (const capability of this.capabilities) this.write(head, Op.Capability, [capability]);
    for (const name of this.extensions) this.write(head, Op.Extension, encodeString(name));
    if (this.glslSet) this.write(head, Op.ExtInstImport, [this.glslSet, ...encodeString('GLSL.std.450')]);
    const isPhysical = this.capabilities.has(Capability.PhysicalStorageBufferAddresses);
    const addressing = isPhysical ? AddressingModel.PhysicalStorageBuffer64 : AddressingModel.Logical;
    this.write(head, Op.MemoryModel, [addressing, MemoryModel.GLSL450]);
    this.write(head, Op.EntryPoint, [model, main, ...encodeString('main'), ...this.interfaceIds]);
    return new Uint32Array(head.concat(this.modes, this.annotations, this.globals, this.functions));
  }

  private declareType(type: Type): Id {
    const { kind, width, signed, parts } = type;
    const capability = capabilityOf(type);
    if (capability !== undefined) this.require(capability);
    const declare = (opcode: Op, ...operands: number[]): Id => this.declare(opcode, 0, operands);
    switch (kind) {
      case 'bool':
        return declare(Op.TypeBool);
      case 'int':
        return declare(Op.TypeInt, width, Number(signed));
      case 'float':
        return declare(Op.TypeFloat, width);
      case 'array':
        if (type.length === 0) return declare(Op.TypeRuntimeArray, this.typeId(parts[0]));
        return declare(Op.TypeArray, this.typeId(parts[0]), type.length ?? this.natural(parts.length));
      case 'struct':
        return declare(Op.TypeStruct, ...parts.map((part) => this.typeId(part)));
      default:
        return declare(kind === 'vector' ? Op.TypeVector : Op.TypeMatrix, this.typeId(parts[0]), parts.length);
    }
  }
}
