import { variable } from '../../../spirv/build.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { SpirvFunction } from '../../../spirv/function.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { declareVariable } from '../../shared/pointers/variables.ts';
import { checkRetyping, movablePointers, retype, supplyRetyping } from './storage-class-change.ts';
import { codeUsing } from './variable-uses.ts';

/** Makes a Private variable that only one entry point's own body uses local to it. That function runs once. */
export const moveVariableToFunction = defineTransformation({
  kind: 'move_variable_to_function',
  summary: 'Makes a Private variable local to the entry point that uses it.',
  weight: 1,
  freshIds: () => [],

  check({ module }, { variableId }) {
    const global = module.definition(variableId);
    const home = global && homeOf(module, global);
    if (!global || !home) return refuse('not-private-to-one-entry-point');
    const retyping = checkRetyping(module, global, StorageClass.Function);
    return retyping.refusal === undefined ? accept({ global, home, retyping: retyping.plan }) : retyping;
  },

  apply(context, { global, home, retyping }) {
    const { module, edit } = context;
    const { id, operands } = global;
    for (const entry of module.usersOf(id).filter(({ opcode }) => opcode === Op.EntryPoint))
      edit.setOperands(
        entry,
        entry.operands.filter((word, at) => word !== id || !entry.idSlots.includes(at)),
      );
    edit.remove(global);
    const local = variable(retyping.types[0], id, StorageClass.Function, operands[1]);
    declareVariable(context, local, home);
    retype(edit, { pointers: retyping.pointers.with(0, local), types: retyping.types });
  },

  propose(proposer) {
    const { module, choose, enable } = proposer;
    const draw = (): Instruction | undefined =>
      choose.find(
        module.withOpcode(Op.Variable),
        (global) => homeOf(module, global) && movablePointers(module, global),
      );
    const global = draw() ?? (enable('move_variable_to_private') && draw());
    if (!global) return undefined;
    supplyRetyping(proposer, global, StorageClass.Function);
    return { variableId: global.id };
  },
});

function homeOf(module: Module, { opcode, operands, id }: Instruction): SpirvFunction | undefined {
  if (opcode !== Op.Variable || operands[0] !== StorageClass.Private) return undefined;
  const users = codeUsing(module, id);
  const home = users[0]?.fn;
  return home?.isEntryPoint && users.every(({ fn }) => fn === home) ? home : undefined;
}
