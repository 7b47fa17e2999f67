import type { Block } from '../../../spirv/block.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { staysStructured } from '../../shared/graph/branch-rules.ts';
import { isBreakOrContinueTarget, joinsNothing } from '../../shared/graph/structured-exits.ts';
import { canBypass } from './bypass-empty-block.ts';

/**
 * Drops the OpSelectionMerge of a conditional one of whose edges is a break or a continue.
 *
 * Meaning is preserved: no branch changes, and as one edge leads to the merge block nothing met there.
 */
export const removeSelectionMerge = defineTransformation({
  kind: 'remove_selection_merge',
  summary: 'Drops the merge instruction of a conditional break or continue.',
  weight: 4,
  freshIds: () => [],

  check({ module, edit }, { blockId }) {
    const block = module.block(blockId);
    if (!block || !joinsNothing(block) || !block.successors.some((to) => isExitOf(block, to))) {
      return refuse('not-a-conditional-exit');
    }
    const merge = block.merge as Instruction;
    // Where the other edge leads straight to the merge block, nothing lay inside the selection.
    const isEmpty = block.successors.includes(block.mergeBlock as Block);
    return isEmpty || staysStructured(block.fn, () => edit.remove(merge)) ? accept(merge) : refuse('breaks-structure');
  },

  apply({ edit }, merge) {
    edit.remove(merge);
  },

  propose({ module, sites, take, enable }) {
    const leadsOut = (from: Block, to: Block): boolean =>
      isExitOf(from, to) || (to !== from.mergeBlock && canBypass(to) && isExitOf(from, to.successors[0]));
    const exitOf = (from: Block): Block | undefined => from.successors.find((to) => leadsOut(from, to));
    const header =
      sites.withOpcode([Op.SelectionMerge], ({ block }) => exitOf(block) && joinsNothing(block))?.block ??
      module.block(enable('replace_unreachable_in_loop')?.blockId ?? 0)?.predecessors[0];
    const exit = header && exitOf(header);
    if (!exit) return undefined;
    return isExitOf(header, exit) || take('bypass_empty_block', { blockId: exit.id })
      ? { blockId: header.id }
      : undefined;
  },
});

function isExitOf(header: Block, to: Block): boolean {
  return to !== header.mergeBlock && isBreakOrContinueTarget(to);
}
