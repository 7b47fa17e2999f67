import type { Block } from './block.ts';
import { type Capability, type Decoration, Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';
import { type Id, Instruction, type InstructionList } from './instruction.ts';
import { isAnnotation, isDirectDecoration, isName } from './opcodes.ts';
import { PrimitiveEditor } from './primitive-editor.ts';
import { encodeString } from './strings.ts';

/** The one door for changes to a module. */
export class Editor extends PrimitiveEditor {
  insertBefore(anchor: Instruction, instruction: Instruction): Instruction {
    return this.insert(anchor.list as InstructionList, instruction, anchor);
  }

  /** After a label means first in its block. */
  insertAfter(anchor: Instruction, instruction: Instruction): Instruction {
    const list = anchor.list as InstructionList;
    return this.insert(list, instruction, anchor.opcode === Op.Label ? list.first : anchor.next);
  }

  append(block: Block, instruction: Instruction): Instruction {
    return this.insert(block.body, instruction);
  }

  prepend(block: Block, instruction: Instruction): Instruction {
    return this.insert(block.body, instruction, block.body.first);
  }

  /** Appends a type, constant or global variable. */
  addGlobal(instruction: Instruction): Instruction {
    return this.insert(this.module.globals, instruction);
  }

  /** The first such type, constant or OpUndef that `suits`. If there is none, it is appended with the id from `newId`. */
  requireGlobal(opcode: Op, type: Id, operands: readonly number[], newId: () => Id, suits?: (id: Id) => boolean): Id {
    return (
      this.module.findGlobal(opcode, type, operands, suits) ||
      this.addGlobal(new Instruction(opcode, type, newId(), operands)).id
    );
  }

  moveBefore(anchor: Instruction, instruction: Instruction): void {
    this.move(anchor.list as InstructionList, instruction, anchor);
  }

  /** Replaces one word, an id by an id or a literal by a literal, where that leaves the layout as it is. */
  setOperand(instruction: Instruction, index: number, word: number): void {
    const operands = instruction.operands.slice();
    operands[index] = word;
    this.reshape(instruction, instruction.opcode, operands, instruction.idSlots, instruction.typeId, instruction.id);
  }

  setOperands(instruction: Instruction, operands: readonly number[]): void {
    this.rewrite(instruction, instruction.opcode, operands);
  }

  appendOperands(instruction: Instruction, ...words: number[]): void {
    this.setOperands(instruction, [...instruction.operands, ...words]);
  }

  setType(instruction: Instruction, typeId: Id): void {
    this.reshape(instruction, instruction.opcode, instruction.operands, instruction.idSlots, typeId, instruction.id);
  }

  /** Gives an instruction another result id. Its users keep the old one. */
  setId(instruction: Instruction, id: Id): void {
    this.reshape(instruction, instruction.opcode, instruction.operands, instruction.idSlots, instruction.typeId, id);
  }

  /** Passes each id operand of one instruction through `rename`. */
  renameOperands(instruction: Instruction, rename: (id: Id, slot: number) => Id): void {
    const { opcode, operands, idSlots, typeId, id } = instruction;
    let renamed: number[] | undefined;
    for (const slot of idSlots) {
      const to = rename(operands[slot], slot);
      if (to === operands[slot]) continue;
      renamed ??= operands.slice();
      renamed[slot] = to;
    }
    if (renamed) this.reshape(instruction, opcode, renamed, idSlots, typeId, id);
  }

  /** Replaces the uses of an id that `applies` picks: by default all but names and decorations. */
  replaceUses(from: Id, to: Id, applies: (user: Instruction, slot: number) => boolean = isRealUse): void {
    for (const user of this.module.usersOf(from).slice()) {
      this.renameOperands(user, (id, slot) => (id === from && applies(user, slot) ? to : id));
    }
  }

  /** Removes an instruction with its names and decorations. */
  erase(instruction: Instruction): void {
    if (instruction.id !== 0) this.removeNamesAndDecorations(instruction.id);
    this.remove(instruction);
  }

  /** Removes a block and its instructions with their names and decorations. */
  eraseBlock(block: Block): void {
    while (block.body.last) this.erase(block.body.last);
    this.removeNamesAndDecorations(block.id);
    this.removeBlock(block);
  }

  removeNamesAndDecorations(id: Id): void {
    for (const user of this.module.usersOf(id).slice()) {
      const { opcode, operands } = user;
      if (isName(opcode) || (isAnnotation(opcode) && operands[0] === id)) this.remove(user);
      else if (opcode === Op.GroupDecorate || opcode === Op.GroupMemberDecorate) {
        const stride = opcode === Op.GroupDecorate ? 1 : 2;
        const kept = operands.slice();
        // As in spirv-fuzz, the last target fills the gap.
        for (let at = 1; at < kept.length; ) {
          if (kept[at] === id) kept.copyWithin(at, -stride).length -= stride;
          else at += stride;
        }
        if (kept.length > 1) this.setOperands(user, kept);
        else this.remove(user);
      }
    }
  }

  decorate(id: Id, decoration: Decoration, ...literals: number[]): Instruction {
    return this.insert(this.module.annotations, new Instruction(Op.Decorate, 0, 0, [id, decoration, ...literals]));
  }

  /** Gives `to` the decorations of `from`, those that come through groups too. */
  copyDecorations(from: Id, to: Id): void {
    for (const user of this.module.usersOf(from).slice()) {
      const { opcode, operands } = user;
      if (isDirectDecoration(opcode) && operands[0] === from) {
        this.insert(this.module.annotations, new Instruction(opcode, 0, 0, operands.with(0, to)));
      } else if (opcode === Op.GroupDecorate) this.appendOperands(user, to);
      else if (opcode === Op.GroupMemberDecorate) {
        for (let at = 1; at < operands.length; at += 2)
          if (operands[at] === from) this.appendOperands(user, to, operands[at + 1]);
      }
    }
  }

  requireCapability(capability: Capability): void {
    if (!this.module.declares(capability))
      this.insert(this.module.capabilities, new Instruction(Op.Capability, 0, 0, [capability]));
  }

  requireExtension(name: string): void {
    if (!this.module.hasExtension(name))
      this.insert(this.module.extensions, new Instruction(Op.Extension, 0, 0, encodeString(name)));
  }

  insertBlockAfter(anchor: Block, label: Id): Block {
    return this.insertBlock(anchor.fn, anchor.index + 1, label);
  }

  insertBlockBefore(anchor: Block, label: Id): Block {
    return this.insertBlock(anchor.fn, anchor.index, label);
  }

  appendBlock(fn: SpirvFunction, label: Id): Block {
    return this.insertBlock(fn, fn.blocks.length, label);
  }

  /** Moves `first` and all that follows it in its block to the end of `target`. */
  moveRestOfBlock(first: Instruction, target: Block): void {
    for (let at: Instruction | undefined = first; at; ) {
      const next: Instruction | undefined = at.next;
      this.move(target.body, at);
      at = next;
    }
  }

  /**
   * Moves `cut` and all that follows it into a new block right after its own, and renames that block in
   * its successors' OpPhis. The head is left without a terminator, for the caller to add.
   */
  splitBefore(cut: Instruction, label: Id): Block {
    const head = cut.block as Block;
    const tail = this.insertBlockAfter(head, label);
    this.moveRestOfBlock(cut, tail);
    for (const next of tail.successors) this.renamePhiParent(next, head.id, label);
    return tail;
  }

  /** Makes the OpPhis of `block` take from `to` what they took from `from`. */
  renamePhiParent(block: Block, from: Id, to: Id): void {
    for (const phi of block.phis) this.renameOperands(phi, (id, slot) => (slot % 2 === 1 && id === from ? to : id));
  }

  /** Drops from the OpPhis of `block` the pair for a predecessor. */
  removePhiParent(block: Block, parent: Id): void {
    for (const phi of block.phis)
      this.setOperands(
        phi,
        phi.operands.filter((_, at) => phi.operands[at | 1] !== parent),
      );
  }

  /** Points the edges from `block` to `from` at `to`. OpPhis are the caller's business. */
  retarget(block: Block, from: Id, to: Id): void {
    this.renameOperands(block.terminator, (id) => (id === from ? to : id));
  }
}

/** Whether a user needs the id's value, rather than naming or decorating it. */
export function isRealUse({ opcode }: Instruction): boolean {
  return !isName(opcode) && !isAnnotation(opcode);
}
