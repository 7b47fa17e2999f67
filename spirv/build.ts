import { Op, type StorageClass } from './enums.generated.ts';
import { type Id, Instruction } from './instruction.ts';

/** A new instruction with a result type and id. */
export function value(opcode: Op, type: Id, id: Id, ...operands: number[]): Instruction {
  return new Instruction(opcode, type, id, operands);
}

/** A new instruction with no result. */
export function statement(opcode: Op, ...operands: number[]): Instruction {
  return new Instruction(opcode, 0, 0, operands);
}

export function typeDeclaration(opcode: Op, id: Id, ...operands: number[]): Instruction {
  return new Instruction(opcode, 0, id, operands);
}

/** An `initialiser` of 0 means none. */
export function variable(pointerType: Id, id: Id, storageClass: StorageClass, initialiser: Id = 0): Instruction {
  return new Instruction(Op.Variable, pointerType, id, initialiser ? [storageClass, initialiser] : [storageClass]);
}

export function branch(target: Id): Instruction {
  return statement(Op.Branch, target);
}

export function branchIf(condition: Id, whenTrue: Id, whenFalse: Id): Instruction {
  return statement(Op.BranchConditional, condition, whenTrue, whenFalse);
}

export function selectionMerge(merge: Id): Instruction {
  return statement(Op.SelectionMerge, merge, 0);
}

export function loopMerge(merge: Id, continueTarget: Id): Instruction {
  return statement(Op.LoopMerge, merge, continueTarget, 0);
}
