import type { Block } from './block.ts';
import type { Op } from './enums.generated.ts';
import type { SpirvFunction } from './function.ts';

/** A result id; 0 means none. Plain numbers convert to it, so operands and messages need no casts. */
export type Id = number & { readonly brand?: 'Id' };

/** The specification's limit: every id is below it. */
export const MAX_ID_BOUND = 4_194_303;

const NONE: readonly number[] = [];
let instructionsMade = 0;

/** The one shape of every instruction. Only the `Editor` changes one that is in a module. */
export class Instruction {
  opcode: Op;
  typeId: Id;
  id: Id;
  /** The words after the result type and id. An edit replaces the array, so it is safe to keep or share. */
  operands: readonly number[];
  /** Which of `operands` are ids. Known once the instruction, or the one it was copied from, is in a module. */
  idSlots: readonly number[] = NONE;
  /** The OpLine, OpNoLine, DebugLine and DebugNoLine that apply to this one. They move and are copied with it. */
  lines: readonly Instruction[] | undefined = undefined;
  /** Whether `lines` only carry over from an earlier instruction of the input. */
  inheritsLines = false;
  /** The DebugScope that covers it, which also moves and is copied with it. */
  scope: Instruction | undefined = undefined;

  previous: Instruction | undefined = undefined;
  next: Instruction | undefined = undefined;
  /** Undefined while the instruction is in no module. */
  list: InstructionList | undefined = undefined;
  /** Undefined for globals, OpFunction and parameters. A label is in its own block. */
  block: Block | undefined = undefined;
  /** Creation order, which is the order that users of an id are listed in. */
  readonly serial: number = instructionsMade++;
  /** Grows along the list while the list is numbered; see `InstructionList.precedes`. */
  order = 0;
  /** Where the module's per-opcode and per-type tables hold this instruction. */
  opcodeSlot = 0;
  typeSlot = 0;

  constructor(opcode: Op, typeId: Id, id: Id, operands: readonly number[] = NONE) {
    this.opcode = opcode;
    this.typeId = typeId;
    this.id = id;
    this.operands = operands;
  }

  /** The function that holds this instruction, parameter or label; undefined for a global. */
  get fn(): SpirvFunction | undefined {
    return this.list?.fn;
  }

  /** A copy that is in no module, with its result id replaced and its id operands passed through `rename`. */
  copy(id: Id = this.id, rename?: (id: Id) => Id): Instruction {
    let operands = this.operands;
    if (rename) {
      const renamed = operands.slice();
      for (const slot of this.idSlots) renamed[slot] = rename(operands[slot]);
      operands = renamed;
    }
    const copy = new Instruction(this.opcode, this.typeId, id, operands);
    copy.idSlots = this.idSlots;
    copy.lines = this.lines;
    copy.scope = this.scope;
    return copy;
  }

  uses(id: Id): boolean {
    for (const slot of this.idSlots) if (this.operands[slot] === id) return true;
    return false;
  }
}

const ORDER_GAP = 1024;

/** A section of the module, a function's header or footer, or a block's body. */
export class InstructionList {
  first: Instruction | undefined = undefined;
  last: Instruction | undefined = undefined;
  size = 0;
  fn: SpirvFunction | undefined;
  readonly block: Block | undefined;
  private numbered = true;

  constructor(fn?: SpirvFunction, block?: Block) {
    this.fn = fn;
    this.block = block;
  }

  /** A snapshot, safe to loop over while editing. Hot loops follow `first` and `next` instead. */
  toArray(): Instruction[] {
    const all: Instruction[] = [];
    for (let at = this.first; at; at = at.next) all.push(at);
    return all;
  }

  /** Whether `a` comes strictly before `b`; both are in this list. */
  precedes(a: Instruction, b: Instruction): boolean {
    if (!this.numbered) {
      let order = 0;
      for (let at = this.first; at; at = at.next, order += ORDER_GAP) at.order = order;
      this.numbered = true;
    }
    return a.order < b.order;
  }

  /** Links `instruction` before `anchor`, or last. For the editor and the reader only. */
  link(instruction: Instruction, anchor: Instruction | undefined): void {
    const previous = anchor ? anchor.previous : this.last;
    instruction.previous = previous;
    instruction.next = anchor;
    instruction.list = this;
    instruction.block = this.block;
    if (previous) previous.next = instruction;
    else this.first = instruction;
    if (anchor) anchor.previous = instruction;
    else this.last = instruction;
    this.size++;

    if (!previous) instruction.order = anchor ? anchor.order - ORDER_GAP : 0;
    else if (!anchor) instruction.order = previous.order + ORDER_GAP;
    else if (anchor.order - previous.order > 1)
      instruction.order = previous.order + ((anchor.order - previous.order) >> 1);
    else this.numbered = false;
  }

  /** For the editor only. */
  unlink(instruction: Instruction): void {
    const { previous, next } = instruction;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.last = previous;
    instruction.previous = instruction.next = instruction.list = instruction.block = undefined;
    this.size--;
  }
}
