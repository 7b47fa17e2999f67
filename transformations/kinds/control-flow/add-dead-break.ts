import type { Block } from '../../../spirv/block.ts';
import { defineTransformation, refuse } from '../../engine/contract.ts';
import { addDeadEdge, checkDeadEdge, isBeyondSpirvFuzz, prepareDeadEdge } from '../../shared/graph/dead-edges.ts';
import { blockInLoop } from '../../shared/graph/enabling-steps.ts';
import { breakTargetsOf } from '../../shared/graph/structured-exits.ts';

/**
 * Gives an OpBranch a second target under a constant condition: the merge block of the innermost construct
 * or of the innermost loop, and with `anyExit` that of the innermost switch too.
 *
 * Meaning is preserved: the constant always picks the old target.
 */
export const addDeadBreak = defineTransformation({
  kind: 'add_dead_break',
  summary: 'Adds a break that is never taken.',
  weight: 8,
  freshIds: () => [],

  check(context, { fromBlock, toBlock, breakConditionValue, phiId, anyExit = false }) {
    const from = context.module.block(fromBlock);
    const to = context.module.block(toBlock);
    if (!from || !to) return refuse('no-such-block');
    if (!breakTargetsOf(from, anyExit).includes(to)) return refuse('not-a-structured-exit');
    return checkDeadEdge(context, { from, to, value: breakConditionValue, phiValues: phiId }, anyExit);
  },

  apply: addDeadEdge,

  propose(proposer) {
    const { choose, portable } = proposer;
    // The first part of a back-edge block that is cut may not break.
    const isUncuttable = (at: Block): boolean => at.successors.length > 1 && at.fn.constructs.isInInnermostContinue(at);
    const block = blockInLoop(proposer, (at) => breakTargetsOf(at, !portable).length > 0 && !isUncuttable(at));
    if (!block) return undefined;
    const to = choose.oneOf(breakTargetsOf(block, !portable));
    const anyExit = isBeyondSpirvFuzz(to) || !breakTargetsOf(block, false).includes(to);
    const edge = !(anyExit && portable) && prepareDeadEdge(proposer, block, to);
    if (!edge) return undefined;
    return { fromBlock: block.id, toBlock: to.id, breakConditionValue: edge.value, phiId: edge.phiValues, anyExit };
  },
});
