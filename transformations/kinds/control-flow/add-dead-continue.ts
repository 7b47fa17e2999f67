import { defineTransformation, refuse } from '../../engine/contract.ts';
import { addDeadEdge, checkDeadEdge, isBeyondSpirvFuzz, prepareDeadEdge } from '../../shared/graph/dead-edges.ts';
import { blockInLoop } from '../../shared/graph/enabling-steps.ts';
import { continueTargetFor } from '../../shared/graph/structured-exits.ts';

/**
 * Gives an OpBranch in a loop's body a second target under a constant condition: the loop's continue target.
 *
 * Meaning is preserved: the constant always picks the old target.
 */
export const addDeadContinue = defineTransformation({
  kind: 'add_dead_continue',
  summary: 'Adds a continue that is never taken.',
  weight: 6,
  freshIds: () => [],

  check(context, { fromBlock, continueConditionValue, phiId, anyTarget = false }) {
    const from = context.module.block(fromBlock);
    if (!from) return refuse('no-such-block');
    const to = continueTargetFor(from);
    if (!to) return refuse('not-in-a-loop-body');
    return checkDeadEdge(context, { from, to, value: continueConditionValue, phiValues: phiId }, anyTarget);
  },

  apply: addDeadEdge,

  propose(proposer) {
    const block = blockInLoop(proposer, continueTargetFor);
    const to = block && continueTargetFor(block);
    if (!block || !to) return undefined;
    const anyTarget = isBeyondSpirvFuzz(to);
    const edge = !(anyTarget && proposer.portable) && prepareDeadEdge(proposer, block, to);
    if (!edge) return undefined;
    return { fromBlock: block.id, continueConditionValue: edge.value, phiId: edge.phiValues, anyTarget };
  },
});
