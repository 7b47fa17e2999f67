import type { Block } from '../../../spirv/block.ts';
import { value } from '../../../spirv/build.ts';
import { cloneWithLineIds } from '../../../spirv/debug/line-ids.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Effect, effectsOf } from '../../../spirv/effects.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id, Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { isAccessChain } from '../../../spirv/opcodes.ts';
import { containsType, hasVariablePointers } from '../../../spirv/types.ts';
import { isMovableOpcode } from '../../compat/movable-opcodes.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mapOfPairs, pairsFor, secondsOf } from '../../engine/descriptors.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { idsOf } from '../../shared/graph/block-copies.ts';
import { addDeadBlockAfter, splitAt } from '../../shared/graph/enabling-steps.ts';
import { Passage, passageOf, passesFreely } from '../../shared/graph/phi-passage.ts';
import { phiValueFrom } from '../../shared/graph/phi-values.ts';
import { wouldBeNegativeIndex } from '../../shared/values/replaceable-uses.ts';
import { passOnNonUniform } from '../../shared/values/value-decorations.ts';

/**
 * Takes the first pure instruction of a block that needs nothing from it but OpPhis, computes it at the end of each
 * predecessor instead, and merges the results in an OpPhi that keeps its id.
 *
 * Meaning is preserved: each copy gets the operands that the instruction would have had along that edge.
 */
export const propagateInstructionUp = defineTransformation({
  kind: 'propagate_instruction_up',
  summary: 'Moves an instruction into the predecessors of its block.',
  weight: 5,
  freshIds: ({ predecessorIdToFreshId }) => secondsOf(predecessorIdToFreshId),

  check({ module, staleLayout }, { blockId, predecessorIdToFreshId, keepDecorations }) {
    const block = module.block(blockId);
    const parents = block ? staleLayout.predecessorsOf(block) : [];
    if (!block || parents.length === 0) return refuse('no-predecessors');
    const moved = firstMovable(module, block);
    if (!moved) return refuse('nothing-to-move');
    const ids = mapOfPairs(predecessorIdToFreshId);
    if (!parents.every(({ id }) => ids.has(id))) return refuse('too-few-ids');
    if (!module.areFresh([...ids.values()])) return refuse('id-in-use');
    const passage = passageOf(module, moved);
    if (passage === Passage.Barred) return refuse('value-cannot-pass-a-phi');
    if (parents.some((parent) => !parent.isReachable && needsLaterBlock(module, moved, parent))) {
      return refuse('use-before-definition');
    }
    const getsNegativeIndex = (parent: Block): boolean =>
      moved.operands.some((id) => wouldBeNegativeIndex(module, moved, operandAlong(module, id, block, parent)));
    if (isAccessChain(moved.opcode) && parents.some(getsNegativeIndex)) return refuse('negative-constant-index');
    const plan = { block, moved, parents, ids };
    if (passage === Passage.Doubtful) return accept(plan, 'phi-of-unusual-type');
    if (!keepDecorations && isDecorated(module, moved.id)) return accept(plan, 'drops-decorations');
    return accept(plan, runsMoreOften(module, moved, parents) && 'hoists-past-a-guard');
  },

  apply({ module, edit }, { block, moved, parents, ids }, { keepDecorations }) {
    const pairs: Id[] = [];
    for (const parent of parents) {
      const copy = cloneWithLineIds(edit, moved, ids.get(parent.id), (id) => operandAlong(module, id, block, parent));
      edit.insertBefore(parent.end, copy);
      if (keepDecorations) edit.copyDecorations(moved.id, copy.id);
      pairs.push(copy.id, parent.id);
    }
    edit.erase(moved);
    edit.prepend(block, value(Op.Phi, moved.typeId, moved.id, ...pairs));
    passOnNonUniform(edit, pairs[0], moved.id);
  },

  propose(proposer) {
    const { module, sites, fresh, portable } = proposer;
    const block = sites.block((at) => at.index > 0 && firstMovable(module, at)) ?? startBlockAtMovable(proposer);
    if (!block) return undefined;
    const keepDecorations = !portable && isDecorated(module, firstMovable(module, block)?.id ?? 0);

    return { blockId: block.id, predecessorIdToFreshId: pairsFor(idsOf(block.predecessors), fresh), keepDecorations };
  },
});

/** Cuts a block before an instruction that could move, and mostly gives the tail a second predecessor. */
function startBlockAtMovable(proposer: Proposer): Block | undefined {
  const { module, sites, choose } = proposer;
  const cut = sites.instruction(
    (at) => isMovableOpcode(at.opcode) && !at.block.isLoopHeader && passesFreely(module, at),
  );
  const head = cut?.block;
  const tail = cut && splitAt(proposer, cut);
  if (head && tail && choose.chance(0.7)) addDeadBlockAfter(proposer, head);
  return tail;
}

function firstMovable(module: Module, block: Block): Instruction | undefined {
  const isReady = (id: Id): boolean => module.definition(id)?.block !== block || module.opcodeOf(id) === Op.Phi;
  for (let at = block.body.first; at; at = at.next) {
    const { opcode, operands, idSlots, typeId } = at;
    if (!isMovableOpcode(opcode) || !idSlots.every((slot) => isReady(operands[slot]))) continue;
    if (module.opcodeOf(typeId) === Op.TypeSampledImage) continue;
    if (!containsType(module, typeId, (part) => part.opcode === Op.TypePointer) || hasVariablePointers(module))
      return at;
  }
  return undefined;
}

function operandAlong(module: Module, id: Id, block: Block, parent: Block): Id {
  const definition = module.definition(id);
  return definition?.block === block ? phiValueFrom(definition, parent.id) : id;
}

/** Unreachable blocks may come in any order, but a use must still follow its definition. */
function needsLaterBlock(module: Module, { idSlots, operands, block }: Instruction, parent: Block): boolean {
  return idSlots.some((slot) => {
    const operand = module.definition(operandAlong(module, operands[slot], block as Block, parent));
    return (operand?.block?.index ?? 0) > parent.index;
  });
}

/** Whether an instruction that is undefined for some operands would come to run where it did not. */
function runsMoreOften(module: Module, moved: Instruction, parents: readonly Block[]): boolean {
  if (!(effectsOf(module, moved) & Effect.Partial)) return false;
  for (let at = moved.previous; at; at = at.previous) if (effectsOf(module, at) & Effect.Ends) return true;
  return parents.some(({ successors }) => successors.length > 1);
}
