import { Op } from './enums.generated.ts';
import { IdTable } from './id-table.ts';
import type { Id, Instruction } from './instruction.ts';
import { isAnnotation } from './opcodes.ts';

const NONE: readonly Instruction[] = [];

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
    instruction.opcodeSlot = listIn(this.byOpcode, opcode).push(instruction) - 1;
    if (typeId !== 0) instruction.typeSlot = listIn(this.byType, typeId).push(instruction) - 1;
    if (!isFoundByContent(opcode)) return;
    const hash = contentHash(opcode, typeId, instruction.operands);
    const alike = this.byContent.get(hash);
    if (alike) insertInOrder(alike, instruction);
    else this.byContent.set(hash, [instruction]);
  }

  removeIdentity(instruction: Instruction): void {
    const { opcode, typeId, id } = instruction;
    if (id !== 0 && this.definitions.get(id) === instruction) this.definitions.set(id, undefined);
    fillGap(listIn(this.byOpcode, opcode), instruction.opcodeSlot).opcodeSlot = instruction.opcodeSlot;
    if (typeId !== 0) fillGap(listIn(this.byType, typeId), instruction.typeSlot).typeSlot = instruction.typeSlot;
    if (isFoundByContent(opcode))
      removeInOrder(this.byContent.get(contentHash(opcode, typeId, instruction.operands)), instruction);
  }

  addUser(id: Id, user: Instruction): void {
    const users = this.users.get(id);
    if (users) insertInOrder(users, user);
    else this.users.set(id, [user]);
    if (!user.block && isAnnotation(user.opcode)) insertInOrder(listIn(this.annotators, id), user);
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

function listIn(table: IdTable<Instruction[]>, key: number): Instruction[] {
  let list = table.get(key);
  if (!list) {
    list = [];
    table.set(key, list);
  }
  return list;
}

/** Drops `list[slot]` by moving the last element there, and returns the element that moved. */
function fillGap(list: Instruction[], slot: number): Instruction {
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
