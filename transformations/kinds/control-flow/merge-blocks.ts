import type { Block } from '../../../spirv/block.ts';
import { clearScope, giveLines } from '../../../spirv/debug/line-ids.ts';
import { isDecorated } from '../../../spirv/decorations.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { switchNaming } from '../../shared/graph/branch-rules.ts';
import { holdsConvergentWork } from '../../shared/graph/convergence.ts';
import { wouldGiveNegativeIndex } from '../../shared/values/replaceable-uses.ts';

const everyUse = (): boolean => true;

/**
 * Appends a block to its only predecessor, whose label takes over every role that the block had.
 *
 * Meaning is preserved: the one always ran right after the other.
 */
export const mergeBlocks = defineTransformation({
  kind: 'merge_blocks',
  summary: 'Joins a block to its only predecessor.',
  weight: 6,
  freshIds: () => [],

  check({ module }, { blockId }) {
    const second = module.block(blockId);
    if (!second) return refuse('no-such-block');
    const refusal = mergeRefusal(second);
    if (refusal) return refuse(refusal);
    if (second.phis.some(({ id, operands }) => wouldGiveNegativeIndex(module, id, operands[0])))
      return refuse('negative-constant-index');
    const [first] = second.predecessors;
    if (displacesContinueTarget(first, second)) return accept({ first, second }, 'differs-from-invalid-original');
    // The value that replaces an OpPhi inherits its decorations.
    if (second.phis.some(({ id }) => isDecorated(module, id))) return accept({ first, second }, 'moves-decorations');
    const crossesMerge = second.isMergeOrContinueTarget && holdsConvergentWork(first);
    return accept({ first, second }, crossesMerge && 'moves-convergent-work');
  },

  apply({ edit }, { first, second }) {
    const { merge } = first;
    if (merge && displacesContinueTarget(first, second)) edit.setOperand(merge, 1, second.successors[0].id);
    edit.remove(first.terminator);
    for (const phi of second.phis) {
      edit.replaceUses(phi.id, phi.operands[0], everyUse);
      edit.remove(phi);
    }
    edit.moveRestOfBlock(second.first, first);
    if (merge?.operands[0] === second.id) edit.remove(merge);
    else if (merge) {
      const { terminator } = first;
      if (terminator.lines) {
        giveLines(edit, merge, terminator.lines);
        edit.setLines(terminator, undefined);
      }
      clearScope(edit, terminator);
      edit.moveBefore(terminator, merge);
    }
    edit.replaceUses(second.id, first.id, everyUse);
    edit.removeBlock(second);
  },

  propose({ module, sites, enable }) {
    const block =
      sites.block((at) => !mergeRefusal(at)) ?? module.block(enable('wrap_region_in_loop')?.firstBlockId ?? 0);
    return block && { blockId: block.id };
  },
});

function mergeRefusal(second: Block): string | undefined {
  const { predecessors, fn } = second;
  const [first] = predecessors;
  if (predecessors.length !== 1 || first.terminator.opcode !== Op.Branch) return 'not-a-lone-edge';
  if (!first.isReachable) return 'unreachable-block';
  if (second.isMergeOrContinueTarget) {
    if (first.mergeOf || (fn.module.isShader && switchNaming(first))) return 'block-would-have-two-roles';
    if (second.mergeOf && fn.module.hasExtension('SPV_KHR_maximal_reconvergence')) return 'moves-reconvergence';
  }
  if (!first.merge || first.mergeBlock === second) return undefined;
  const { opcode } = second.terminator;
  if (second.merge || (opcode !== Op.Branch && opcode !== Op.BranchConditional)) return 'loop-header-cannot-end-so';
  return displacesContinueTarget(first, second) && opcode !== Op.Branch ? 'header-would-continue-to-itself' : undefined;
}

/**
 * Only a loop of one block may be its own continue target. spirv-fuzz makes a longer one so, which is invalid until
 * its other blocks are merged too. Here the next block takes the role, which is valid and ends in the same module.
 */
function displacesContinueTarget(first: Block, second: Block): boolean {
  return first.continueTarget === second && first.fn.module.isShader && !second.successors.includes(first);
}
