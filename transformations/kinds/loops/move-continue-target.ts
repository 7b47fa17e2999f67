import type { Block } from '../../../spirv/block.ts';
import type { Instruction } from '../../../spirv/instruction.ts';
import { accept, defineTransformation, refuse } from '../../engine/contract.ts';
import type { Proposer } from '../../engine/generation/proposer.ts';
import { endsInPlainBranch, entrancesOf, staysStructured, switchNaming } from '../../shared/graph/branch-rules.ts';
import { splitAnywhere } from '../../shared/graph/enabling-steps.ts';
import { canOpenRegion, isClosed, regionBetween } from '../../shared/graph/regions.ts';
import { drawLoopHeader } from './simple-loops.ts';

/** How many constructs and plain blocks the proposer moves the target back over. */
const MAX_SPAN = 6;

/**
 * Names another block as a loop's continue target. An earlier one pulls the end of the body, with its selections,
 * switches, loops and calls, into the continue construct; a later one does the reverse.
 *
 * Meaning is preserved: no branch changes, and one edge enters each of the two blocks, so nothing met at either.
 */
export const moveContinueTarget = defineTransformation({
  kind: 'move_continue_target',
  summary: "Moves the boundary between a loop's body and its continue construct.",
  weight: 6,
  freshIds: () => [],

  check({ module, edit }, { headerId, targetId }) {
    const header = module.block(headerId);
    if (!header || !hasMovableTarget(header)) return refuse('continue-target-cannot-move');
    const target = module.block(targetId);
    if (!target || !header.dominates(target) || target === header) return refuse('wrong-target');
    if (target.isMergeOrContinueTarget || switchNaming(target) || entrancesOf(target).length !== 1)
      return refuse('wrong-target');
    const merge = header.merge as Instruction;
    return staysStructured(header.fn, () => edit.setOperand(merge, 1, targetId))
      ? accept(merge)
      : refuse('breaks-structure');
  },

  apply({ edit }, merge, { targetId }) {
    edit.setOperand(merge, 1, targetId);
  },

  propose(proposer) {
    const header = drawLoopHeader(proposer, hasMovableTarget);
    if (!header) return undefined;
    const old = header.continueTarget as Block;
    const start = proposer.choose.chance(0.85) && earlierStart(proposer, header, old);
    const target = start && canOpenRegion(start) ? start : splitAnywhere(proposer, start || old, true);
    return target && { headerId: header.id, targetId: target.id };
  },

  followUp({ recommend }, { targetId }) {
    recommend(['add_dead_block', 'wrap_region_in_switch', 'inline_function'], targetId);
  },
});

function hasMovableTarget(header: Block): boolean {
  const target = header.continueTarget;
  if (!target || target === header || !header.fn.module.isShader) return false;
  return target.isReachable && entrancesOf(target).length === 1;
}

/** A block of the body from which every path leads to the continue target. */
function earlierStart({ choose }: Proposer, header: Block, target: Block): Block | undefined {
  const [last] = entrancesOf(target);
  if (!endsInPlainBranch(last)) return undefined;
  let start = last;
  let at: Block | undefined = last;
  for (let left = choose.below(MAX_SPAN); left > 0; left--) {
    at = at.mergeOf ?? entrancesOf(at)[0];
    if (!at || at === header || !isClosed(regionBetween(at, last))) break;
    if (!at.isLoopHeader) start = at;
  }
  return start;
}
