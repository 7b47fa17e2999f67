import { Block } from './block.ts';
import { Op } from './enums.generated.ts';
import { SpirvFunction } from './function.ts';
import { type Id, Instruction, type InstructionList } from './instruction.ts';
import type { Journal } from './journal.ts';
import type { Module } from './module.ts';
import { isDirectDecoration, isMerge, isTerminator } from './opcodes.ts';
import { idSlotsOf } from './operands.ts';

/**
 * The few edits that all others are made of. Each keeps the module's look-ups current, raises the
 * id bound over any id it defines, drops the analyses that it outdates and records its own inverse.
 * An inverse is bound, as an arrow function would cost each call an allocation even while nothing is recorded.
 */
export class PrimitiveEditor {
  readonly module: Module;
  /** Sees each instruction that comes, goes or changes, perhaps more than once. */
  watcher: ((instruction: Instruction) => void) | undefined = undefined;
  protected readonly journal: Journal;

  constructor(module: Module) {
    this.module = module;
    this.journal = module.journal;
  }

  /** Puts an instruction that is in no module before `anchor`, or last in `list`. */
  insert(list: InstructionList, instruction: Instruction, anchor?: Instruction): Instruction {
    // A copied OpSwitch knows its layout already, while its new selector may not be defined yet.
    if (instruction.opcode !== Op.Switch || instruction.idSlots.length === 0) {
      instruction.idSlots = idSlotsOf(instruction.opcode, instruction.operands, this.module);
    }
    const { typeTraits, globals } = this.module;
    list.link(instruction, anchor);
    this.enter(instruction);
    // A new declaration says nothing about the old ones.
    if (list === globals) this.module.typeTraits = typeTraits;
    if (this.journal.recording) this.journal.record(this.remove.bind(this, instruction));
    return instruction;
  }

  /** Takes an instruction out, leaving whatever mentions it. See also `Editor.erase`. */
  remove(instruction: Instruction): void {
    const list = instruction.list as InstructionList;
    const anchor = instruction.next;
    this.leave(instruction);
    list.unlink(instruction);
    if (this.journal.recording) this.journal.record(this.insert.bind(this, list, instruction, anchor));
  }

  /** Moves an instruction before `anchor`, or to the end of `list`. */
  move(list: InstructionList, instruction: Instruction, anchor?: Instruction): void {
    if (instruction === anchor) return;
    const oldList = instruction.list as InstructionList;
    const oldAnchor = instruction.next;
    this.touch(instruction);
    oldList.unlink(instruction);
    list.link(instruction, anchor);
    this.touch(instruction);
    if (this.journal.recording) this.journal.record(this.move.bind(this, oldList, instruction, oldAnchor));
  }

  /** Changes an instruction where it stands. Users of a changed result id are left as they are. */
  rewrite(
    instruction: Instruction,
    opcode: Op,
    operands: readonly number[],
    typeId: Id = instruction.typeId,
    id: Id = instruction.id,
  ): void {
    const keepsLayout =
      opcode === Op.Switch && instruction.opcode === opcode && operands.length === instruction.operands.length;
    const slots =
      keepsLayout && !this.module.definition(operands[0])
        ? instruction.idSlots
        : idSlotsOf(opcode, operands, this.module);
    this.reshape(instruction, opcode, operands, slots, typeId, id);
  }

  setLines(instruction: Instruction, lines: readonly Instruction[] | undefined): void {
    const old = instruction.lines;
    this.markEdited();
    instruction.lines = lines;
    if (this.journal.recording) this.journal.record(this.setLines.bind(this, instruction, old));
  }

  /** Makes an empty block at position `index` of the function's layout. */
  insertBlock(fn: SpirvFunction, index: number, label: Id): Block {
    const block = new Block(fn, new Instruction(Op.Label, 0, label));
    this.attachBlock(block, fn, index);
    return block;
  }

  /** Takes a block and its instructions out, leaving whatever mentions them. */
  removeBlock(block: Block): void {
    while (block.body.last) this.remove(block.body.last);
    this.detachBlock(block);
  }

  /** Moves a block with its instructions so that it ends up at position `index` of `fn`. */
  moveBlock(block: Block, fn: SpirvFunction, index: number): void {
    this.detachBlock(block);
    this.attachBlock(block, fn, index);
  }

  /** Makes a function with no parameters or blocks from its OpFunction, last in the module by default. */
  insertFunction(definition: Instruction, index: number = this.module.functions.length): SpirvFunction {
    const fn = new SpirvFunction(this.module);
    this.attachFunction(fn, index);
    this.insert(fn.header, definition);
    this.insert(fn.footer, new Instruction(Op.FunctionEnd, 0, 0));
    return fn;
  }

  /** Takes a function and all it holds out, leaving whatever mentions them. */
  removeFunction(fn: SpirvFunction): void {
    while (fn.blocks.length > 0) this.removeBlock(fn.blocks[fn.blocks.length - 1]);
    for (const list of [fn.footer, fn.header]) while (list.last) this.remove(list.last);
    this.detachFunction(fn);
  }

  moveFunction(fn: SpirvFunction, index: number): void {
    this.detachFunction(fn);
    this.attachFunction(fn, index);
  }

  /** Raises the id bound over an id, whether or not anything comes to define it. */
  reserveId(id: Id): void {
    if (id >= this.module.bound) this.setHeader('bound', id + 1);
  }

  setHeader(field: 'bound' | 'version', value: number): void {
    const old = field === 'bound' ? this.module.bound : this.module.version;
    this.markEdited();
    if (field === 'bound') this.module.bound = value;
    else this.module.version = value;
    if (this.journal.recording) this.journal.record(this.setHeader.bind(this, field, old));
  }

  protected reshape(
    instruction: Instruction,
    opcode: Op,
    operands: readonly number[],
    slots: readonly number[],
    typeId: Id,
    id: Id,
  ): void {
    const { index } = this.module;
    const { opcode: oldOpcode, operands: oldOperands, idSlots: oldSlots, typeId: oldType, id: oldId } = instruction;
    const keepsIdentity = opcode === oldOpcode && typeId === oldType && id === oldId && instruction.block !== undefined;
    const keepsGraph = keepsIdentity && keepsTargets(opcode, oldOperands, operands);
    if (keepsGraph) this.touchContent(instruction);
    else this.touch(instruction);
    if (!keepsIdentity) index.removeIdentity(instruction);

    instruction.opcode = opcode;
    instruction.typeId = typeId;
    instruction.id = id;
    instruction.operands = operands;
    instruction.idSlots = slots;
    for (let at = 0; at < oldSlots.length; at++) {
      const used = oldOperands[oldSlots[at]];
      const stays = at < slots.length && operands[slots[at]] === used;
      if (!stays && !instruction.uses(used)) index.removeUser(used, instruction);
    }
    for (let at = 0; at < slots.length; at++) {
      const used = operands[slots[at]];
      if (at >= oldSlots.length || oldOperands[oldSlots[at]] !== used) index.addUser(used, instruction);
    }

    if (!keepsIdentity) {
      index.addIdentity(instruction);
      this.reserveId(id);
      this.touch(instruction);
    }
    if (this.journal.recording) {
      this.journal.record(this.reshape.bind(this, instruction, oldOpcode, oldOperands, oldSlots, oldType, oldId));
    }
  }

  private attachBlock(block: Block, fn: SpirvFunction, index: number): void {
    block.fn = block.body.fn = fn;
    block.label.list = block.body;
    block.label.block = block;
    block.forgetSuccessors();
    const { blocks } = fn;
    for (let at = blocks.push(block) - 1; at > index; at--) place(blocks, blocks[at - 1], at);
    place(blocks, block, index);
    this.enter(block.label);
    if (this.journal.recording) this.journal.record(this.detachBlock.bind(this, block));
  }

  private detachBlock(block: Block): void {
    const { fn, index } = block;
    this.leave(block.label);
    block.label.list = block.label.block = undefined;
    const { blocks } = fn;
    for (let at = index + 1; at < blocks.length; at++) place(blocks, blocks[at], at - 1);
    blocks.pop();
    if (this.journal.recording) this.journal.record(this.attachBlock.bind(this, block, fn, index));
  }

  private attachFunction(fn: SpirvFunction, index: number): void {
    this.markEdited();
    this.module.functions.splice(index, 0, fn);
    if (this.journal.recording) this.journal.record(this.detachFunction.bind(this, fn));
  }

  private detachFunction(fn: SpirvFunction): void {
    const index = this.module.functions.indexOf(fn);
    this.markEdited();
    this.module.functions.splice(index, 1);
    if (this.journal.recording) this.journal.record(this.attachFunction.bind(this, fn, index));
  }

  private enter(instruction: Instruction): void {
    this.module.index.add(instruction);
    this.module.size++;
    this.touch(instruction);
    this.reserveId(instruction.id);
  }

  private leave(instruction: Instruction): void {
    this.touch(instruction);
    this.module.index.remove(instruction);
    this.module.size--;
  }

  /** Notes that an instruction came, went or changed, and drops the control-flow analyses if it shapes them. */
  private touch(instruction: Instruction): void {
    this.touchContent(instruction);
    const { opcode, block } = instruction;
    if (!block || opcode < Op.LoopMerge) return;
    if (opcode === Op.Label) {
      for (const user of this.module.usersOf(instruction.id)) user.block?.forgetSuccessors();
    } else if (isTerminator(opcode) || isMerge(opcode)) block.forgetSuccessors();
    else return;
    block.fn.forgetControlFlow();
  }

  private touchContent(instruction: Instruction): void {
    this.markEdited();
    const { fn } = instruction;
    if (fn) fn.noteEdit();
    else if (bearsOnTypes(this.module, instruction)) this.module.typeTraits = undefined;
    this.watcher?.(instruction);
    if (instruction.opcode === Op.Capability) this.module.enabled = undefined;
  }

  /** From now on the module is no longer written as it was read. */
  markEdited(): void {
    if (this.module.isEdited) return;
    this.module.isEdited = true;
    if (this.journal.recording) this.recordPristine();
  }

  private recordPristine(): void {
    this.journal.record(() => {
      this.module.isEdited = false;
    });
  }
}

function bearsOnTypes(module: Module, { opcode, operands, list }: Instruction): boolean {
  if (isDirectDecoration(opcode)) return !module.typeOf(operands[0]);
  return opcode !== Op.Variable && list !== module.entryPoints && list !== module.names;
}

function place(blocks: Block[], block: Block, index: number): void {
  blocks[index] = block;
  block.index = index;
}

/** Whether new operands leave the control-flow graph as it was. */
function keepsTargets(opcode: Op, before: readonly number[], after: readonly number[]): boolean {
  switch (opcode) {
    case Op.Branch:
    case Op.SelectionMerge:
      return before[0] === after[0];
    case Op.LoopMerge:
      return before[0] === after[0] && before[1] === after[1];
    case Op.BranchConditional:
      return before[1] === after[1] && before[2] === after[2];
    case Op.Switch:
      for (let at = 1; at < before.length; at++) if (before[at] !== after[at]) return false;
      return before.length === after.length;
    default:
      return true;
  }
}
