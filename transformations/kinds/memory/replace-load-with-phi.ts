import type { TransformationReplaceLoadWithPhi as Message } from '../../../proto/messages.generated.ts';
import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { isRealUse } from '../../../spirv/editor.ts';
import { isDebugInstruction } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import { flatMapped } from '../../../spirv/lists.ts';
import type { Module } from '../../../spirv/module.ts';
import { isPlainData } from '../../../spirv/types.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs, type Placed, pairsFor, placedDefinition, secondsOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { idsOf } from '../../shared/graph/block-copies.ts';
import { drawOrMake } from '../../shared/pointers/pointer-sites.ts';
import { hasBindingOperands } from './memory-operands.ts';
import { localVariable } from './variable-uses.ts';

const MAX_FOLLOW_UPS = 4;

/**
 * One step of SSA construction. A load of a variable that is only ever stored and loaded whole becomes a copy of what
 * its block last stored, or else an OpPhi of what each predecessor last stored or, failing that, loads at its end.
 */
export const replaceLoadWithPhi = defineTransformation({
  kind: 'replace_load_with_phi',
  summary: 'Replaces a load of a local variable by an OpPhi or a copy.',
  weight: 6,
  freshIds: ({ predecessorToFreshId }) => secondsOf(predecessorToFreshId),

  check({ module, facts }, { loadId, predecessorToFreshId }) {
    const load = placedDefinition(module, loadId);
    const stores = load && storesBehind(module, load);
    if (!load || !stores) return refuse('not-a-load-of-a-simple-variable');
    const { block } = load;
    const own = lastStoredIn(block, stores, load);
    if (own) return facts.isIrrelevant(own) ? refuse('value-is-irrelevant') : accept({ load, own, edges: [] });
    if (block.index === 0) return refuse('nothing-stored-yet');
    const freshIds = mapOfPairs(predecessorToFreshId);
    const edges = block.predecessors.map((parent) => {
      const stored = parent.isReachable ? lastStoredIn(parent, stores) : 0;
      const isLoaded = stored === 0 || facts.isIrrelevant(stored);
      return { parent, isLoaded, id: isLoaded ? (freshIds.get(parent.id) ?? 0) : stored };
    });
    const areFresh = module.areFresh(edges.filter(({ isLoaded }) => isLoaded).map(({ id }) => id));
    return areFresh ? accept({ load, own, edges }) : refuse('id-in-use');
  },

  apply({ edit }, { load, own, edges }) {
    if (own) return edit.rewrite(load, Op.CopyObject, [own]);
    for (const { parent, isLoaded, id } of edges)
      if (isLoaded) edit.insertBefore(parent.end, value(Op.Load, load.typeId, id, load.operands[0]));
    edit.moveBefore(load.block.first, load);
    edit.rewrite(
      load,
      Op.Phi,
      flatMapped(edges, ({ parent, id }) => [id, parent.id]),
    );
  },

  propose(proposer) {
    const { module, sites } = proposer;
    const suits = (load: Placed): unknown => storesBehind(module, load);
    const load =
      sites.withOpcode([Op.Load], (at) => at.block.index > 0 && suits(at)) ??
      drawOrMake(proposer, [Op.Load], suits, ['push_id_through_variable']);
    return load && messageFor(proposer, load);
  },

  // Chasing the new loads upwards builds webs of phis, and round a loop, cycles of them.
  followUp(proposer, first) {
    const pending = secondsOf(first.predecessorToFreshId);
    for (let left = proposer.choose.between(0, MAX_FOLLOW_UPS); left > 0 && pending.length > 0; ) {
      const load = placedDefinition(proposer.module, pending.shift() as Id);
      if (!load) continue;
      const message = messageFor(proposer, load);
      if (proposer.take('replace_load_with_phi', message)) pending.push(...secondsOf(message.predecessorToFreshId));
      left--;
    }
  },
});

function messageFor({ fresh }: Proposer, { id, block }: Placed): Message {
  return {
    loadId: id,
    predecessorToFreshId: pairsFor(idsOf(block.predecessors), fresh),
  };
}

/** The stores to the variable that `load` reads, if nothing else can write it. */
function storesBehind(module: Module, load: Placed): Instruction[] | undefined {
  const [pointer] = load.operands;
  if (load.opcode !== Op.Load || !localVariable(module, pointer) || hasBindingOperands(load)) return undefined;
  if (!isPlainData(module, load.typeId) || isDecorated(module, pointer)) return undefined;
  const stores: Instruction[] = [];
  for (const user of module.usersOf(pointer)) {
    if (user.opcode === Op.Store && module.typeOf(user.operands[1]) === load.typeId) stores.push(user);
    else if (user.opcode !== Op.Load && isRealUse(user) && !isDebugInstruction(module, user)) return undefined;
  }
  return load.block.isReachable ? stores : undefined;
}

function lastStoredIn(block: Block, stores: readonly Instruction[], limit: Instruction = block.terminator): Id {
  let last: Instruction | undefined;
  for (const store of stores) {
    if (store.block === block && block.body.precedes(store, limit) && (!last || block.body.precedes(last, store)))
      last = store;
  }
  return last?.operands[1] ?? 0;
}
