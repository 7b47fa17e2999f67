import type { Block } from '../../../spirv/block.ts';
import { selectionMerge } from '../../../spirv/build.ts';
import type { Editor } from '../../../spirv/editor.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { Id } from '../../../spirv/instruction.ts';
import { findBoolConstant } from '../../engine/constants.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import { endsInPlainBranch, mayRepeatTarget, staysStructured } from '../../shared/graph/branch-rules.ts';
import { splitAnywhere } from '../../shared/graph/enabling-steps.ts';
import { drawRegion, isClosed, regionBetween } from '../../shared/graph/regions.ts';

/**
 * Makes a block the header of a selection whose two sides are both its old successor, and a later block the merge.
 *
 * Meaning is preserved: whatever the irrelevant condition is, the same block runs next.
 */
export const wrapRegionInSelection = defineTransformation({
  kind: 'wrap_region_in_selection',
  summary: 'Puts a region into a selection whose two sides are the same.',
  weight: 3,
  freshIds: () => [],

  check(context, { regionEntryBlockId, regionExitBlockId, branchCondition }) {
    const { module, edit } = context;
    const condition = findBoolConstant(context, branchCondition, true);
    if (!condition) return refuse('no-such-constant');
    if (!mayRepeatTarget(module)) return refuse('targets-must-differ');
    const header = module.block(regionEntryBlockId);
    const merge = module.block(regionExitBlockId);
    if (!header || !merge || header === merge || !header.dominates(merge)) return refuse('not-a-region');
    if (!endsInPlainBranch(header)) return refuse('not-a-plain-branch');
    if (merge.mergeOf) return refuse('already-a-merge-block');
    const { fn } = header;
    const { constructs } = fn;
    const isSameLevel =
      constructs.headerOf(header) === constructs.headerOf(merge) &&
      constructs.isInAnyContinue(header) === constructs.isInAnyContinue(merge);
    if (!isSameLevel || !fn.postDominators.dominates(merge, header)) return refuse('not-a-region');
    const isPlain = header.successors[0] === merge ? !merge.continueOf : isClosed(regionBetween(header, merge));
    if (!isPlain && !staysStructured(fn, () => openSelection(edit, header, merge, condition))) {
      return refuse('breaks-structure');
    }
    return accept({ header, merge, condition });
  },

  apply({ edit }, { header, merge, condition }) {
    openSelection(edit, header, merge, condition);
  },

  propose(proposer) {
    const { module, choose, supply } = proposer;
    if (!mayRepeatTarget(module)) return undefined;
    const region = drawRegion(proposer, isClosed);
    if (!region) return undefined;
    const { first, last } = region;
    const merge = last !== first && !last.mergeOf ? last : splitAnywhere(proposer, last);
    if (!merge || (!endsInPlainBranch(first) && !splitAnywhere(proposer, first, true))) return undefined;
    const [before] = first.predecessors;
    const branchCondition = choose.chance();
    supply.bool(branchCondition, true);
    const header = endsInPlainBranch(before) ? before : first;
    return { regionEntryBlockId: header.id, regionExitBlockId: merge.id, branchCondition };
  },
});

function openSelection(edit: Editor, header: Block, merge: Block, condition: Id): void {
  const [next] = header.terminator.operands;
  edit.insertBefore(header.terminator, selectionMerge(merge.id));
  edit.rewrite(header.terminator, Op.BranchConditional, [condition, next, next]);
}
