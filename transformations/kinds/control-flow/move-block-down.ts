import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';

/** How far the follow-up pushes one block. */
const MAX_MOVES = 6;

/**
 * Swaps a block with the next in its function's layout.
 *
 * Meaning is preserved: no branch changes, and every block still follows its dominators.
 */
export const moveBlockDown = defineTransformation({
  kind: 'move_block_down',
  summary: 'Swaps a block with the next one in the layout.',
  weight: 4,
  freshIds: () => [],

  check({ module }, { blockId }) {
    const block = module.block(blockId);
    if (!block) return refuse('no-such-block');
    const refusal = moveRefusal(block);
    return refusal ? refuse(refusal) : accept(block);
  },

  apply({ edit, staleLayout }, block) {
    staleLayout.noteMoving(block);
    staleLayout.noteMoving(block.fn.blocks[block.index + 1]);
    edit.moveBlock(block, block.fn, block.index + 1);
  },

  propose({ sites }) {
    const block = sites.block((at) => !moveRefusal(at));
    return block && { blockId: block.id };
  },

  followUp({ choose, take }, message) {
    for (let left = choose.below(MAX_MOVES); left > 0 && take('move_block_down', message); ) left--;
  },
});

function moveRefusal(block: Block): string | undefined {
  const next: Block | undefined = block.fn.blocks[block.index + 1];
  if (block.index === 0 || !next) return 'first-or-last-block';
  if (!block.isReachable) return 'unreachable-block';
  if (block.dominates(next)) return 'dominates-next-block';
  if (next.isReachable) return undefined;
  // Dominance says nothing of an unreachable block, but its uses must still follow their definitions.
  for (let at = block.body.first; at; at = at.next) {
    const users = block.fn.module.usersOf(at.id);
    if (users.some((user) => user.block === next && user.opcode !== Op.Phi)) return 'use-before-definition';
  }
  return undefined;
}
