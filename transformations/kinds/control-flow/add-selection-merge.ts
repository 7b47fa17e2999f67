import type { Block } from '../../../spirv/block.ts';
import { branch, selectionMerge } from '../../../spirv/build.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { staysStructured } from '../../shared/graph/branch-rules.ts';
import { innerSuccessorOf, leavesConstructAround } from '../../shared/graph/structured-exits.ts';

/**
 * Makes a conditional break or continue the header of a selection, with a new merge block on its other edge.
 *
 * Meaning is preserved: the new block only branches on.
 */
export const addSelectionMerge = defineTransformation({
  kind: 'add_selection_merge',
  summary: 'Opens a selection at a conditional break or continue.',
  weight: 3,
  freshIds: freshIdOf,

  check({ module, edit }, { blockId, freshId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const block = module.block(blockId);
    const next = block && innerSuccessorOf(block);
    if (!block || !next) return refuse('not-a-conditional-exit');
    const isPlain =
      next.predecessors.length === 1 && block.successors.every((to) => to === next || leavesConstructAround(block, to));
    const isValid = isPlain || staysStructured(block.fn, () => openSelection(edit, block, next, freshId));
    return isValid ? accept({ block, next }) : refuse('breaks-structure');
  },

  apply({ edit, facts }, { block, next }, { freshId }) {
    const merge = openSelection(edit, block, next, freshId);
    if (facts.isDead(block)) facts.markDead(merge);
  },

  propose({ module, sites, enable, fresh }) {
    const block =
      sites.withOpcode([Op.BranchConditional], (at) => innerSuccessorOf(at.block))?.block ??
      module.block(enable('add_dead_continue')?.fromBlock ?? 0);
    return block && { blockId: block.id, freshId: fresh() };
  },
});

function openSelection(edit: Editor, block: Block, next: Block, label: Id): Block {
  const merge = edit.insertBlockAfter(block, label);
  edit.append(merge, branch(next.id));
  edit.retarget(block, next.id, label);
  edit.renamePhiParent(next, block.id, label);
  edit.insertBefore(block.terminator, selectionMerge(label));
  return merge;
}
