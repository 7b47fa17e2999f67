// Each use of an undefined value may differ, so steps keep such values out of indexes and of new memory.

import { instructionDominates } from '../../../spirv/availability.ts';
import { isRealUse } from '../../../spirv/editor.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { derivesPointer, isSpecConstant, UNDEFINED_LANE } from '../../../spirv/opcodes.ts';
import { isOwnClass } from '../../../spirv/types.ts';
import { isConstantMemory, type Pointer, pointerOf } from '../pointers/pointers.ts';

/** How many instructions one proof may look at. */
const BUDGET = 48;

/** Free of effects, yet undefined for some operands. */
const PARTLY_DEFINED: readonly Op[] = [
  Op.Undef,
  Op.ExtInst,
  Op.FRem,
  Op.FMod,
  Op.BitFieldInsert,
  Op.BitFieldSExtract,
  Op.BitFieldUExtract,
];

class Proof {
  private left = BUDGET;
  /** What is being proved already may be assumed, which closes the cycles that loops make. */
  private readonly assumed: Id[] = [];

  constructor(private readonly module: Module) {}

  value(id: Id): boolean {
    const { module } = this;
    const definition = module.definition(id);
    if (!definition || this.left-- <= 0) return false;
    const { opcode, operands } = definition;
    if (opcode === Op.Constant || opcode === Op.Label || this.assumed.includes(id)) return true;
    if (!definition.block) {
      if (opcode === Op.Undef || opcode === Op.FunctionParameter || opcode === Op.SpecConstantOp) return false;
      return (!isSpecConstant(opcode) && opcode !== Op.ConstantComposite) || this.operands(definition);
    }
    this.assumed.push(id);
    if (opcode === Op.Load) {
      const pointer = pointerOf(module, operands[0]);
      return pointer !== undefined && this.memory(pointer, definition);
    }
    if (opcode >= Op.ShiftRightLogical && opcode <= Op.ShiftLeftLogical) {
      const amount = module.definition(operands[1]);
      return amount?.opcode === Op.Constant && amount.operands[0] < 8 && this.value(operands[0]);
    }
    if (PARTLY_DEFINED.includes(opcode) || (opcode === Op.VectorShuffle && operands.includes(UNDEFINED_LANE)))
      return false;
    return opcode !== Op.FunctionCall && effectsOf(module, definition) === Effect.None && this.operands(definition);
  }

  memory(pointer: Pointer, anchor: Instruction): boolean {
    const { module } = this;
    const { root } = pointer;
    if (root.opcode !== Op.Variable) return false;
    if (!isOwnClass(pointer.storageClass)) return isConstantMemory(module, pointer);
    const users = module.usersOf(root.id);
    if (users.length > this.left) return false;
    const isFilled =
      root.operands.length > 1
        ? this.value(root.operands[1])
        : users.some((user) => user.opcode === Op.Store && user !== anchor && instructionDominates(user, anchor));
    return isFilled && this.writes(root.id);
  }

  private operands({ idSlots, operands }: Instruction): boolean {
    for (let at = 0; at < idSlots.length; at++) if (!this.value(operands[idSlots[at]])) return false;
    return true;
  }

  /** Whether all that is written through the pointer is defined. */
  private writes(pointer: Id): boolean {
    if (this.assumed.includes(pointer)) return true;
    this.assumed.push(pointer);
    return this.module.usersOf(pointer).every((user) => {
      const { opcode, operands } = user;
      if (opcode === Op.Load || !user.block || !isRealUse(user)) return true;
      if (this.left-- <= 0) return false;
      if (opcode === Op.Store) return this.value(operands[1]);
      if (opcode === Op.CopyMemory) return operands[0] !== pointer;
      return derivesPointer(opcode) && this.writes(user.id);
    });
  }
}

/** Whether a short search proves that every bit of the value is defined. */
export function isSurelyDefined(module: Module, id: Id): boolean {
  return new Proof(module).value(id);
}

/** Whether a short search proves that a load before `anchor` would give a defined value. */
export function isSurelyInitialised(module: Module, pointer: Pointer, anchor: Instruction): boolean {
  return new Proof(module).memory(pointer, anchor);
}
