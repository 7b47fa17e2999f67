import type { Block } from '../../../spirv/block.ts';
import { selectionMerge, statement } from '../../../spirv/build.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { freshIdOf } from '../../engine/message-ids.ts';
import { staysStructured } from '../../shared/graph/branch-rules.ts';
import { innerSuccessorOf, isBreakOrContinueTarget, joinsNothing } from '../../shared/graph/structured-exits.ts';

/**
 * Gives a conditional whose arms never meet a new merge block that holds only OpUnreachable. All that followed
 * the conditional then lies inside one arm, and leaves it by a return, a break or a continue.
 *
 * Meaning is preserved: no branch changes.
 */
export const makeMergeUnreachable = defineTransformation({
  kind: 'make_merge_unreachable',
  summary: 'Gives a conditional whose arms never meet an unreachable merge block.',
  weight: 5,
  freshIds: freshIdOf,

  check({ module, edit }, { blockId, freshId }) {
    if (!module.isFresh(freshId)) return refuse('id-in-use');
    const block = module.block(blockId);
    if (!block || !suits(block)) return refuse('arms-meet');
    return staysStructured(block.fn, () => mergeNowhere(edit, block, freshId))
      ? accept(block)
      : refuse('breaks-structure');
  },

  apply({ edit, facts }, block, { freshId }) {
    facts.markDead(mergeNowhere(edit, block, freshId));
  },

  propose({ module, sites, enable, fresh }) {
    const isPromising = (block: Block): boolean => suits(block) && endsInExit(block);
    const block =
      sites.withOpcode([Op.BranchConditional], (at) => isPromising(at.block))?.block ??
      module.block(enable('replace_branch_from_dead_block_with_exit')?.blockId ?? 0)?.predecessors[0];
    return block && { blockId: block.id, freshId: fresh() };
  },

  followUp({ recommend }, { freshId }) {
    recommend(['replace_unreachable_in_loop'], freshId);
  },
});

function suits(block: Block): boolean {
  return block.merge ? joinsNothing(block) : innerSuccessorOf(block) !== undefined;
}

/** Whether what follows the block cannot simply run into the merge block of a conditional, or a back edge. */
function endsInExit(block: Block): boolean {
  const { constructs } = block.fn;
  const outer = constructs.headerOf(block);
  return !constructs.isInAnyContinue(block) && (!outer || isBreakOrContinueTarget(outer.mergeBlock as Block));
}

function mergeNowhere(edit: Editor, header: Block, label: Id): Block {
  const merge = edit.appendBlock(header.fn, label);
  edit.append(merge, statement(Op.Unreachable));
  if (header.merge) edit.setOperand(header.merge, 0, label);
  else edit.insertBefore(header.terminator, selectionMerge(label));
  return merge;
}
