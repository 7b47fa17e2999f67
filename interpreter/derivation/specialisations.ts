// Other values for specialisation constants, with which the module stays valid.
import { decorationValue, hasDecoration } from '../../spirv/decorations.ts';
import { Decoration, Op } from '../../spirv/enums.generated.ts';
import { opcodeName } from '../../spirv/grammar.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { isSpecConstant } from '../../spirv/opcodes.ts';
import { isOwnClass } from '../../spirv/types.ts';
import { orStop } from '../machine/halt.ts';
import type { Program } from '../machine/program.ts';
import { SCALARS } from '../machine/scalars.ts';
import { type Brief, briefFor } from './brief.ts';
import type { Dealer } from './styles.ts';

type Declared = Brief['interface']['specConstants'];

const MAX_LENGTH = 256;
/** These have constant operands that only some values suit, such as offsets and cluster sizes. */
const CHOOSY = /^Op(Image|Group|Subgroup|Cooperative)/;

/** Whether it is only ever indexed, in an invocation's own memory, so that any length suits it. */
function isElastic(module: Module, array: Id): boolean {
  return module
    .usersOf(array)
    .every(
      ({ opcode, operands: [storage] }) => opcode === Op.Name || (opcode === Op.TypePointer && isOwnClass(storage)),
    );
}

function mayChange(module: Module, constant: Id): boolean {
  const reached = new Set([constant]);
  const isSafe = ({ opcode, id, fn }: Instruction): boolean => {
    if (fn) return !CHOOSY.test(opcodeName(opcode));
    if (opcode === Op.TypeArray) return isElastic(module, id);
    if (isSpecConstant(opcode)) reached.add(id);
    return isSpecConstant(opcode) || opcode === Op.Name || opcode === Op.Decorate || opcode === Op.Variable;
  };
  for (const id of reached)
    if (hasDecoration(module, id, Decoration.BuiltIn) || !module.usersOf(id).every(isSafe)) return false;
  return true;
}

/** Those that the overrides leave open, and that shape neither the interface nor the workgroup. */
export function openSpecConstants(brief: Brief): Declared {
  const { module } = brief.program;
  const closed = new Set(brief.overrides.specConstants?.map(({ id }) => id));
  const seen = new Set<number>();
  for (const { opcode, id } of module.globals.toArray()) {
    const specId = isSpecConstant(opcode) ? decorationValue(module, id, Decoration.SpecId) : undefined;
    if (specId === undefined) continue;
    if (seen.has(specId) || !mayChange(module, id)) closed.add(specId);
    seen.add(specId);
  }
  return brief.interface.specConstants.filter(({ id }) => !closed.has(id));
}

/** A driver evaluates every constant and sizes every array, used or not. */
function isWellSpecialised(program: Program): boolean {
  const { module } = program;
  const { doubts } = program.copyGlobals();
  const isDefined = ({ id }: Instruction): boolean =>
    program.hasSlot(id) &&
    !doubts.subarray(program.slot(id), program.slot(id) + program.layoutOf(id).cells).includes(Number.NaN);
  const isSized = ({ id, operands: [, length] }: Instruction): boolean =>
    !isSpecConstant(module.opcodeOf(length)) ||
    !isElastic(module, id) ||
    (program.constantOf(length) >= 1 && program.constantOf(length) <= MAX_LENGTH);
  return module.withOpcode(Op.SpecConstantOp).every(isDefined) && module.withOpcode(Op.TypeArray).every(isSized);
}

/** With values drawn for the open constants. Undefined if those do not suit the module. */
export function specialised({ shader, facts, overrides }: Brief, open: Declared, dealer: Dealer): Brief | undefined {
  const drawn = open.map(({ id, type }) => ({
    id,
    value: type === 'bool' ? dealer.oneOf([false, true]) : dealer.stored(SCALARS[type], false),
  }));
  const brief = orStop(() => {
    const made = briefFor(shader, facts, {
      ...overrides,
      specConstants: [...(overrides.specConstants ?? []), ...drawn],
    });
    return isWellSpecialised(made.program) ? made : undefined;
  });
  return brief && 'kind' in brief ? undefined : brief;
}
