// Cuts that delete one instruction and give its users something else.
import { isAvailableBefore } from '../../spirv/availability.ts';
import { isRealUse } from '../../spirv/editor.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isConstant, isMerge, isTerminator } from '../../spirv/opcodes.ts';
import { type Cut, isData, type Pass, type Surgery } from './surgery.ts';

/** Users come before what they use, so that few stand-ins are needed. */
function codeOf(module: Module): Instruction[] {
  const all = module.functions.flatMap((fn) => fn.instructions());
  return all.filter(({ opcode }) => !isTerminator(opcode) && !isMerge(opcode)).reverse();
}

export function dropCode(module: Module): Cut[] {
  return codeOf(module).map((subject) => ({ subject, make: (surgery) => surgery.delete(subject) }));
}

/** `find` answers the value that takes an instruction's place, or 0. */
function substituting(find: (surgery: Surgery, instruction: Instruction) => Id | undefined): Pass {
  return (module) =>
    codeOf(module).map((subject) => ({
      subject,
      make(surgery) {
        const value = module.usersOf(subject.id).some(isRealUse) && find(surgery, subject);
        return value ? surgery.substitute(subject, value) : false;
      },
    }));
}

/** A computed operand of the same type or, for a load, what was stored. */
export const useOperand: Pass = substituting(({ module }, instruction) => {
  const { opcode, operands, idSlots, typeId } = instruction;
  const sources =
    opcode === Op.Load
      ? module
          .usersOf(operands[0])
          .flatMap((user) => (user.opcode === Op.Store ? user.operands[1] : []))
          .reverse()
      : idSlots.map((slot) => operands[slot]);
  const fitting = sources.filter(
    (id) => module.typeOf(id) === typeId && !module.function(id) && isAvailableBefore(module, id, instruction),
  );
  return fitting.find((id) => module.definition(id)?.fn) ?? fitting[0];
});

/** The nearest value of the same type that is computed on the way here. */
export const useEarlierValue: Pass = substituting((_, instruction) => {
  const { typeId, fn } = instruction;
  let { block, previous } = instruction;
  while (block) {
    for (; previous; previous = previous.previous) if (previous.typeId === typeId) return previous.id;
    block = fn?.dominators.parentOf(block);
    previous = block?.terminator;
  }
  return fn?.parameters.find((parameter) => parameter.typeId === typeId)?.id;
});

/** For the sources of unknown values: a compiler folds code on constants away, but may keep that on OpUndef. */
export const useUndef: Pass = substituting((surgery, { opcode, typeId }) =>
  (opcode === Op.Load || opcode === Op.Phi) && isData(surgery.module, typeId) ? surgery.declare(Op.Undef, typeId) : 0,
);

/** Global variables go with their users, and constants give way to one of their type. */
export function dropGlobalValues(module: Module): Cut[] {
  const values = module.globals
    .toArray()
    .filter(({ opcode }) => isConstant(opcode) || opcode === Op.Variable || opcode === Op.Undef);
  return values.reverse().map((subject) => ({
    subject,
    make(surgery) {
      if (subject.opcode === Op.Variable) return surgery.delete(subject);
      const other = module.globals.toArray().find((each) => each !== subject && each.typeId === subject.typeId);
      if (other && module.globals.precedes(subject, other) && other.idSlots.length === 0)
        surgery.moveBefore(subject, other);
      if (other) return surgery.substitute(subject, other.id);
      return subject.idSlots.length > 0 && surgery.rewrite(subject, Op.ConstantNull, []);
    },
  }));
}
