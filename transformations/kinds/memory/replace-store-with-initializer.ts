import { isDebugInstruction } from '../../../spirv/effects.ts';
import { Op, StorageClass } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { pointeeOf } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate, type Placed } from '../../engine/descriptors.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { isConstantOfType } from '../../shared/pointers/variables.ts';
import { hasBindingOperands } from './memory-operands.ts';
import { codeUsing, localVariable } from './variable-uses.ts';

/**
 * Turns a store of a constant into the initialiser of a local variable. The store is the first use
 * of the variable in the entry block, which runs once a call, so nothing can tell the two apart.
 */
export const replaceStoreWithInitializer = defineTransformation({
  kind: 'replace_store_with_initializer',
  summary: "Turns a variable's first store into its initialiser.",
  weight: 3,
  freshIds: () => [],

  check({ module }, { store: descriptor }) {
    const store = locate(module, descriptor);
    const local = store && variableFilledBy(module, store);
    return store && local ? accept({ store, local }) : refuse('not-a-first-store-of-a-constant');
  },

  apply({ edit }, { store, local }) {
    edit.setOperands(local, [StorageClass.Function, store.operands[1]]);
    edit.remove(store);
  },

  propose(proposer) {
    const suits = (store: Placed): unknown => variableFilledBy(proposer.module, store);
    const store = drawOrMake(proposer, [Op.Store], suits, ['replace_initializer_with_store']);
    return store && { store: descriptorOf(store) };
  },
});

function variableFilledBy(module: Module, store: Placed): Placed | undefined {
  const { opcode, operands, block } = store;
  const local = opcode === Op.Store && block.index === 0 ? localVariable(module, operands[0]) : undefined;
  if (!local || !isConstantOfType(module, operands[1], pointeeOf(module, local.typeId)) || hasBindingOperands(store))
    return undefined;
  const isEarlier = (user: Instruction): boolean =>
    user.block === block && block.body.precedes(user, store) && !isDebugInstruction(module, user);
  return codeUsing(module, local.id).some(isEarlier) ? undefined : local;
}
