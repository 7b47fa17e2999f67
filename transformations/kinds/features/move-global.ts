import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isConstant } from '../../../spirv/opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';

/** Keeps the cost of a step from following the module's size. */
const MAX_USERS = 64;
const MOVED: readonly Op[] = [
  Op.Variable,
  Op.Variable,
  Op.Constant,
  Op.ConstantComposite,
  Op.SpecConstant,
  Op.TypePointer,
  Op.TypeStruct,
  Op.TypeArray,
  Op.TypeFunction,
  Op.Undef,
];

/** Moves a type, constant or global variable among the others. Meaning is preserved: each still follows what it uses. */
export const moveGlobal = defineTransformation({
  kind: 'move_global',
  summary: 'Moves a type, constant or global variable among the others.',
  weight: 1,
  freshIds: () => [],

  check({ module }, { globalId, beforeId }) {
    const [subject, anchor] = [module.definition(globalId), module.definition(beforeId)];
    if (!subject || !isMovable(module, subject)) return refuse('not-a-movable-global');
    if (beforeId !== 0 && anchor?.list !== module.globals) return refuse('no-such-place');
    if (anchor === subject || anchor === subject.next) return refuse('already-there');
    const isBeforeAnchor = (other: Instruction): boolean => !anchor || module.globals.precedes(other, anchor);
    const keepsOrder = isBeforeAnchor(subject)
      ? usersOf(module, subject)?.every((user) => !isBeforeAnchor(user))
      : needsOf(module, subject).every(isBeforeAnchor);
    return keepsOrder ? accept({ subject, anchor }) : refuse('use-before-definition');
  },

  apply({ module, edit }, { subject, anchor }) {
    edit.move(module.globals, subject, anchor);
  },

  propose({ module, choose }) {
    const { globals } = module;
    const opcode = choose.find(MOVED, (each) => module.withOpcode(each).length > 0);
    const subject = opcode && choose.find(module.withOpcode(opcode), (at) => isMovable(module, at));
    if (!subject) return undefined;
    // As late or as early as it can go, where no front end would put it.
    const inOrder = (all: Instruction[]): Instruction[] => all.sort((a, b) => (globals.precedes(a, b) ? -1 : 1));
    const earliest = inOrder(needsOf(module, subject)).at(-1)?.next ?? globals.first;
    const users = earliest === subject || choose.chance() ? usersOf(module, subject) : undefined;
    return { globalId: subject.id, beforeId: (users ? inOrder(users)[0] : earliest)?.id ?? 0 };
  },
});

function isMovable(module: Module, { opcode, typeId, id, operands, list, next }: Instruction): boolean {
  if (list !== module.globals || module.hasUnknownOpcodes) return false;
  // Look-ups take the first of several twins, and do not notice a move.
  if (module.findGlobal(opcode, typeId, operands, (other) => other !== id) !== 0) return false;
  // What has no id may continue the instruction before it.
  if (
    next?.id === 0 ||
    (opcode === Op.TypePointer && module.withOpcode(Op.TypeForwardPointer).some((at) => at.uses(id)))
  )
    return false;
  return (
    (opcode >= Op.TypeVoid && opcode <= Op.TypeFunction) ||
    isConstant(opcode) ||
    opcode === Op.Variable ||
    opcode === Op.Undef
  );
}

function needsOf(module: Module, { typeId, operands, idSlots }: Instruction): Instruction[] {
  const needs = [typeId, ...idSlots.map((slot) => operands[slot])].map((id) => module.definition(id));
  return needs.filter((need): need is Instruction => need?.list === module.globals);
}

/** The globals that use it, or undefined if it has too many users to look at. */
function usersOf(module: Module, { id }: Instruction): Instruction[] | undefined {
  const [users, typed] = [module.usersOf(id), module.withType(id)];
  if (users.length + typed.length > MAX_USERS) return undefined;
  return [...users, ...typed].filter(({ list }) => list === module.globals);
}
