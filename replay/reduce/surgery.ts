import type { Block } from '../../spirv/block.ts';
import { statement } from '../../spirv/build.ts';
import { interfaceOf } from '../../spirv/call-graph.ts';
import { Editor, isRealUse } from '../../spirv/editor.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../spirv/function.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isFixedConstant, isTerminator } from '../../spirv/opcodes.ts';
import { containsType, isScalarType, widthOf } from '../../spirv/types.ts';

/** One way to make a module smaller. It need not leave the module valid. */
export interface Cut {
  /** The cut is skipped once this has left the module. */
  readonly subject: Instruction;
  /** Tells apart the cuts of one pass that have one subject. */
  readonly part?: number;
  /** Answers false if it changed nothing. Other cuts of its pass may have been made since it was listed. */
  make(surgery: Surgery): unknown;
}

/** Lists the cuts of one sort, in the order to make them. */
export type Pass = (module: Module) => Cut[];

/** An editor that mends what its deletions would break. */
export class Surgery extends Editor {
  /** The functions whose edges changed, each with the blocks that were unreachable before and so may stay. */
  private readonly strays = new Map<SpirvFunction, Set<Block>>();

  /** The first such global, added if there is none. */
  declare(opcode: Op, type: Id, operands: readonly number[] = []): Id {
    return this.requireGlobal(opcode, type, operands, () => this.module.bound);
  }

  /** Some constant of the type, preferably one that is there already; 0 if the type has no constants. */
  constantOf(type: Id): Id {
    const { module } = this;
    if (!isData(module, type)) return 0;
    let oldest: Instruction | undefined;
    for (const each of module.withType(type)) {
      const fits = isFixedConstant(each.opcode) || (each.opcode === Op.Undef && !each.fn);
      if (fits && (!oldest || each.serial < oldest.serial)) oldest = each;
    }
    if (oldest) return oldest.id;
    if (!isScalarType(module, type)) return this.declare(Op.ConstantNull, type);
    const width = widthOf(module, type);
    return width === 0
      ? this.declare(Op.ConstantTrue, type)
      : this.declare(Op.Constant, type, width > 32 ? [0, 0] : [0]);
  }

  anyValueOf(type: Id): Id {
    return this.constantOf(type) || this.declare(Op.Undef, type);
  }

  /** Deletes an instruction and gives its users another value. */
  substitute(instruction: Instruction, value: Id): void {
    this.replaceUses(instruction.id, value, (user) => isRealUse(user) && user.opcode !== Op.EntryPoint);
    this.delete(instruction);
  }

  /** Deletes an instruction. Its users get a constant where its type has any, and go too otherwise. */
  delete(instruction: Instruction): void {
    const doomed = [instruction];
    for (const each of doomed) {
      if (!each.list) continue;
      const { id, typeId, block, opcode } = each;
      if (block && isTerminator(opcode)) {
        this.terminate(block, statement(Op.Unreachable));
        continue;
      }
      this.erase(each);
      for (const user of id === 0 ? [] : this.module.usersOf(id).slice()) {
        const value = user.opcode === Op.EntryPoint ? 0 : this.constantOf(typeId);
        if (value !== 0) this.renameOperands(user, (operand) => (operand === id ? value : operand));
        else if (user.opcode === Op.EntryPoint) this.unlist(user, id);
        else doomed.push(user);
      }
    }
  }

  /** Takes a variable out of an entry point's interface. */
  unlist(entryPoint: Instruction, variable: Id): void {
    const first = entryPoint.operands.length - interfaceOf(entryPoint).length;
    this.setOperands(
      entryPoint,
      entryPoint.operands.filter((id, at) => at < first || id !== variable),
    );
  }

  /** Deletes a function's code, its calls, and the entry points that start in it. */
  deleteFunction(fn: SpirvFunction): void {
    for (const user of this.module.usersOf(fn.id).slice()) this.delete(user);
    for (const instruction of [...fn.parameters, ...fn.blocks.map(({ label }) => label), ...fn.instructions()]) {
      if (instruction.id !== 0) this.removeNamesAndDecorations(instruction.id);
    }
    this.removeFunction(fn);
  }

  /** Call it before changing a function's edges, so that `finish` mends the function. Answers its unreachable blocks. */
  reshapeFlow(fn: SpirvFunction): Set<Block> {
    let strays = this.strays.get(fn);
    if (!strays) {
      strays = new Set(fn.blocks.filter((block) => !fn.structuralDominators.contains(block)));
      this.strays.set(fn, strays);
    }
    return strays;
  }

  /** Ends a block in another way, and as no header unless `merge` is given. */
  terminate(block: Block, terminator: Instruction, merge?: Instruction): void {
    this.reshapeFlow(block.fn);
    if (block.merge) this.remove(block.merge);
    this.remove(block.terminator);
    if (merge) this.append(block, merge);
    this.append(block, terminator);
  }

  /** Deletes the blocks that were cut off, and makes each OpPhi match its predecessors again. */
  finish(): void {
    for (const [fn, strays] of this.strays) {
      if (fn.blocks.length === 0) continue;
      const tree = fn.structuralDominators;
      const lost = new Set(fn.blocks.filter((block) => !tree.contains(block) && !strays.has(block)));
      for (const block of fn.blocks.filter((each) => !tree.contains(each))) {
        const named = [...block.successors, block.mergeBlock, block.continueTarget];
        if (lost.has(block) || named.some((each) => each && lost.has(each)))
          this.terminate(block, statement(Op.Unreachable));
      }
      for (const block of fn.blocks) if (!lost.has(block)) this.mendPhis(block);
      const code = [...lost].flatMap(({ body }) => body.toArray().slice(0, -1));
      // What only lost code uses needs no stand-in.
      for (const instruction of code) this.setOperands(instruction, []);
      for (const instruction of code) this.delete(instruction);
      for (const block of [...lost].reverse()) this.eraseBlock(block);
    }
  }

  private mendPhis(block: Block): void {
    for (const phi of block.phis) {
      const { operands, typeId } = phi;
      const pairs = block.predecessors.flatMap(({ id }) => {
        const at = operands.findIndex((word, slot) => slot % 2 === 1 && word === id);
        return [at < 0 ? this.anyValueOf(typeId) : operands[at - 1], id];
      });
      if (pairs.length === 0) this.delete(phi);
      else if (pairs.length !== operands.length || pairs.some((id) => !operands.includes(id)))
        this.setOperands(phi, pairs);
    }
  }
}

/** Whether the type is made of booleans and numbers alone. */
export function isData(module: Module, type: Id): boolean {
  const isOther = ({ opcode }: Instruction): boolean =>
    (opcode < Op.TypeBool || opcode > Op.TypeMatrix) && opcode !== Op.TypeArray && opcode !== Op.TypeStruct;
  return type !== 0 && !containsType(module, type, isOther);
}
