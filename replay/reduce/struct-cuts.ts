import { Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import { wordsFor } from '../../spirv/literals.ts';
import type { Module } from '../../spirv/module.ts';
import { elementTypeOf, pointeeOf } from '../../spirv/types.ts';
import type { Cut, Surgery } from './surgery.ts';

/** An operand that picks a member of a struct: a literal, or in an access chain a constant. */
interface Selector {
  readonly user: Instruction;
  readonly slot: number;
  readonly member: number;
  readonly isLiteral: boolean;
}

/** For each opcode that takes a path: the operand that it starts from, and the first index. */
const PATHS: ReadonlyMap<Op, readonly [base: number, first: number]> = new Map([
  [Op.AccessChain, [0, 1]],
  [Op.InBoundsAccessChain, [0, 1]],
  [Op.PtrAccessChain, [0, 2]],
  [Op.InBoundsPtrAccessChain, [0, 2]],
  [Op.ArrayLength, [0, 1]],
  [Op.CompositeExtract, [0, 1]],
  [Op.CompositeInsert, [1, 2]],
]);
const CONSTRUCTORS: readonly Op[] = [Op.CompositeConstruct, Op.ConstantComposite, Op.SpecConstantComposite];
const MEMBER_NOTES: readonly Op[] = [Op.MemberName, Op.MemberDecorate, Op.MemberDecorateString];

function selectorsOf(module: Module, struct: Id): Selector[] {
  const found: Selector[] = [];
  for (const [opcode, [base, first]] of PATHS) {
    for (const user of module.withOpcode(opcode)) {
      const start = module.typeOf(user.operands[base]);
      let type = pointeeOf(module, start) || start;
      for (let slot = first; slot < user.operands.length; slot++) {
        const isLiteral = !user.idSlots.includes(slot);
        const member = isLiteral ? user.operands[slot] : (module.definition(user.operands[slot])?.operands[0] ?? 0);
        if (type === struct) found.push({ user, slot, member, isLiteral });
        type = elementTypeOf(module, type, member);
      }
    }
  }
  return found.sort((a, b) => a.user.serial - b.user.serial);
}

function dropMember(surgery: Surgery, struct: Instruction, dropped: number): boolean {
  const { module } = surgery;
  const selectors = selectorsOf(module, struct.id);
  if (struct.operands.length === 1 || selectors.some(({ member }) => member === dropped)) return false;
  for (const { user, slot, member, isLiteral } of selectors) {
    if (member < dropped) continue;
    const index = isLiteral ? undefined : module.definition(user.operands[slot]);
    const lower = index
      ? surgery.declare(Op.Constant, index.typeId, wordsFor(module, index.typeId, member - 1))
      : member - 1;
    surgery.setOperand(user, slot, lower);
    if (index && module.usersOf(index.id).length === 0) surgery.remove(index);
  }
  for (const note of module.usersOf(struct.id).filter(({ opcode }) => MEMBER_NOTES.includes(opcode))) {
    if (note.operands[1] === dropped) surgery.remove(note);
    else if (note.operands[1] > dropped) surgery.setOperand(note, 1, note.operands[1] - 1);
  }
  for (const whole of [struct, ...module.withType(struct.id).filter(({ opcode }) => CONSTRUCTORS.includes(opcode))]) {
    surgery.setOperands(whole, whole.operands.toSpliced(dropped, 1));
  }
  return true;
}

/** Struct members that nothing picks. The last come first, so that the others keep their numbers. */
export function dropMembers(module: Module): Cut[] {
  const structs = module.globals.toArray().filter(({ opcode }) => opcode === Op.TypeStruct);
  return structs.flatMap((subject) =>
    subject.operands
      .map((_, part): Cut => ({ subject, part, make: (surgery) => dropMember(surgery, subject, part) }))
      .reverse(),
  );
}
