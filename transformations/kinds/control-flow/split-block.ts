import { canInsertBefore, partsSampledImageFromUse } from '../../../spirv/availability.ts';
import { branch } from '../../../spirv/build.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import type { Module } from '../../../spirv/module.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { descriptorOf, locate } from '../../engine/descriptors.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { isFunctionDefinition } from '../../shared/calls/debug-instructions.ts';

/**
 * Cuts a block in two before a chosen instruction. The head keeps its label and
 * branches to the tail, which is labelled `freshId` and laid out right after it.
 *
 * Meaning is preserved: the head always enters the tail and nothing else does, so the
 * same instructions run in the same order and every definition still dominates its uses.
 */
export const splitBlock = defineTransformation({
  kind: 'split_block',
  summary: 'Cuts a block in two before an instruction.',
  weight: 10,
  freshIds: freshIdOf,

  check({ module }, { instructionToSplitBefore, freshId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const cut = locate(module, instructionToSplitBefore);
    if (!cut) return refuse('no-such-instruction');
    // The back edge would still reach the head, while OpLoopMerge left with the tail.
    if (cut.block.isLoopHeader) return refuse('loop-header');
    if (cut.previous?.opcode === Op.SelectionMerge) return refuse('parts-merge-from-branch');
    // The tail has one predecessor, so only a phi with one edge can move there.
    if (cut.opcode === Op.Phi) {
      if (cut.operands.length !== 2) return refuse('phi-needs-its-edges');
    } else if (!canInsertBefore(cut)) return refuse('variable-leaves-entry-block');
    if (partsSampledImageFromUse(module, cut)) return refuse('parts-sampled-image-from-use');
    return accept(cut, movesFunctionDefinition(module, cut) && 'debug-definition-leaves-entry-block');
  },

  apply({ edit, facts }, cut, { freshId }) {
    const head = cut.block;
    const tail = edit.splitBefore(cut, freshId);
    edit.append(head, branch(freshId));
    for (const phi of tail.phis) edit.setOperand(phi, 1, head.id);
    if (facts.isDead(head)) facts.markDead(tail);
  },

  propose({ sites, fresh }) {
    const cut = sites.instruction((at) => !at.block.isLoopHeader && (canInsertBefore(at) || at.operands.length === 2));
    return cut && { instructionToSplitBefore: descriptorOf(cut), freshId: fresh() };
  },
});

function movesFunctionDefinition(module: Module, cut: Instruction): boolean {
  if (cut.block?.index !== 0 || module.withOpcode(Op.ExtInst).length === 0) return false;
  for (let at: Instruction | undefined = cut; at; at = at.next) {
    if (isFunctionDefinition(module, at)) return true;
  }
  return false;
}
