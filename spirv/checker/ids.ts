// Whether an instruction's words fit the grammar, and its ids are defined where it may use them.

import { instructionDominates } from '../availability.ts';
import { Op } from '../enums.generated.ts';
import { extendedGrammar, type OperandKind } from '../grammar.ts';
import type { Id, Instruction } from '../instruction.ts';
import type { Module } from '../module.ts';
import { isNonSemanticSet } from '../non-semantic.ts';
import { isAnnotation, isExtInst, isName, isTypeDeclaration } from '../opcodes.ts';
import { walkOperands } from '../operands.ts';
import type { Complaint } from './rule.ts';

const ignore = (): void => {};

export function checkOperandGrammar(module: Module, { opcode, operands }: Instruction): Complaint {
  if (opcode === Op.ExtInst && module.extendedSetName(operands[0]) === 'GLSL.std.450') {
    if (!extendedGrammar('GLSL.std.450')?.instruction(operands[1]))
      return `GLSL.std.450 has no instruction ${operands[1]}`;
  }
  if (walkOperands(opcode, operands, module, ignore)) return undefined;
  // Newer versions of a non-semantic set add operands.
  if (isExtInst(opcode) && operands.length >= 2 && isNonSemanticSet(module.extendedSetName(operands[0]))) {
    return undefined;
  }
  let stranger: string | undefined;
  walkOperands(opcode, operands, module, (kind, start) => {
    if (!isKnownValue(kind, operands[start])) stranger = `${operands[start]} is no ${kind.name}`;
  });
  if (!stranger) return 'it has too few or too many operands';
  // An extension that is newer than our grammar may have brought the value.
  return module.extensions.size > 0 ? undefined : stranger;
}

function isKnownValue({ category, enumerants }: OperandKind, word: number): boolean {
  if (category !== 'BitEnum') return category !== 'ValueEnum' || enumerants.has(word);
  for (let rest = word; rest !== 0; rest &= rest - 1) if (!enumerants.has((rest & -rest) >>> 0)) return false;
  return true;
}

export function usesUndefinedId(module: Module, { typeId, operands, idSlots }: Instruction): boolean {
  return (typeId !== 0 && !module.definition(typeId)) || idSlots.some((slot) => !module.definition(operands[slot]));
}

export function checkIds(module: Module, user: Instruction): Complaint {
  const { id, typeId, operands, idSlots } = user;
  if (user.list && id >= module.bound) return `its id is not below the module's bound of ${module.bound}`;
  if (typeId !== 0 || user.opcode === Op.SpecConstantOp) {
    const type = module.definition(typeId);
    if (!type || !isTypeDeclaration(type.opcode)) return `%${typeId} is not a type`;
    if (!comesBefore(module, type, user)) return `%${typeId} is used before its definition`;
  }
  for (const slot of idSlots) {
    const definition = module.definition(operands[slot]);
    if (!definition) return `%${operands[slot]} is never defined`;
    const complaint = checkUse(module, definition, user, slot);
    if (complaint) return `%${definition.id} ${complaint}`;
  }
  return undefined;
}

function checkUse(module: Module, definition: Instruction, user: Instruction, slot: number): Complaint {
  if (definition.opcode === Op.Function && user.block && !mayNameFunction(user, slot))
    return 'is a function, not a value';
  if (!mayComeLater(module, definition, user) && !comesBefore(module, definition, user)) {
    return 'is used before its definition';
  }
  if (!user.block || !definition.fn || definition.opcode === Op.Label) return undefined;
  if (definition.opcode === Op.FunctionParameter && definition.fn !== user.fn) return 'belongs to another function';
  if (!definition.block || !user.block.isReachable) return undefined;
  if (user.opcode !== Op.Phi) return instructionDominates(definition, user) ? undefined : 'does not dominate this use';
  const parent = module.block(user.operands[slot + 1]);
  if (!parent?.isReachable || definition.block.dominates(parent)) return undefined;
  return `does not dominate the predecessor %${parent.id}`;
}

/** Kernel enqueueing, debug information and extensions take functions as operands too. */
function mayNameFunction({ opcode }: Instruction, slot: number): boolean {
  return opcode === Op.FunctionCall ? slot === 0 : opcode === Op.ExtInst || opcode > Op.Unreachable;
}

function mayComeLater(module: Module, definition: Instruction, user: Instruction): boolean {
  const { opcode } = user;
  if (definition.opcode === Op.Label || definition.opcode === Op.Function) return user.list !== undefined;
  if (isTypeDeclaration(opcode)) return isDeclaredForward(module, definition.id);
  if (opcode === Op.ExtInst) return module.extendedSetName(user.operands[0]).includes('DebugInfo');
  return (
    opcode === Op.Phi ||
    opcode === Op.EntryPoint ||
    opcode === Op.ExecutionMode ||
    opcode === Op.TypeForwardPointer ||
    isName(opcode) ||
    isAnnotation(opcode) ||
    // Extensions make their own exceptions.
    (opcode > Op.NoLine && !user.block) ||
    opcode === Op.ExtInstWithForwardRefsKHR
  );
}

function isDeclaredForward(module: Module, id: Id): boolean {
  return module.usersOf(id).some(({ opcode }) => opcode === Op.TypeForwardPointer);
}

/** In layout order. A user that is in no list counts as the last global. */
function comesBefore(module: Module, definition: Instruction, user: Instruction): boolean {
  const { list, fn } = definition;
  if (!list || !user.list) return !fn;
  if (list === user.list) return list.precedes(definition, user);
  if (!fn) return user.fn !== undefined || module.sections.indexOf(list) < module.sections.indexOf(user.list);
  if (fn !== user.fn) return user.fn !== undefined && module.functions.indexOf(fn) < module.functions.indexOf(user.fn);
  if (definition.block && user.block) return definition.block.index < user.block.index;
  return list === fn.header || user.list === fn.footer;
}
