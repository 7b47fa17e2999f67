import { Op } from './enums.generated.ts';
import { IdTable } from './id-table.ts';
import type { Id, Instruction } from './instruction.ts';
import { isAnnotation } from './opcodes.ts';

// Cut from a list of objects, so that V8 sees one kind of array wherever a look-up's answer is read.
const NONE: readonly Instruction[] = [{} as Instruction].slice(1);

/** The tables behind a module's look-ups. The reader fills them and the editor keeps them current. */
export class ModuleIndex {
  readonly definitions: IdTable<Instruction> = new IdTable();
  private readonly users = new IdTable<Instruction[]>();
  private readonly annotators = new IdTable<Instruction[]>();
  private readonly byOpcode = new IdTable<Instruction[]>();
  private readonly byType = new IdTable<Instruction[]>();
  private readonly byContent = new Map<number, Instruction[]>();

  usersOf(id: Id): readonly Instruction[] {
    return this.users.get(id) ?? NONE;
  }

  /** Those of `usersOf` that are decorations, which a much-used id would otherwise bury. */
  annotationsOf(id: Id): readonly Instruction[] {
    return this.annotators.get(id) ?? NONE;
  }

  withOpcode(opcode: Op): readonly Instruction[] {
    return this.byOpcode.get(opcode) ?? NONE;
  }

  withType(type: Id): readonly Instruction[] {
    return this.byType.get(type) ?? NONE;
  }

  /** Types and constants that may be the one described, in creation order. */
  candidatesFor(opcode: Op, type: Id, operands: readonly number[]): readonly Instruction[] {
    return this.byContent.get(contentHash(opcode, type, operands)) ?? NONE;
  }

  add(instruction: Instruction): void {
    this.addIdentity(instruction);
    const { operands, idSlots } = instruction;
    for (let at = 0; at < idSlots.length; at++) this.addUser(operands[idSlots[at]], instruction);
  }

  remove(instruction: Instruction): void {
    this.removeIdentity(instruction);
    for (const slot of instruction.idSlots) this.removeUser(instruction.operands[slot], instruction);
  }

  /** Enters the instruction in every table but that of users. */
  addIdentity(instruction: Instruction): void {
    const { opcode, typeId, id } = instruction;
    if (id !== 0) this.definitions.set(id, instruction);
    instruction.opcodeSlot = appendTo(this.byOpcode, opcode, instruction);
    if (typeId !== 0) instruction.typeSlot = appendTo(this.byType, typeId, instruction);
    if (!isFoundByContent(opcode)) return;
    const hash = contentHash(opcode, typeId, instruction.operands);
    const alike = this.byContent.get(hash);
    if (alike) insertInOrder(alike, instruction);
    else this.byContent.set(hash, [instruction]);
  }

  removeIdentity(instruction: Instruction): void {
    const { opcode, typeId, id } = instruction;
    if (id !== 0 && this.definitions.get(id) === instruction) this.definitions.set(id, undefined);
    fillGap(this.byOpcode, opcode, instruction.opcodeSlot).opcodeSlot = instruction.opcodeSlot;
    if (typeId !== 0) fillGap(this.byType, typeId, instruction.typeSlot).typeSlot = instruction.typeSlot;
    if (isFoundByContent(opcode))
      removeInOrder(this.byContent.get(contentHash(opcode, typeId, instruction.operands)), instruction);
  }

  addUser(id: Id, user: Instruction): void {
    enterInOrder(this.users, id, user);
    if (!user.block && isAnnotation(user.opcode)) enterInOrder(this.annotators, id, user);
  }

  removeUser(id: Id, user: Instruction): void {
    removeInOrder(this.users.get(id), user);
    if (!user.block) removeInOrder(this.annotators.get(id), user);
  }
}

function isFoundByContent(opcode: Op): boolean {
  return (opcode >= Op.TypeVoid && opcode <= Op.ConstantNull) || opcode === Op.Undef;
}

function contentHash(opcode: Op, type: Id, operands: readonly number[]): number {
  let hash = Math.imul(type, 0x9e3779b1) ^ opcode;
  for (let at = 0; at < operands.length; at++) hash = Math.imul((hash ^ (hash >>> 15)) + operands[at], 0x85ebca6b);
  return hash >>> 2;
}

/** Answers the instruction's place in the list. */
function appendTo(table: IdTable<Instruction[]>, key: number, instruction: Instruction): number {
  const list = table.get(key);
  if (list) return list.push(instruction) - 1;
  table.set(key, [instruction]);
  return 0;
}

function enterInOrder(table: IdTable<Instruction[]>, key: number, instruction: Instruction): void {
  const list = table.get(key);
  if (list) insertInOrder(list, instruction);
  else table.set(key, [instruction]);
}

/** Drops a list's element by moving the last one to its slot, and returns the element that moved. */
function fillGap(table: IdTable<Instruction[]>, key: number, slot: number): Instruction {
  const list = table.get(key) as Instruction[];
  const last = list.pop() as Instruction;
  if (slot < list.length) list[slot] = last;
  return last;
}

function placeOf(list: readonly Instruction[], serial: number): number {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (list[middle].serial < serial) low = middle + 1;
    else high = middle;
  }
  return low;
}

function insertInOrder(list: Instruction[], instruction: Instruction): void {
  if (list.length === 0 || list[list.length - 1].serial < instruction.serial) {
    list.push(instruction);
    return;
  }
  const place = placeOf(list, instruction.serial);
  if (list[place] !== instruction) list.splice(place, 0, instruction);
}

function removeInOrder(list: Instruction[] | undefined, instruction: Instruction): void {
  if (!list || list.length === 0) return;
  if (list[list.length - 1] === instruction) {
    list.pop();
    return;
  }
  const place = placeOf(list, instruction.serial);
  if (list[place] === instruction) list.splice(place, 1);
}
