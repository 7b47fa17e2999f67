import type { Block } from '../../../spirv/block.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { mayRepeatTarget, staysStructured } from '../../shared/graph/branch-rules.ts';

/**
 * Removes a block that only branches on, so that a conditional or a switch leads straight to its target.
 * `if (c) { break; }` becomes a header whose edge is the break.
 *
 * Meaning is preserved: the block did nothing.
 */
export const bypassEmptyBlock = defineTransformation({
  kind: 'bypass_empty_block',
  summary: 'Lets a conditional or a switch skip a block that only branches on.',
  weight: 4,
  freshIds: () => [],

  check({ module, edit }, { blockId }) {
    const block = module.block(blockId);
    if (!block || !canBypass(block)) return refuse('not-an-empty-arm');
    const isValid = skipsToExit(block) || staysStructured(block.fn, () => bypass(edit, block));
    return isValid ? accept(block) : refuse('breaks-structure');
  },

  apply({ edit }, block) {
    bypass(edit, block);
  },

  propose({ sites, enable }) {
    const block = sites.block((at) => canBypass(at) && at.successors[0].isMergeOrContinueTarget);
    const blockId = block?.id ?? enable('replace_unreachable_in_loop')?.blockId;
    return blockId ? { blockId } : undefined;
  },
});

export function canBypass(block: Block): boolean {
  if (block.body.size !== 1 || block.terminator.opcode !== Op.Branch || block.isMergeOrContinueTarget) return false;
  const [from, another] = block.predecessors;
  const [to] = block.successors;
  if (!from || another || from.terminator.opcode === Op.Branch || !block.isReachable) return false;
  if (!from.successors.includes(to)) return true;
  // Two edges from one block share their OpPhi pairs.
  return to.phis.length === 0 && (from.terminator.opcode === Op.Switch || mayRepeatTarget(block.fn.module));
}

/** A conditional may leave its construct wherever its arm may, and any header may branch to its own merge block. */
function skipsToExit(block: Block): boolean {
  const [from] = block.predecessors;
  const [to] = block.successors;
  if (to === from.mergeBlock) return true;
  return from.terminator.opcode === Op.BranchConditional && to.isMergeOrContinueTarget && !to.isLoopHeader;
}

function bypass(edit: Editor, block: Block): void {
  const [from] = block.predecessors;
  const [to] = block.successors;
  edit.retarget(from, block.id, to.id);
  edit.renamePhiParent(to, block.id, from.id);
  edit.eraseBlock(block);
}
