// Some operands are ids of constants that stand for a choice: scopes, memory semantics, cluster sizes and their like.
// Another constant in such a place is often valid but nonsense, and a compiler's maintainer would blame the module.
import { sha256Of } from '../../case/digest.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../spirv/instruction.ts';
import type { Module } from '../../spirv/module.ts';
import { walkOperands } from '../../spirv/operands.ts';
import { Role, roleOf } from '../../transformations/shared/values/operand-roles.ts';

/** A scalar constant by its value, and anything else by how it is made. */
function describe(module: Module, id: Id): string {
  const definition = module.definition(id);
  return `${definition?.opcode}:${definition?.idSlots.length === 0 ? definition.operands : ''}`;
}

/** All that goes into a constant, as a digest. spirv-val does not work out a computed length, and so takes one of 0. */
function formulaOf(module: Module, id: Id, known = new Map<Id, string>()): string {
  const { opcode, operands = [], idSlots = [] } = module.definition(id) ?? {};
  if (!known.has(id)) {
    const parts = operands.map((word, slot) => (idSlots.includes(slot) ? formulaOf(module, word, known) : word));
    known.set(id, sha256Of(`${opcode} ${parts}`));
  }
  return known.get(id) as string;
}

function settingsOf(module: Module, instruction: Instruction): string[] {
  const { opcode, operands, block } = instruction;
  if (opcode === Op.TypeArray && module.opcodeOf(operands[1]) === Op.SpecConstantOp)
    return [formulaOf(module, operands[1])];
  const settings: string[] = [];
  walkOperands(opcode, operands, module, ({ name, category }, slot) => {
    const isSetting =
      name === 'IdScope' ||
      name === 'IdMemorySemantics' ||
      (category === 'Id' && block && opcode !== Op.Variable && roleOf(module, instruction, slot) === Role.Constant);
    if (isSetting) settings.push(describe(module, operands[slot]));
  });
  return settings;
}

/** Each opcode with each combination of settings that it has in the module. */
export function settingsIn(module: Module): Set<string> {
  const all = new Set<string>();
  module.forEachInstruction((instruction) => {
    const settings = settingsOf(module, instruction);
    if (settings.length > 0) all.add(`${instruction.opcode} ${settings.join(' ')}`);
  });
  return all;
}
