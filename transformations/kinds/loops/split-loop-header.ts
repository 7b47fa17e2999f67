import { firstInsertionPoint } from '../../../spirv/availability.ts';
import { branch } from '../../../spirv/build.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { drawLoopHeader } from './simple-loops.ts';

/**
 * Moves the work and the branch of a loop header into a new block, leaving only its OpPhis and OpLoopMerge.
 * A loop that was its own continue target continues at the new block.
 *
 * Meaning is preserved: the header always enters the new block, and nothing else does.
 */
export const splitLoopHeader = defineTransformation({
  kind: 'split_loop_header',
  summary: 'Moves the work of a loop header into a block of its own.',
  weight: 2,
  freshIds: freshIdOf,

  check({ module }, { headerId, freshId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const header = module.block(headerId);
    return header?.isLoopHeader ? accept(header) : refuse('not-a-loop-header');
  },

  apply({ edit, facts }, header, { freshId }) {
    const merge = header.merge as Instruction;
    const tail = edit.splitBefore(firstInsertionPoint(header), freshId);
    edit.move(header.body, merge);
    edit.append(header, branch(freshId));
    if (merge.operands[1] === header.id) edit.setOperand(merge, 1, freshId);
    if (facts.isDead(header)) facts.markDead(tail);
  },

  propose(proposer) {
    const header = drawLoopHeader(proposer);
    return header && { headerId: header.id, freshId: proposer.fresh() };
  },
});
