import type { Block } from '../../spirv/block.ts';
import { statement } from '../../spirv/build.ts';
import { Editor } from '../../spirv/editor.ts';
import { Op, type StorageClass } from '../../spirv/enums.generated.ts';
import { type Id, Instruction } from '../../spirv/instruction.ts';
import { wordsFor } from '../../spirv/literals.ts';
import { isTerminator } from '../../spirv/opcodes.ts';

/** Adds straight-line code to a module, declaring types and constants as they are needed. */
export class ModuleWriter extends Editor {
  /** At the end of a block, or before an instruction. */
  private place: Block | Instruction | undefined;

  private freshId(): Id {
    const id = this.module.bound;
    this.reserveId(id);
    return id;
  }

  /** Always a new one, which may be decorated. */
  declare(opcode: Op, type: Id, ...operands: number[]): Id {
    return this.addGlobal(new Instruction(opcode, type, this.freshId(), operands)).id;
  }

  type(opcode: Op, ...operands: number[]): Id {
    return this.module.findGlobal(opcode, 0, operands) || this.declare(opcode, 0, ...operands);
  }

  /** For a name such as `u32`, `i16` or `f64`. */
  numberType(name: string, count = 1): Id {
    const width = Number(name.slice(1));
    const scalar =
      name[0] === 'f' ? this.type(Op.TypeFloat, width) : this.type(Op.TypeInt, width, Number(name[0] === 'i'));
    return count === 1 ? scalar : this.type(Op.TypeVector, scalar, count);
  }

  arrayOf(type: Id, length: number): Id {
    return this.type(Op.TypeArray, type, this.constant(length));
  }

  constant(value: number, typeName = 'u32'): Id {
    const type = this.numberType(typeName);
    const words = wordsFor(this.module, type, value);
    return this.module.findGlobal(Op.Constant, type, words) || this.declare(Op.Constant, type, ...words);
  }

  variable(storageClass: StorageClass, type: Id, ...initialiser: Id[]): Id {
    return this.declare(Op.Variable, this.type(Op.TypePointer, storageClass, type), storageClass, ...initialiser);
  }

  /** A function without parameters or result, whose body is what `write` emits. */
  procedure(write: () => void): Id {
    const nothing = this.type(Op.TypeVoid);
    const signature = this.type(Op.TypeFunction, nothing);
    const fn = this.insertFunction(new Instruction(Op.Function, nothing, this.freshId(), [0, signature]));
    const block = this.appendBlock(fn, this.freshId());
    this.place = block;
    write();
    if (!isTerminator(block.body.last?.opcode ?? Op.Nop)) this.append(block, statement(Op.Return));
    return fn.id;
  }

  /** Puts what `write` emits in front of an instruction. */
  before(anchor: Instruction, write: () => void): void {
    this.place = anchor;
    write();
  }

  emit(opcode: Op, type: Id, ...operands: number[]): Id {
    const { place } = this;
    const made = new Instruction(opcode, type, type && this.freshId(), operands);
    return (place instanceof Instruction ? this.insertBefore(place, made) : this.append(place as Block, made)).id;
  }

  chain(storageClass: StorageClass, type: Id, base: Id, ...indexes: Id[]): Id {
    if (indexes.length === 0) return base;
    return this.emit(Op.AccessChain, this.type(Op.TypePointer, storageClass, type), base, ...indexes);
  }
}

export function conversionOf(typeName: string): Op {
  return { f: Op.FConvert, i: Op.SConvert }[typeName[0]] ?? Op.UConvert;
}
